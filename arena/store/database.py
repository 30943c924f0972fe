"""Opens the database file, and leaves alone any file that is not ours."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, RootTransaction, create_engine, event
from sqlalchemy.exc import DBAPIError

from arena.store.errors import StoreError
from arena.store.schema import is_current, upgrade

BUSY_SECONDS = 5


def database_path(location: str) -> Path:
    path = location.removeprefix("sqlite:///")
    if "://" in path or path.strip() in ("", ":memory:"):
        raise StoreError("The database must be an SQLite file. Give a path such as arena.db.")
    return Path(path).expanduser().absolute()


def open_for_writing(path: Path, *, durable: bool = True) -> Connection:
    """Creates the file, or brings its tables up to date.

    Unless `durable`, a power cut may lose the last commits, though it never spoils the file.
    """
    with _explained(path):
        with sqlite_engine(path).connect() as connection:
            current = is_current(connection, path)
        if not current:
            # With foreign keys on, rebuilding a table would delete its children.
            with sqlite_engine(path, "journal_mode=WAL").begin() as connection:
                upgrade(connection)
        pragmas = (
            "journal_mode=WAL",
            f"synchronous={'FULL' if durable else 'NORMAL'}",
            "foreign_keys=ON",
            "secure_delete=ON",
        )
        return sqlite_engine(path, *pragmas).connect()


@contextmanager
def snapshot(path: Path) -> Iterator[Connection]:
    """One consistent, read-only look at the database, while games go on."""
    if not path.is_file():
        raise StoreError(
            f"There is no database at {path}. "
            "Run this in the folder where the server ran, or give its file with --db."
        )
    with _explained(path), sqlite_engine(path, "query_only=ON").begin() as connection:
        if not is_current(connection, path):
            raise StoreError(f"{path} is empty or out of date. Run `arena serve` on it once.")
        yield connection


def transaction(connection: Connection, *, writes: bool) -> RootTransaction:
    connection.info["writes"] = writes
    return connection.begin()


def sqlite_engine(path: Path, *pragmas: str) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        poolclass=NullPool,
        hide_parameters=True,
        connect_args={"check_same_thread": False, "timeout": BUSY_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: Any) -> None:
        # Left to itself, sqlite3 begins no transaction for reads or for schema changes.
        connection.isolation_level = None
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads first would fail, not wait, if another process wrote meanwhile.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.info.get("writes") else "BEGIN")

    return engine


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise StoreError(f"Cannot use {path} as the database: {cause}. Check --db.") from error
