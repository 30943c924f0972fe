"""What the console and the projector read about a room's games."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select
from sqlmodel import col

from arena.store.tables import (
    AlertRow,
    AnswerRow,
    GameRow,
    MessageRow,
    PlayerRow,
    SeatRow,
    VerdictRow,
)


def turnout(connection: Connection, room: str, round_number: int) -> tuple[int, int]:
    """How many people played in a round, and how many of them have voted or rated."""
    games = select(col(GameRow.id)).filter_by(room=room, round=round_number)
    people = select(func.count(col(SeatRow.player_id))).where(col(SeatRow.game_id).in_(games))
    votes = select(func.count()).where(col(VerdictRow.game_id).in_(games))
    ratings = select(func.count()).where(
        col(AnswerRow.game_id).in_(games), col(AnswerRow.form) == "before"
    )
    played, voted, rated = (connection.scalar(each) or 0 for each in (people, votes, ratings))
    return played, voted + rated


def unseen_alert_count(connection: Connection, room: str) -> int:
    query = select(func.count()).select_from(AlertRow).join(GameRow)
    return connection.scalar(query.where(~col(AlertRow.seen), col(GameRow.room) == room)) or 0


def revision(connection: Connection, room: str) -> tuple[tuple[int, ...], int]:
    """Counts that change whenever the room's results do: one set for games, and one for forms."""
    games = select(col(GameRow.id)).filter_by(room=room)
    players = select(col(PlayerRow.id)).filter_by(room=room)
    counts = (
        select(func.count()).where(col(GameRow.room) == room),
        select(func.count(col(GameRow.ending))).where(col(GameRow.room) == room),
        select(func.count(col(GameRow.closed_ms))).where(col(GameRow.room) == room),
        select(func.count()).where(col(VerdictRow.game_id).in_(games)),
        select(func.count()).where(col(PlayerRow.room) == room, col(PlayerRow.erased)),
        select(func.count()).where(col(AnswerRow.player_id).in_(players)),
    )
    *of_games, of_forms = connection.execute(select(*(x.scalar_subquery() for x in counts))).one()
    return tuple(of_games), of_forms


def calm_games(
    connection: Connection, room: str, limit: int, among: Collection[str] | None = None
) -> list[str]:
    """The latest closed games that raised no alert, and in which no message has been erased."""
    game_id = col(GameRow.id)
    alerted = select(col(AlertRow.id)).where(col(AlertRow.game_id) == game_id)
    erased = select(col(MessageRow.n)).where(
        col(MessageRow.game_id) == game_id, col(MessageRow.erased)
    )
    query = select(game_id).filter_by(room=room).where(col(GameRow.closed_ms).is_not(None))
    query = query.where(~alerted.exists(), ~erased.exists())
    if among is not None:
        query = query.where(game_id.in_(among))
    return list(connection.scalars(query.order_by(col(GameRow.started_ms).desc()).limit(limit)))


def latest_names(connection: Connection, room: str, limit: int) -> list[str]:
    """Earliest first, whether or not their players are still here."""
    query = select(col(PlayerRow.name)).filter_by(room=room, erased=False)
    query = query.order_by(col(PlayerRow.joined_at).desc(), col(PlayerRow.id)).limit(limit)
    return list(connection.scalars(query))[::-1]
