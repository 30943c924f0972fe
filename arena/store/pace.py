"""The stored games from which a room's pace is learned."""

from collections.abc import Iterable

from sqlalchemy import Connection
from sqlmodel import col, select

from arena.game.pacing.runs import Run, runs_of
from arena.store.games import StoredGame, games_of
from arena.store.tables import GameRow
from arena.study.model import Study

REMEMBERED_GAMES = 400


def latest_games(connection: Connection, room: str) -> list[StoredGame]:
    ids = select(GameRow.id).where(GameRow.room == room).order_by(col(GameRow.started_ms).desc())
    return list(games_of(connection, None, col(GameRow.id).in_(ids.limit(REMEMBERED_GAMES))))


def ended_runs(games: Iterable[StoredGame], study: Study) -> list[list[Run]]:
    """For each game whose chat has ended. An interrupted one's gaps include reconnecting."""
    return [
        runs_of(stored.restore(study), stored.cast, stored.latest_ms)
        for stored in games
        if stored.row.ending
        and not (stored.row.interrupted or any(each.erased for each in stored.messages))
    ]
