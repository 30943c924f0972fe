"""One room of a snapshot. Rows are read with Core, as ORM objects would take ten times as long."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Connection, Executable, Table, Text, cast
from sqlmodel import SQLModel

from arena.game.formats import FORMATS, Format
from arena.store import tables
from arena.study.model import Study

Row = dict[str, object]
ROWS_AT_ONCE = 2000


def _table(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


ANSWER = _table(tables.AnswerRow)
GAME = _table(tables.GameRow)
MESSAGE = _table(tables.MessageRow)
PLAYER = _table(tables.PlayerRow)
ROOM = _table(tables.RoomRow)
ROOM_FILE = _table(tables.RoomFileRow)
SEAT = _table(tables.SeatRow)
VERDICT = _table(tables.VerdictRow)
OLDEST_FIRST = (GAME.c.started_ms, GAME.c.round, GAME.c.id)


def json_text(column: ColumnElement[Any]) -> ColumnElement[str]:
    """For `parsed`, which is several times as fast as the column's own type."""
    return cast(column, Text)


def parsed(text: str | None) -> Any:
    try:
        return text and from_json(text)
    except ValueError:  # it refuses half a surrogate pair, and very deep nesting
        return json.loads(str(text))


@dataclass
class Source:
    connection: Connection
    room: tables.RoomRow
    streams: bool = False
    """Whether to read the games again for each table, to save memory and not time."""
    plays: list[Any] | None = None

    @cached_property
    def study(self) -> Study:
        return Study.model_validate(self.room.settings)

    @cached_property
    def format(self) -> Format:
        return FORMATS[self.study.format]

    @cached_property
    def keys(self) -> Row:
        return {"room": self.room.code, "mode": self.room.mode, "format": self.study.format}

    def stream(self, query: Executable) -> Iterator[Any]:
        """The query is built once, and takes the room's code as the parameter `room`."""
        options = {"yield_per": ROWS_AT_ONCE}
        found = self.connection.execute(query, {"room": self.room.code}, execution_options=options)
        return chain.from_iterable(found.partitions())
