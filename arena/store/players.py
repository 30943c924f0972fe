"""Reads players, each with all that their view depends on."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row
from sqlmodel import Session, col, select

from arena.game.forms import Answer, FormId
from arena.store.games import StoredGame, games_of
from arena.store.tables import AnswerRow, GameRow, PlayerRow, SeatRow


@dataclass(frozen=True, slots=True)
class StoredPlayer:
    row: PlayerRow
    games: list[StoredGame]
    answers: list[Answer]


def whole_players(
    connection: Connection, room: str, where: ColumnElement[bool]
) -> list[StoredPlayer]:
    chosen = (col(PlayerRow.room) == room, where)
    ids = select(PlayerRow.id).where(*chosen)
    answers, games = defaultdict(list), defaultdict(list)
    with Session(connection) as session:
        rows = list(
            session.exec(select(PlayerRow).where(*chosen).order_by(col(PlayerRow.joined_at)))
        )
        if not rows:
            return []
        query = select(AnswerRow).where(col(AnswerRow.player_id).in_(ids))
        for each in session.exec(query.order_by(col(AnswerRow.n))):
            answer = Answer(
                each.command_id, FormId(each.form), each.game_id, each.answers, each.passed
            )
            answers[each.player_id].append(answer)
    played = col(GameRow.id).in_(select(SeatRow.game_id).where(col(SeatRow.player_id).in_(ids)))
    on_screen = {row.game_id for row in rows if row.game_id}
    for game in games_of(connection, None, played, messages_of=on_screen):
        for seat in game.seats:
            games[seat.player_id].append(game)
    return [StoredPlayer(row, games[row.id], answers[row.id]) for row in rows]


def latest_players(connection: Connection, room: str, limit: int) -> list[Row[Any]]:
    """Enough for a list of names, earliest first."""
    columns = ("id", "name", "game_id", "waiting_since_ms", "exit")
    query = select(*(getattr(PlayerRow, name) for name in columns)).where(PlayerRow.room == room)
    query = query.order_by(col(PlayerRow.joined_at).desc()).limit(limit)
    return list(connection.execute(query))[::-1]


def held_seats(
    connection: Connection, room: str, limit: int | None = None
) -> list[tuple[str, int, str]]:
    """The game, seat and player of each answer that the host could reveal."""
    query = (
        select(SeatRow.game_id, SeatRow.seat, SeatRow.player_id)
        .join(GameRow, col(GameRow.id) == SeatRow.game_id)
        .where(GameRow.room == room, col(GameRow.closed_ms).is_not(None))
        .where(col(SeatRow.player_id).is_not(None), ~col(SeatRow.revealed_by_host))
    )
    return [(game, seat, player) for game, seat, player in connection.execute(query.limit(limit))]
