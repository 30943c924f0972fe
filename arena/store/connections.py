"""What is alike for both databases: beginning a transaction, looking first, and failing."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, RootTransaction
from sqlalchemy.exc import DBAPIError

from arena.store import postgres, schema, sqlite
from arena.store.errors import StoreError
from arena.store.location import Location


def transaction(connection: Connection, *, writes: bool, brief: bool = False) -> RootTransaction:
    """One that only reads sees one moment. A `brief` one hardly waits for a lock."""
    connection.info.update(writes=writes, brief=brief)
    return connection.begin()


def is_shared(connection: Connection) -> bool:
    """Whether several workers may use this database."""
    return connection.dialect.name == "postgresql"


def reading_engine(location: Location) -> Engine:
    if isinstance(location, Path):
        return sqlite.engine(location, "query_only=ON")
    return postgres.engine(location, patient=True)


@contextmanager
def reading(location: Location) -> Iterator[Connection]:
    engine = reading_engine(location)
    with explained(location), engine.connect() as connection, transaction(connection, writes=False):
        yield connection


def stored_revision(location: Location) -> str | None:
    """None if it is empty or absent. Raises if it is newer or not ours, and changes no byte."""
    if isinstance(location, Path):
        if not location.exists():
            return None
        with explained(location), sqlite.inspector(location).begin() as connection:
            return schema.revision(connection, location)
    with reading(location) as connection:
        return schema.revision(connection, location)


def existing_revision(location: Location) -> str:
    if isinstance(location, Path) and not location.is_file():
        raise StoreError(
            f"There is no database at {location}. "
            "Run this in the folder where the server ran, or give its file with --db."
        )
    revision = stored_revision(location)
    if revision is None:
        raise StoreError(f"{location} is empty. Run `arena serve` on it once.")
    return revision


@contextmanager
def explained(location: Location) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        raise StoreError(
            f"Cannot use {location} as the database: {cause(error)}. Check --db."
        ) from error


def cause(error: Exception) -> str:
    """Only the first line: PostgreSQL's others quote the row, and so the chat."""
    text = str(getattr(error, "orig", None) or error)
    return text.strip().partition("\n")[0].rstrip(".")
