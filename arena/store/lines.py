"""People's messages, as lines that a room's bots may repeat."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, and_, select
from sqlalchemy.orm import aliased
from sqlmodel import col

from arena.store.tables import GameRow, LineRow, MessageRow, SeatRow


@dataclass(frozen=True, slots=True)
class StoredLine:
    game_id: str
    n: int
    seat: int
    text: str
    author: str
    previous: str | None
    """The message before it in its conversation."""

    @property
    def id(self) -> str:
        return f"{self.game_id}.{self.n}"


def remembered(connection: Connection, room: str) -> list[StoredLine]:
    position = col(LineRow.position)
    query = _lines(room).where(position.is_not(None)).order_by(position)
    return [StoredLine(*row) for row in connection.execute(query)]


def undecided(connection: Connection, room: str, game_id: str | None = None) -> list[StoredLine]:
    query = _lines(room).where(col(LineRow.game_id).is_(None), ~col(MessageRow.erased))
    if game_id is not None:
        query = query.where(col(GameRow.id) == game_id)
    query = query.order_by(col(GameRow.closed_ms), col(GameRow.id), col(MessageRow.n))
    return [StoredLine(*row) for row in connection.execute(query)]


def _lines(room: str) -> Select[*tuple[Any, ...]]:
    """Only from closed games: a line from a running one could come back to its own author."""
    game_id, n = col(MessageRow.game_id), col(MessageRow.n)
    earlier = aliased(MessageRow)
    previous = (
        select(col(earlier.shown_text))
        .where(col(earlier.game_id) == game_id, col(earlier.n) < n)
        .where(col(earlier.conversation) == col(MessageRow.conversation))
        .order_by(col(earlier.n).desc())
        .limit(1)
        .scalar_subquery()
    )
    seat, author = col(MessageRow.seat), col(SeatRow.player_id)
    query = select(game_id, n, seat, col(MessageRow.shown_text), author, previous)
    return (
        query.join(GameRow, col(GameRow.id) == game_id)
        .join(SeatRow, and_(col(SeatRow.game_id) == game_id, col(SeatRow.seat) == seat))
        .outerjoin(LineRow, and_(col(LineRow.game_id) == game_id, col(LineRow.n) == n))
        .where(col(GameRow.room) == room, col(GameRow.closed_ms).is_not(None), author.is_not(None))
    )
