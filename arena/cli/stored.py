"""The database, as the commands that read it see it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from arena.store.tables import RoomRow

Row = Mapping[str, object]


class Dataset(Mapping[str, Iterator[Row]]):
    """The export's tables by name. Each is read afresh, and only as it is consumed."""

    def __init__(self, connection: "Connection", rooms: Sequence["RoomRow"]) -> None:
        self._connection, self._rooms = connection, rooms

    def __iter__(self) -> Iterator[str]:
        return iter(("verdicts", "messages", "games", "players", "answers", "rooms"))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, name: str) -> Iterator[Row]:
        from arena.store.dataset import dataset

        rooms = ({"room": r.code, "mode": r.mode, "settings": r.settings} for r in self._rooms)
        tables: dict[str, Iterator[Row]] = {"answers": iter(()), "rooms": rooms}
        tables.update(dataset(self._connection, self._rooms))
        return tables[name]

    def transcripts(self, game_ids: Collection[str]) -> Iterator[Row]:
        """The messages of these games as they were seen, without typed text and traces.

        The fast way to messages, which `analysis.read_dataset(folder)` offers too.
        """
        wanted = set(game_ids)
        return (row for row in self["messages"] if row["game_id"] in wanted)


@contextmanager
def stored_tables(db: str, room: str | None) -> Iterator[Dataset]:
    """The tables of one room or of all, from one snapshot."""
    from arena.game.labels import tidy_code
    from arena.store import queries
    from arena.store.database import database_path, snapshot
    from arena.store.errors import StoreError

    try:
        with snapshot(database_path(db)) as connection:
            rooms = queries.rooms(connection)
            chosen = [each for each in rooms if room is None or each.code == tidy_code(room)]
            if room is not None and not chosen:
                known = ", ".join(each.code for each in rooms[-20:]) or "none yet"
                raise click.ClickException(f"There is no room {room} in {db}. Its rooms: {known}.")
            yield Dataset(connection, chosen)
    except StoreError as error:
        raise click.ClickException(str(error)) from error
