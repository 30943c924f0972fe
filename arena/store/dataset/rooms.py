"""The table of rooms, and the files that each began with."""

from collections.abc import Iterator

from sqlalchemy import bindparam, func, select

from arena.store.dataset.source import GAME, MESSAGE, PLAYER, ROOM_FILE, Row, Source

_FILES = (
    select(ROOM_FILE.c.name, ROOM_FILE.c.content)
    .where(ROOM_FILE.c.room == bindparam("room"))
    .order_by(ROOM_FILE.c.name)
)
_GAMES = select(func.count()).select_from(GAME).where(GAME.c.room == bindparam("room"))
_SIZES = {
    "games": _GAMES,
    "messages": _GAMES.join(MESSAGE, MESSAGE.c.game_id == GAME.c.id),
    "players": select(func.count()).where(PLAYER.c.room == bindparam("room")),
}
COUNTED = tuple(_SIZES)


def rooms(source: Source) -> Iterator[Row]:
    room = source.room
    yield {
        "room": room.code,
        "mode": room.mode,
        "study_hash": room.study_hash or None,
        "settings": source.study.model_dump(mode="json"),
    }


def files(source: Source) -> dict[str, bytes]:
    scripts = {f"scripts/{name}": content for name, content in source.stream(_FILES)}
    return {"study.toml": source.room.study_text.encode(), **scripts}


def size(source: Source, table: str) -> int:
    return sum(count for (count,) in source.stream(_SIZES[table]))
