"""The exported tables, as rows."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from sqlalchemy import Connection, bindparam, func, select
from sqlmodel import col

from arena.features.export import games, imported, players, review
from arena.features.export.source import ExportedRoom, Row
from arena.store.redactions import Redactions
from arena.store.results import GAME, MESSAGE, PLAYER, ROOM_FILE
from arena.store.rooms import rooms_read_in
from arena.store.tables import ReleaseKeyRow, RoomRow, ScriptRow
from arena.text import redaction

_FILES = (
    select(ROOM_FILE.c.name, ROOM_FILE.c.content)
    .where(ROOM_FILE.c.room == bindparam("room"))
    .order_by(ROOM_FILE.c.name)
)
# An erased script's text is empty.
_ENTERED_SCRIPTS = (
    select(col(ScriptRow.witness), col(ScriptRow.text))
    .where(col(ScriptRow.room) == bindparam("room"), col(ScriptRow.text) != "")
    .where(col(ScriptRow.witness).is_not(None))
    .order_by(col(ScriptRow.witness))
)
_GAMES = select(func.count()).select_from(GAME).where(GAME.c.room == bindparam("room"))
_SIZES = {
    "games": _GAMES,
    "messages": _GAMES.join(MESSAGE, MESSAGE.c.game_id == GAME.c.id),
    "players": select(func.count()).where(PLAYER.c.room == bindparam("room")),
}
COUNTED = tuple(_SIZES)

Reader = Callable[[ExportedRoom], Iterator[Row]]

_CACHE_KB = 65_536
_BRIEF: dict[str, Reader] = {
    "verdicts": partial(games.verdicts, whole=False),
    "players": players.progress,
    "answers": players.reported,
}


def rooms(source: ExportedRoom) -> Iterator[Row]:
    room, settings = source.room, source.study.model_dump(mode="json")
    if source.is_imported:  # its games were not played by these settings
        settings = {name: settings[name] for name in ("title", "format")}
        settings["published"] = room.published
    yield {
        "room": room.code,
        "mode": room.mode,
        "study_hash": room.study_hash or None,
        "settings": settings,
    }


def files(source: ExportedRoom, *, redacted: bool = False) -> dict[str, bytes]:
    if source.is_imported:
        return {}
    scripts = {f"scripts/{name}": content for name, content in source.stream(_FILES)}
    # What was taken out of a bot's messages may stand in the script that a player wrote for it.
    phrases = Redactions(source.connection, source.code).phrases(None) if redacted else {}
    for witness, text in source.stream(_ENTERED_SCRIPTS):
        scripts[f"workshop/{witness}.txt"] = redaction.without(text, phrases).encode()
    return {"study.toml": source.room.study_text.encode(), **scripts}


def size(source: ExportedRoom, table: str) -> int:
    return sum(count for (count,) in source.stream(_SIZES[table]))


_TABLES: dict[str, Reader] = {
    "verdicts": games.verdicts,
    "messages": games.messages,
    "games": games.games,
    "players": players.players,
    "answers": players.answers,
    "rooms": rooms,
    "tags": review.tags,
}


class Dataset(Mapping[str, Iterator[Row]]):
    """Some rooms' tables by name. Each can be read again, and is read as it is consumed."""

    def __init__(self, connection: Connection, sources: Sequence[ExportedRoom]) -> None:
        self._connection, self._sources = connection, sources

    def __iter__(self) -> Iterator[str]:
        return iter(_TABLES)

    def __len__(self) -> int:
        return len(_TABLES)

    def __getitem__(self, name: str) -> Iterator[Row]:
        return self._read(_TABLES[name])

    def modes(self) -> list[str]:
        """Of each room."""
        return [source.room.mode for source in self._sources]

    def in_modes(self, modes: Collection[str]) -> "Dataset":
        return Dataset(self._connection, [x for x in self._sources if x.room.mode in modes])

    def transcripts(self, game_ids: Collection[str]) -> Iterator[Row]:
        """The messages of these games as they were seen, without typed text and traces."""
        wanted = set(game_ids)
        return self._read(partial(games.transcripts, game_ids=wanted))

    def for_report(self) -> dict[str, Any]:
        """The tables, without those costly parts that no report reads."""
        brief = {x: self._read(read) for x, read in _BRIEF.items()}
        return {**self, **brief, "messages": self.transcripts}

    def _read(self, read: Reader) -> Iterator[Row]:
        return chain.from_iterable(
            imported.as_given(read(each)) if each.is_imported else read(each)
            for each in self._sources
        )

    def files(self, *, redacted: bool = False) -> dict[str, dict[str, bytes]]:
        """For each room, its study file and scripts by path."""
        return {source.room.code: files(source, redacted=redacted) for source in self._sources}

    def languages(self) -> set[str]:
        return {source.study.language for source in self._sources}

    def redactor(self) -> Callable[[str, Mapping[str, object]], Row]:
        """Takes a table's name and one of its rows, and gives that row's texts, redacted."""
        codes = {source.code for source in self._sources}
        codes |= rooms_read_in(self._connection, codes)
        return review.Redactor(Redactions(self._connection, *codes), self._sources)

    def release_key(self) -> bytes:
        return self._connection.scalars(select(col(ReleaseKeyRow.secret))).one().encode()

    def sizes(self) -> dict[str, int]:
        """The rows of those tables that can be counted quickly."""
        return {x: sum(size(source, x) for source in self._sources) for x in COUNTED}


def dataset(connection: Connection, chosen: Sequence[RoomRow], *, streams: bool = False) -> Dataset:
    if connection.dialect.name == "sqlite":
        # Ids are random, so the joins leap about in indexes that the default 2 MB cannot hold.
        connection.exec_driver_sql(f"PRAGMA cache_size=-{_CACHE_KB}")
    return Dataset(connection, [ExportedRoom(connection, room, streams=streams) for room in chosen])
