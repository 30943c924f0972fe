"""`arena forget`."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena import platforms
from arena.cli.options import db_option
from arena.cli.stored import stored_tables

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from arena.store.location import Location
    from arena.store.writer import Writer

PATIENCE_MS = 1000
ATTEMPTS = 30
PAUSE_SECONDS = 0.2
IDLE_POLLS = 150
"""It waits for a server until that has got no further in this many pauses."""

_REWRITTEN_LATER = (
    "To clear every old copy, the server rewrites this large database as soon as no game is "
    "running, and within the hour."
)
_CLEARED_LATER = (
    "Another program, such as an export, is still reading the database as it was before. The "
    "server clears the old copies once that ends, or within an hour if the database is large. "
    "Make that export again afterwards."
)
_BEYOND_REACH = (
    "Restoring or opening an older backup erases this again. The files of backups and exports "
    "that you made earlier are not reached: delete or replace them."
)
_BEYOND_REACH_IN_POSTGRES = (
    "PostgreSQL's write-ahead log keeps old copies until it is reused, and so do any archive of "
    "that log and any dump."
)

Lines = Callable[["Connection"], list[str]]
Erase = Callable[["Connection"], Lines]
"""Returns what to tell, given the database as it was just before."""


@click.command("forget")
@click.option("--player", metavar="ID", help="A player's id, or an external id in every room.")
@click.option("--room", metavar="CODE", help="A whole room.")
@db_option
def command(player: str | None, room: str | None, db: str) -> None:
    """Erase a player's words and answers, or a room, for good. The server may be running."""
    from arena.store.database import database_path, open_for_writing
    from arena.store.errors import StoreError
    from arena.store.writer import Writer

    if (player is None) == (room is None):
        raise click.UsageError("Give either --player ID or --room CODE.")
    # Says so if the file or the room is not there, where opening it to write would make one.
    with stored_tables(db, () if room is None else [room], unread=True):
        pass
    try:
        writer = Writer(open_for_writing(database_path(db)), lambda work: work())
        try:
            _forget(writer, database_path(db), player, room)
        finally:
            writer.close()
    except StoreError as error:
        raise click.ClickException(str(error)) from error
    click.echo(_BEYOND_REACH)
    if writer.shared:
        click.echo(_BEYOND_REACH_IN_POSTGRES)


def _is_served(location: "Location", writer: "Writer") -> bool:
    from arena.store import leases, sqlite
    from arena.store.errors import StoreError

    if not isinstance(location, Path):
        return writer.read(leases.any_alive)
    with suppress(StoreError), sqlite.sole_server(location):
        return False
    return True


def _forget(writer: "Writer", location: "Location", player: str | None, room: str | None) -> None:
    from arena.store.connections import reading
    from arena.store.erasure.scrub import HELD_UP, due

    games_run = _is_served(location, writer)
    # SQLite has one lock for writing, so the server does the long work, between its games' commits.
    server_finishes = games_run and not writer.shared
    if server_finishes:
        writer.alone(_make_way_for_server)
    elif _finish(writer, games_run=games_run)[0]:
        raise click.ClickException(
            "Another program, such as an export, is reading the database. Try again once it ends."
        )
    what, owed, erase = (
        _player(writer, player.strip(), games_run) if player is not None else _room(room or "")
    )
    told = writer.read(owed)
    _tell_owed(told)
    if platforms.is_terminal(sys.stdin):
        click.confirm(f"Erase {what} for good?", abort=True, err=True)
    with reading(location) as before:

        def erase_after_a_look(db: "Connection") -> Lines:
            due(before)  # any first read fixes the moment that it shows
            return erase(db)

        erased = writer.transact(erase_after_a_look)
        # Games may have ended meanwhile.
        _tell_owed(sorted(set(owed(before)) - set(told)))
        click.echo("\n".join(erased(before)))
    is_being_read, problems = _finish(
        writer, location if server_finishes else None, games_run=games_run
    )
    if is_being_read:
        problems.append(
            "Another program, such as an export, is reading the database, so its files still hold "
            "old copies."
        )
    if problems:
        raise click.ClickException(" ".join([*problems, "The server finishes this once it can."]))
    if games_run and (note := writer.read(due)):
        click.echo(_CLEARED_LATER if note == HELD_UP else _REWRITTEN_LATER)


def _make_way_for_server(db: "Connection") -> None:
    from arena.store import sqlite

    # Up to SQLite 3.51.2, two programs' checkpoints and writes can race.
    sqlite.driver(db).execute("PRAGMA wal_autocheckpoint=0")
    sqlite.driver(db).execute("PRAGMA busy_timeout=60000")  # it may be rewriting the file


def _finish(
    writer: "Writer", served: "Location | None" = None, *, games_run: bool
) -> tuple[bool, list[str]]:
    """Returns whether a reader is in the way, and what else went wrong. No step stops another."""
    from arena.store.backup import erase_from_upgrade_backups
    from arena.store.erasure import ids
    from arena.store.erasure.room import being_deleted, delete_room
    from arena.store.erasure.scrub import scrub
    from arena.store.errors import StoreError

    def delete_rooms(db: "Connection") -> None:
        for code in being_deleted(db):
            delete_room(db, code)

    def scrubbed() -> bool:
        # Short attempts, since PostgreSQL's workers cannot write during one.
        for _ in range(ATTEMPTS):
            if writer.alone(
                lambda db: scrub(db, PATIENCE_MS, only_if_quick=games_run and not served)
            ):
                return True
            time.sleep(PAUSE_SECONDS)
        return False

    record = partial(writer.alone, ids.record)
    steps: list[Callable[[], object]] = [lambda: writer.transact(delete_rooms), record, scrubbed]
    if served:
        with suppress(StoreError):  # the steps try again, and say why it fails
            record()
        _wait_for_server(writer)
        if _is_served(served, writer):
            steps = [record, lambda: writer.read(_require_server_not_stuck)]
    steps.append(partial(writer.alone, erase_from_upgrade_backups))
    is_being_read, problems = False, []
    for step in steps:
        try:
            is_being_read |= step() is False
        except StoreError as error:
            problems.append(str(error))
    return is_being_read, problems


def _require_server_not_stuck(db: "Connection") -> None:
    """Waiting for a reader is no failure, since the server needs no help once that ends."""
    from arena.store.erasure.room import being_deleted
    from arena.store.erasure.scrub import HELD_UP, PUT_OFF, due
    from arena.store.errors import StoreError

    if being_deleted(db) or due(db) not in (None, PUT_OFF, HELD_UP):
        raise StoreError("The database's files still hold old copies. See the server's log.")


def _wait_for_server(writer: "Writer") -> None:
    from arena.store.erasure.room import being_deleted, count_rows
    from arena.store.erasure.scrub import PUT_OFF, due

    def still_to_do(db: "Connection") -> int:
        rows = (count_rows(db, x, y) for x in being_deleted(db) for y in ("room", "game", "player"))
        return sum(rows) + (due(db) not in (None, PUT_OFF))

    before, idle_polls = 0, 0
    while (left := writer.read(still_to_do)) and idle_polls < IDLE_POLLS:
        before, idle_polls = left, idle_polls + 1 if left == before else 0
        time.sleep(PAUSE_SECONDS)


def _tell_owed(lines: list[str]) -> None:
    if lines:
        click.echo("Owed, unless you have paid it. Keep this, since their ids are erased too:")
        click.echo("\n".join(f"  {line}" for line in lines))


def _player(writer: "Writer", wanted: str, games_run: bool) -> tuple[str, Lines, Erase]:
    from arena.features.online_study import payments
    from arena.store.erasure.finding import Search
    from arena.store.erasure.player import forget_player, records_of

    found = writer.read(lambda db: records_of(db, wanted)) if wanted.isprintable() else []
    if not found:
        raise click.ClickException(
            f"No player has the id {wanted!r}. Give a player_id from the export, or the id that "
            "they joined with. That one is gone if they were forgotten before."
        )

    # Before the transaction, for which a server's games wait.
    searches = writer.read(lambda db: [Search.of(db, *each) for each in found])

    def erase(db: "Connection") -> Lines:
        told = []
        for (room, player_id), search in zip(found, searches, strict=True):
            gone = forget_player(db, room, player_id, search, games_run=games_run)
            told.append(
                f"Erased player {player_id} in room {room}: {_count(gone.messages, 'message')}, "
                f"{_count(gone.verdicts, 'verdict')}, {_count(gone.forms, 'form')}, "
                f"{_count(gone.scripts, 'script')}, any external id, and "
                f"{_count(gone.quotes, 'text')} by bots or other people that could quote them."
            )
            if gone.waits_for:
                told.append(
                    "A judge is still reading some of their words. The server erases those as "
                    "soon as that game ends, since lines that vanish would give a person away."
                )
        return lambda _before: told

    what = " and ".join(f"player {player_id} in room {room}" for room, player_id in found)
    return what, lambda db: [line for each in found for line in payments.owed(db, *each)], erase


def _room(typed: str) -> tuple[str, Lines, Erase]:
    from arena.features.online_study import payments
    from arena.game.names import tidy_code
    from arena.store.erasure.room import begin_deleting, count_rows

    code = tidy_code(typed)

    def tell(before: "Connection") -> list[str]:
        names = ("player", "game", "message", "verdict")
        counts = (_count(count_rows(before, code, name), name) for name in names)
        return [f"Erased room {code}: {', '.join(counts)}, and all else that it held."]

    def erase(db: "Connection") -> Lines:
        begin_deleting(db, code)
        return tell

    return f"room {code} and everything in it", lambda db: payments.owed(db, code), erase


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
