"""What the host has yet to look at, each with its chat."""

from dataclasses import dataclass

from sqlalchemy import Connection, func
from sqlmodel import Session, col, select

from arena.store.games import StoredGame, games_of
from arena.store.tables import AlertRow, GameRow, PlayerRow

MOST_ALERTS = 100


@dataclass(frozen=True, slots=True)
class StoredAlert:
    row: AlertRow
    game: StoredGame
    names: list[str]
    """By seat: a player's name, or a bot's."""


def unseen_alerts(
    connection: Connection, room: str, alert_id: str | None = None
) -> list[StoredAlert]:
    query = select(AlertRow).join(GameRow).where(~col(AlertRow.seen), GameRow.room == room)
    query = query.where(AlertRow.id == alert_id) if alert_id else query
    earliest = col(AlertRow.at_ms)
    with Session(connection) as session:
        # Everyone's first is chosen before anyone's second, so that a flood buries nobody's.
        author = (col(AlertRow.game_id), col(AlertRow.seat))
        place = func.row_number().over(partition_by=author, order_by=earliest)
        chosen = session.exec(query.order_by(place, earliest).limit(MOST_ALERTS))
        rows = sorted(chosen, key=lambda row: row.at_ms)
        if not rows:
            return []
        wanted = col(GameRow.id).in_({row.game_id for row in rows})
        games = {game.row.id: game for game in games_of(connection, None, wanted)}
        people = {seat.player_id for game in games.values() for seat in game.seats}
        found = select(PlayerRow.id, PlayerRow.name).where(col(PlayerRow.id).in_(people))
        names: dict[str | None, str] = dict(session.exec(found).all())
    return [
        StoredAlert(row, game, [names.get(seat.player_id, seat.name) for seat in game.seats])
        for row in rows
        if (game := games[row.game_id])
    ]
