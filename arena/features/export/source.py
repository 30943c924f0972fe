"""One room, as the exported tables read it."""

from collections.abc import Iterator
from functools import cached_property

from sqlalchemy import Connection, select

from arena.game.results import Result
from arena.store.erasure.finding import words_of
from arena.store.erasure.player import unfinished_erasures
from arena.store.results import PLAYER, Source
from arena.store.tables import RoomRow
from arena.study.model import Study

Row = dict[str, object]


class ExportedRoom(Source):
    def __init__(self, connection: Connection, room: RoomRow, *, streams: bool) -> None:
        """With `streams`, the games are read again for each table, which saves memory."""
        super().__init__(connection, room.code, Study.model_validate(room.settings))
        self.room, self._streams = room, streams
        self.keys: Row = {"room": room.code, "mode": room.mode, "format": self.study.format}

    @property
    def is_imported(self) -> bool:
        return self.room.mode == "imported"

    def all_results(self) -> Iterator[Result]:
        return self.results() if self._streams else iter(self._kept_results)

    @cached_property
    def conditions(self) -> dict[str, str]:
        """By player."""
        query = select(PLAYER.c.id, PLAYER.c.condition).where(PLAYER.c.room == self.code)
        return dict(self.stream(query)) if self.study.conditions else {}

    @cached_property
    def factor_columns(self) -> dict[str, Row]:
        """By witness."""
        return {
            name: {f"factor_{factor}": x for factor, x in self.study.levels_of(name).items()}
            for name in self.study.witnesses
        }

    @cached_property
    def being_erased(self) -> set[tuple[str, int]]:
        """The game and number of each message whose erasure waits for a verdict."""
        waiting = [x for room, x in unfinished_erasures(self.connection) if room == self.code]
        found = (each for x in waiting for each in words_of(self.connection, self.code, x))
        return {(each.game.row.id, n) for each in found for n in each.messages}

    @cached_property
    def _kept_results(self) -> list[Result]:
        return list(self.results())
