"""Clears what erased rows leave behind in SQLite's files. No other part of erasure is SQLite's."""

import secrets
import sqlite3
from typing import cast

from sqlalchemy import Connection, delete, insert
from sqlmodel import col, select

from arena.store.connections import is_shared, transaction
from arena.store.errors import StoreError
from arena.store.sqlite import BUSY_SECONDS
from arena.store.tables import SettingRow

_DUE = col(SettingRow.name) == "scrub_due"


def note_due(connection: Connection) -> None:
    """In the erasure's own transaction, so that a crash only puts the scrubbing off."""
    if is_shared(connection):
        return  # PostgreSQL's files are its operator's to vacuum.
    connection.execute(delete(SettingRow).where(_DUE))
    connection.execute(insert(SettingRow).values(name="scrub_due", value=secrets.token_hex(8)))


def scrub(connection: Connection, patience_ms: int) -> bool:
    """Outside any transaction. False while a reader, such as an export, holds the old pages."""
    with transaction(connection, writes=False):
        due = connection.scalar(select(SettingRow.value).where(_DUE))
    if due is None or is_shared(connection):
        return True
    driver = cast(sqlite3.Connection, connection.connection.driver_connection)
    try:
        if not _empty_log(driver, patience_ms):
            return False
        # secure_delete zeroes a row where it is now, but not the copies that page splits left.
        driver.execute("VACUUM")
        if not _empty_log(driver, patience_ms):
            return False
    except sqlite3.Error as error:
        raise StoreError(f"The database's files could not be rewritten: {error}.") from error
    with transaction(connection, writes=True):
        connection.execute(delete(SettingRow).where(_DUE, col(SettingRow.value) == due))
    return True


def _empty_log(driver: sqlite3.Connection, patience_ms: int) -> bool:
    driver.execute(f"PRAGMA busy_timeout={patience_ms}")
    try:
        busy, _, _ = driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    finally:
        driver.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
    return not busy
