"""The database, as the commands that read it see it, and the notes on what they leave out."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from arena.features.export.dataset import Dataset


@contextmanager
def stored_tables(
    db: str,
    rooms: Collection[str] = (),
    *,
    streams: bool = False,
    unread: bool = False,
    with_sources: bool = False,
) -> Iterator["Dataset"]:
    """The tables of these rooms or of all, from one snapshot. `streams` saves memory, not time.

    A practice room that keeps no chats is refused, and so is a room whose words are half erased,
    unless the caller leaves the tables `unread`.
    `with_sources` adds the rooms whose chats were read in these.
    """
    from arena.features.export.dataset import dataset
    from arena.game.names import tidy_code
    from arena.store.database import database_path, snapshot
    from arena.store.erasure import visits
    from arena.store.erasure.words import being_emptied
    from arena.store.errors import StoreError
    from arena.store.rooms import all_rooms, rooms_read_in

    try:
        with snapshot(database_path(db)) as connection:
            stored = {each.code: each for each in all_rooms(connection)}
            unkept = {code for code, each in stored.items() if not visits.keeps_chats(each)}
            if unread:
                unkept.clear()
            elif unkept.intersection(map(tidy_code, rooms or ())):
                raise click.ClickException(visits.NOT_KEPT)
            stored = {code: each for code, each in stored.items() if code not in unkept}
            wanted = set(map(tidy_code, rooms)) if rooms else set(stored)
            if unknown := [room for room in rooms or () if tidy_code(room) not in stored]:
                known = ", ".join(list(stored)[-20:]) or "none yet"
                raise click.ClickException(
                    f"There is no room {unknown[0]} in {db}. Its rooms: {known}."
                )
            if with_sources and rooms:
                wanted |= rooms_read_in(connection, wanted)
            if not unread and (half_erased := wanted & being_emptied(connection).keys()):
                raise click.ClickException(
                    f"The words of room {min(half_erased)} are still being erased. Try again in a "
                    "minute. If no server is running, run `arena serve` on this database first."
                )
            chosen = [each for code, each in stored.items() if code in wanted]
            yield dataset(connection, chosen, streams=streams)
    except StoreError as error:
        raise click.ClickException(str(error)) from error


class _Stderr(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (note := record.getMessage()) not in self._said:
            self._said.add(note)
            click.echo(note, err=True)


@contextmanager
def notes_on_stderr() -> Iterator[None]:
    logger, handler = logging.getLogger("analysis"), _Stderr()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
