"""A backup is an SQLite file, whichever database it comes from, and never replaces a file."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from mmap import mmap
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Engine,
    MetaData,
    Table,
    Text,
    cast,
    column,
    delete,
    func,
    insert,
    select,
    table,
)
from sqlalchemy.exc import DBAPIError
from sqlmodel import col

from arena.platforms import flush_to_disk
from arena.store import postgres, schema, sqlite
from arena.store.connections import (
    cause,
    existing_revision,
    explained,
    is_shared,
    reading,
    transaction,
)
from arena.store.erasure import ids, visits
from arena.store.erasure.player import erase_player, unfinished_erasures
from arena.store.erasure.room import DELETED_NOTE, being_deleted, delete_room
from arena.store.erasure.scrub import DUE_NOTE
from arena.store.erasure.words import erase_words_part
from arena.store.errors import StoreError
from arena.store.location import Location
from arena.store.schema import VERSION_TABLE
from arena.store.tables import SettingRow

_BEFORE_UPGRADE = "*-*-{}-{}-{}.db".format(*("[0-9]" * digits for digits in (8, 6, 6)))

FLUSH_BYTES = 2**22
ROWS_AT_ONCE = 2000
_NOT_DATA = (VERSION_TABLE, "worker")


def back_up(source: Location, target: Path) -> None:
    """The database at one moment, while games go on. The file appears whole or not at all."""
    revision = existing_revision(source)
    _check_free(source, target)
    with reading(source) as rows:
        erased_list = (ids.is_backup(rows) and ids.noted_list(rows)) or ids.own_list(rows)
    with _draft_of(source, target) as draft:
        if isinstance(source, Path):
            _copy_file(source, draft)
        else:
            _copy_rows(source, draft, revision)
        with _editing(draft) as copy:
            if revision == schema.head():
                while erase_words_part(copy):
                    pass
                for room in being_deleted(copy):
                    delete_room(copy, room)
                for room in visits.visited_rooms(copy):
                    visits.end_visits(copy, room)
                for room, player_id in unfinished_erasures(copy):
                    erase_player(copy, room, player_id)
            # The settings hold the host's key, from which cookies and projector links are derived.
            copy.execute(delete(SettingRow))
            ids.note_list(copy, erased_list)


def restore(backup: Path, target: Location) -> list[ids.Entry]:
    """Only into a new file or an empty database. Returns what it erased again on the way."""
    if not backup.is_file():
        raise StoreError(f"There is no file {backup}.")
    existing_revision(backup)
    with reading(backup) as rows:
        lists = ids.lists_of(rows, as_backup=True)
    if isinstance(target, Path):
        _check_free(backup, target)
        entries = ids.read(lists | ids.lists_in(target.parent))
        with _draft_of(backup, target) as draft:
            _copy_file(backup, draft)
            held = _erase_from(draft, entries)
            with _editing(draft) as copy:
                ids.note_list(copy, None)
            ids.add(target.with_name(ids.LIST_NAME.format(target.name)), entries)
        return held
    entries = ids.read(lists)
    with explained(target), postgres.engine(target, patient=True).begin() as copy:
        postgres.lock_schema(copy)
        if schema.revision(copy, target) is not None:
            raise StoreError(f"{target} is not empty. Create a new database to restore into.")
        with erased_copy(backup, entries) as (clean, held), reading(clean) as rows:
            schema.upgrade(copy, existing_revision(clean))
            copy_tables(rows, copy)
        ids.note_list(copy, None)
        ids.add(ids.own_list(copy), entries)
    return held


@contextmanager
def erased_copy(
    file: Path, entries: set[ids.Entry], *, upgrade: bool = False
) -> Iterator[tuple[Path, list[ids.Entry]]]:
    """A temporary copy without those rooms and players, and which of them the file holds."""
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        copy = Path(folder, "copy.db")
        with explained(file):
            _copy_file(file, copy)
            held = _erase_from(copy, entries)
            if upgrade:
                with _editing(copy) as tables:
                    schema.upgrade(tables)
        yield copy, held


def name_before_upgrade(source: Location, revision: str) -> Path:
    """Beside the list of erased ids, where an erasure looks for it."""
    stem = source.stem if isinstance(source, Path) else "arena"
    name = f"{stem}-{revision}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
    with reading(source) as rows:
        return ids.own_list(rows).with_name(name)


def erase_from_upgrade_backups(connection: Connection) -> None:
    """Outside any transaction. Each keeps its format, so that the older version still opens it."""
    with transaction(connection, writes=False):
        erased_list = ids.own_list(connection)
    entries = ids.read([erased_list])
    problems = []
    for backup in sorted(erased_list.parent.glob(_BEFORE_UPGRADE)) if entries else ():
        try:
            _erase_in_place(backup, entries)
        except StoreError as error:
            problems.append(f"Nothing could be erased from an upgrade's backup. {error}")
    if problems:
        raise StoreError(" ".join(problems))


def _erase_in_place(backup: Path, entries: set[ids.Entry]) -> None:
    revision = existing_revision(backup)
    with reading(backup) as rows:
        # One that has been served is a database in its own right.
        if not (ids.is_backup(rows) and ids.still_held(rows, entries)):
            return
    with (
        erased_copy(backup, entries) as (clean, _),
        _draft_of(backup, backup, replaces=True) as draft,
    ):
        _copy_rows(clean, draft, revision)


def _copy_file(source: Path, draft: Path) -> None:
    with sqlite.engine(source).connect() as rows, _draft_engine(draft).connect() as copy:
        sqlite.driver(rows).backup(sqlite.driver(copy))
        sqlite.driver(copy).execute("PRAGMA journal_mode=DELETE").fetchall()


def _copy_rows(source: Location, draft: Path, revision: str) -> None:
    with reading(source) as rows, _editing(draft) as copy:
        schema.upgrade(copy, revision)
        copy_tables(rows, copy)


def _erase_from(draft: Path, entries: set[ids.Entry]) -> list[ids.Entry]:
    with _editing(draft) as copy:
        if held := ids.still_held(copy, entries):
            schema.upgrade(copy)  # erasure knows only today's tables
            ids.erase_again(copy, held)
            name = col(SettingRow.name)
            copy.execute(
                delete(SettingRow).where((name == DUE_NOTE) | name.startswith(DELETED_NOTE))
            )
    return held


def _editing(draft: Path) -> AbstractContextManager[Connection]:
    return _draft_engine(draft).begin()


def _draft_engine(draft: Path) -> Engine:
    """A draft is flushed only once it is whole, since a server's commits wait for the same disk."""
    return sqlite.engine(draft, "synchronous=OFF")


def _check_free(source: Location, target: Path) -> None:
    if isinstance(source, Path) and str(target.resolve()) in [
        f"{source.resolve()}{ending}" for ending in ("", *sqlite.COMPANIONS)
    ]:
        raise StoreError(f"{target} belongs to the database itself. Choose another name.")
    # SQLite would take another database's log for this one's.
    for taken in (target, Path(f"{target}-wal"), Path(f"{target}-journal")):
        if os.path.lexists(taken):
            raise StoreError(f"{taken} already exists. Move it away, or choose another name.")
    if not target.parent.is_dir():
        raise StoreError(f"The folder {target.parent} does not exist. Create it first.")


def _compact_and_check(draft: Path, source: Location) -> None:
    with _draft_engine(draft).connect() as connection:
        driver = sqlite.driver(connection)
        driver.execute("VACUUM")  # so that no byte is left of a deleted row
        if driver.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
            raise StoreError(f"The copy of {source} came out damaged, so it was not kept.")


@contextmanager
def _draft_of(source: Location, target: Path, *, replaces: bool = False) -> Iterator[Path]:
    try:
        with _written_whole(target, replaces=replaces) as draft:
            yield draft
            _compact_and_check(draft, source)
    except (OSError, DBAPIError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or cause(error)
        raise StoreError(f"Cannot copy {source} to {target}: {reason}.") from error


@contextmanager
def _written_whole(target: Path, *, replaces: bool) -> Iterator[Path]:
    """Only its owner can read it: it holds all that people wrote."""
    descriptor, name = tempfile.mkstemp(".part", f".{target.name}.", target.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        _flush_in_pieces(draft)
        flush_to_disk(draft)
        # Takes the name, or fails if somebody else has meanwhile.
        target.touch(exist_ok=replaces)
        draft.replace(target)
        flush_to_disk(target.parent)
    finally:
        draft.unlink(missing_ok=True)
        Path(f"{draft}-journal").unlink(missing_ok=True)


def _flush_in_pieces(file: Path) -> None:
    """A server's commits would wait for all of one long flush."""
    # A file system that cannot map files gets only the long one.
    with suppress(OSError), file.open("r+b") as opened, mmap(opened.fileno(), 0) as view:
        for start in range(0, len(view), FLUSH_BYTES):
            view.flush(start, min(FLUSH_BYTES, len(view) - start))


def copy_tables(source: Connection, target: Connection) -> None:
    found = MetaData()
    found.reflect(target)
    for each in found.sorted_tables:
        if each.name not in _NOT_DATA:
            target.execute(delete(each))  # a new database comes with a release key of its own
            _copy(each, source, target)


def _copy(stored: Table, source: Connection, target: Connection) -> None:
    # JSON travels as its text, so that it arrives exactly as it left.
    read = select(*(cast(x, Text).label(x.name) if _is_json(x) else x for x in stored.columns))
    columns = (column(x.name, None if _is_json(x) else x.type) for x in stored.columns)
    write = insert(table(stored.name, *columns))
    with source.execute(read, execution_options={"yield_per": ROWS_AT_ONCE}) as found:
        for rows in found.mappings().partitions(ROWS_AT_ONCE):
            target.execute(write, [dict(row) for row in rows])
    if is_shared(target) and (counter := stored.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(stored.name, counter.name)
        target.execute(select(func.setval(sequence, func.max(counter))))


def _is_json(stored: Column[Any]) -> bool:
    return isinstance(stored.type, JSON)
