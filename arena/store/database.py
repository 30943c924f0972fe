"""Opens the database, upgrades it after a backup, and leaves alone any that is not ours."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from arena.store import postgres, schema, sqlite, workers
from arena.store.backup import back_up, name_before_upgrade
from arena.store.connections import (
    existing_revision,
    explained,
    reading,
    stored_revision,
    transaction,
)
from arena.store.errors import StoreError
from arena.store.location import Location, database_path

__all__ = ["database_path", "migrate", "open_for_writing", "snapshot", "transaction"]

log = logging.getLogger("arena")


def open_for_writing(location: Location, *, durable: bool = True) -> Connection:
    """Creates the tables, or brings them up to date.

    Unless `durable`, a power cut may lose the last commits, though it never spoils the rest.
    """
    if backup := migrate(location):
        log.warning("Upgraded %s. The database as it was is in %s.", location, backup)
    with explained(location):
        if not isinstance(location, Path):
            return postgres.engine(location, durable=durable).connect()
        synchronous = f"synchronous={'FULL' if durable else 'NORMAL'}"
        pragmas = ("journal_mode=WAL", synchronous, "foreign_keys=ON", "secure_delete=ON")
        return sqlite.engine(location, *pragmas).connect()


@contextmanager
def snapshot(location: Location) -> Iterator[Connection]:
    """One consistent, read-only look at the database, while games go on."""
    existing_revision(location)
    with reading(location) as connection:
        # This first read also fixes the moment that the snapshot shows.
        if schema.revision(connection, location) != schema.head():
            raise StoreError(f"{location} comes from an older Turing Arena. Run `arena migrate`.")
        yield connection


def migrate(location: Location) -> Path | None:
    """All or nothing. Returns the backup that it made first, if there were tables to upgrade."""
    if stored_revision(location) == schema.head():
        return None
    with explained(location), _alone_with(location) as connection:
        revision, backup = schema.revision(connection, location), None
        if revision == schema.head():
            return None
        if revision is not None:
            if workers.any_alive(connection):
                raise StoreError(f"Workers are using {location}. Stop them all, and then upgrade.")
            backup = name_before_upgrade(location, revision)
            back_up(location, backup)
        schema.upgrade(connection)
    return backup


@contextmanager
def _alone_with(location: Location) -> Iterator[Connection]:
    if isinstance(location, Path):
        # With foreign keys on, rebuilding a table would delete its children.
        engine = sqlite.engine(location, "journal_mode=WAL")
        with sqlite.sole_server(location):
            sqlite.create_private(location)
            with engine.connect() as connection, transaction(connection, writes=True):
                yield connection
    else:
        with postgres.engine(location, patient=True).begin() as connection:
            postgres.lock_schema(connection)
            yield connection
