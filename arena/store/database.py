"""Opens the database, upgrades it after a backup, and leaves alone any that is not ours."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.orm import configure_mappers

from arena.store import leases, postgres, schema, sqlite
from arena.store.backup import back_up, erased_copy, name_before_upgrade
from arena.store.connections import (
    existing_revision,
    explained,
    reading,
    reading_engine,
    stored_revision,
    transaction,
)
from arena.store.erasure import ids
from arena.store.errors import StoreError
from arena.store.location import Location, database_path
from arena.store.writer import Event, Offload, Writer

__all__ = [
    "database_path",
    "migrate",
    "open_for_server",
    "open_for_writing",
    "snapshot",
    "transaction",
]

log = logging.getLogger("arena")


def open_for_writing(location: Location, *, durable: bool = True) -> Connection:
    """Creates the tables, or brings them up to date.

    Unless `durable`, a power cut may lose the last commits, though it never spoils the rest.
    """
    entries, held = _erased_since(location) if stored_revision(location) else (set(), [])
    if backup := migrate(location):
        log.warning("Upgraded %s. The database as it was is in %s.", location, backup)
    with explained(location):
        connection = _connect(location, durable=durable)
        try:
            if entries:
                with transaction(connection, writes=True):
                    ids.add(ids.own_list(connection), entries)
                    ids.erase_again(connection, held)
        except Exception:
            connection.close()
            raise
    if held:
        log.warning("%s is an old copy. Erased again: %s.", location, ids.in_words(held))
    return connection


def open_for_server(
    location: Location, offload: Offload, on_new_thread: Offload, new_event: Callable[[], Event]
) -> Writer:
    """Long reads get a connection of their own."""
    connection = open_for_writing(location)
    configure_mappers()  # it takes a green lock, for which two real threads must not compete
    with explained(location):
        reader = Writer(reading_engine(location).connect(), on_new_thread)
    return Writer(connection, offload, reader, new_event)


@contextmanager
def snapshot(location: Location) -> Iterator[Connection]:
    """One consistent, read-only look at the database, while games go on.

    An older release's file is read from an upgraded copy, and stays as it is.
    """
    is_older = existing_revision(location) != schema.head()
    if is_older and not isinstance(location, Path):
        raise StoreError(f"{location} comes from an older Turing Arena. Run `arena migrate`.")
    entries, held = _erased_since(location)
    with ExitStack() as stack:
        if held:
            erased = f"{location} is an old copy, which holds what was erased since"
            if not isinstance(location, Path):
                raise StoreError(f"{erased}. Run `arena serve` on it once.")
            log.warning("%s. Left out: %s.", erased, ids.in_words(held))
        if isinstance(location, Path) and (held or is_older):
            location, _ = stack.enter_context(erased_copy(location, entries, upgrade=True))
        connection = stack.enter_context(reading(location))
        schema.revision(connection, location)  # this first read fixes the moment that it shows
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
            if leases.any_alive(connection):
                raise StoreError(f"Workers are using {location}. Stop them all, and then upgrade.")
            backup = name_before_upgrade(location, revision)
            back_up(location, backup)
        schema.upgrade(connection)
    return backup


def _connect(location: Location, *, durable: bool) -> Connection:
    if not isinstance(location, Path):
        return postgres.engine(location, durable=durable).connect()
    synchronous = f"synchronous={'FULL' if durable else 'NORMAL'}"
    pragmas = ("journal_mode=WAL", synchronous, "foreign_keys=ON", "secure_delete=ON")
    return sqlite.engine(location, *pragmas).connect()


def _erased_since(location: Location) -> tuple[set[ids.Entry], list[ids.Entry]]:
    """The erased ids, and those that it still holds, as a backup that was copied back does."""
    with reading(location) as connection:
        lists = ids.lists_of(connection)
    # A database that is shared for reading may lie beside a list that is not.
    if not (entries := ids.read(path for path in lists if os.access(path, os.R_OK))):
        return entries, []
    # A later look, which includes every erasure that was listed by then.
    with reading(location) as connection:
        return entries, ids.still_held(connection, entries)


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
