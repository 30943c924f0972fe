"""Rewrites the database's files, in which erased rows leave old copies."""

import secrets
import sqlite3
from contextlib import suppress

from sqlalchemy import Connection, Table, delete, func, literal, text, update
from sqlalchemy.exc import DBAPIError
from sqlmodel import SQLModel, col, select

from arena.store import changes, postgres, sqlite
from arena.store.connections import cause, is_shared, transaction
from arena.store.errors import StoreError
from arena.store.tables import SettingRow, WorkerRow
from arena.store.writer import LOCKED, outage

DUE_NOTE = "scrub_due"
PUT_OFF = "put off"
"""The note's value once the log is emptied, and only the rewriting is still due."""
HELD_UP = "held up"
"""Its value while another program reads the SQLite file's old rows."""
POLL_MS = 50
QUICK_BYTES = 20_000_000
"""An SQLite file of this size is rewritten in about a tenth of a second."""

_DUE = col(SettingRow.name) == DUE_NOTE
# VACUUM FULL copies a deleted row for as long as a transaction or a standby may still see it.
_OLDER_READER = text("""
    SELECT EXISTS (
        SELECT FROM setting, (
            SELECT backend_xmin FROM pg_stat_activity
                WHERE coalesce(datname, current_database()) = current_database()
            UNION ALL SELECT xmin FROM pg_replication_slots) AS reader (oldest)
        WHERE name = :note AND age(oldest) >= age(setting.xmin))""").bindparams(note=DUE_NOTE)
_SAMPLED_TEXT = text("""
    SELECT attname FROM pg_stats JOIN information_schema.columns
        ON (table_schema, table_name, column_name) = (schemaname, tablename, attname)
    WHERE schemaname = current_schema() AND tablename = :name
        AND data_type IN ('character varying', 'bytea')""")
_FILE_BYTES = text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
_TABLES_BYTES = text("""
    SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables
    WHERE schemaname = current_schema()""")
_FILE = text("SELECT pg_relation_filenode(CAST(:name AS regclass))")


def note_due(connection: Connection) -> None:
    """In the erasure's own transaction, so that a crash only puts the scrubbing off."""
    connection.execute(changes.SET_SETTING, {"name": DUE_NOTE, "value": secrets.token_hex(8)})


def due(connection: Connection) -> str | None:
    """Differs after each erasure."""
    value: str | None = connection.scalar(select(SettingRow.value).where(_DUE))
    return value


def scrub(connection: Connection, patience_ms: int, *, only_if_quick: bool = False) -> bool:
    """Outside any transaction. False while a reader, such as an export, holds the old rows.

    `only_if_quick` leaves a large database's rewriting due. Only PostgreSQL needs patience.
    """
    with transaction(connection, writes=False):
        began_with = due(connection)
        puts_off = only_if_quick and _is_large(connection)
    if began_with is None or (puts_off and began_with == PUT_OFF):
        return True
    unchanged = _DUE, col(SettingRow.value) == began_with

    def note_if_free(value: str) -> None:
        """It only informs `arena forget`, so it is worth no wait and no error."""
        with suppress(DBAPIError), transaction(connection, writes=True, brief=True):
            connection.execute(update(SettingRow).where(*unchanged).values(value=value))

    try:
        if is_shared(connection):
            done = puts_off or _rewrite_postgres(connection, patience_ms)
        else:
            done = (_empty_log if puts_off else _rewrite_sqlite)(sqlite.driver(connection))
    except (sqlite3.Error, DBAPIError) as error:
        if outage(error) == LOCKED:
            return False
        if began_with == HELD_UP:
            note_if_free("failed")
        raise StoreError(f"The database's files could not be rewritten: {cause(error)}.") from error
    if done:
        settle = update(SettingRow).values(value=PUT_OFF) if puts_off else delete(SettingRow)
        with transaction(connection, writes=True):
            connection.execute(settle.where(*unchanged))
    elif not is_shared(connection) and began_with not in (PUT_OFF, HELD_UP):
        note_if_free(HELD_UP)
    return done


def empty_log(connection: Connection) -> None:
    """Quick, and clears nearly all of a deleted row. A scrub must follow for the rest."""
    if not is_shared(connection):
        with suppress(sqlite3.Error):
            _empty_log(sqlite.driver(connection))


def _is_large(connection: Connection) -> bool:
    size = _TABLES_BYTES if is_shared(connection) else _FILE_BYTES
    return bool(connection.scalar(size) > QUICK_BYTES)


def _rewrite_sqlite(driver: sqlite3.Connection) -> bool:
    if not _empty_log(driver):
        return False
    # secure_delete zeroes a row where it is now, but not the copies that page splits left.
    driver.execute("VACUUM")
    return _empty_log(driver)


def _empty_log(driver: sqlite3.Connection) -> bool:
    """It does not wait for a reader, since it would hold the lock for writing meanwhile."""
    driver.execute("PRAGMA busy_timeout=0")
    try:
        busy, _, _ = driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    finally:
        driver.execute(f"PRAGMA busy_timeout={sqlite.BUSY_SECONDS * 1000}")
    return not busy


def _rewrite_postgres(connection: Connection, patience_ms: int) -> bool:
    with postgres.autocommitting(connection, patience_ms):
        if not _older_readers_end(connection, patience_ms):
            return False
        for table in SQLModel.metadata.sorted_tables:
            if table.name not in (SettingRow.__tablename__, WorkerRow.__tablename__):
                _rewrite_table(connection, table)
        # The planner's statistics quote the rows, and their old versions lie in this table.
        connection.execute(update(SettingRow).where(_DUE).values(value=SettingRow.value))
        if not _older_readers_end(connection, patience_ms):
            return False
        connection.exec_driver_sql("VACUUM FULL pg_statistic")
    return True


def _older_readers_end(connection: Connection, patience_ms: int) -> bool:
    for _ in range(0, patience_ms, POLL_MS):
        if not connection.scalar(_OLDER_READER):
            return True
        connection.execute(select(func.pg_sleep(POLL_MS / 1000)))
    return False


def _rewrite_table(connection: Connection, table: Table) -> None:
    name = {"name": table.name}
    if connection.scalar(select(literal(1)).select_from(table).limit(1)) is None:
        # ANALYZE keeps the old statistics of an empty table. Restating a column's type drops them.
        for sampled in connection.scalars(_SAMPLED_TEXT, name).all():
            column = table.columns.get(sampled)
            if column is not None and not (column.primary_key or column.foreign_keys):
                kind = column.type.compile(connection.dialect)
                connection.exec_driver_sql(f'ALTER TABLE {table} ALTER "{sampled}" TYPE {kind}')
    before = connection.scalar(_FILE, name)
    connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {table}")
    if connection.scalar(_FILE, name) == before:
        raise StoreError(f"Only the owner of the table {table} can rewrite it. Connect as them.")
