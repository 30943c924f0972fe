"""Worrying messages from the workshop, which the host is shown beside those from games."""

from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Label, Row, select
from sqlmodel import col

from arena.store import changes
from arena.store.tables import PlayerRow, WorkshopAlertRow

MOST_PER_PLAYER = 10
"""Unseen ones, so that one player's flood buries nobody else's."""

_UNSEEN = ~col(WorkshopAlertRow.seen)


def add(connection: Connection, player_id: str, text: str, now: int) -> None:
    alert_id = f"w_{sha256(f'{player_id} {text}'.encode()).hexdigest()[:20]}"
    query = select(col(WorkshopAlertRow.id), col(WorkshopAlertRow.seen))
    earlier = connection.execute(query.where(col(WorkshopAlertRow.player_id) == player_id)).all()
    if any(each.id == alert_id for each in earlier):
        change = changes.edit(WorkshopAlertRow, alert_id, seen=False)
    elif sum(not each.seen for each in earlier) < MOST_PER_PLAYER:
        row = WorkshopAlertRow(id=alert_id, player_id=player_id, text=text, at_ms=now)
        change = changes.add(row)
    else:
        return
    connection.execute(change.statement, change.values)


def unseen(connection: Connection, room: str) -> list[Row[Any]]:
    player: Label[str] = col(WorkshopAlertRow.player_id).label("player")
    query = select(
        col(WorkshopAlertRow.id), col(WorkshopAlertRow.text), player, col(PlayerRow.name)
    )
    query = query.join_from(WorkshopAlertRow, PlayerRow).where(_UNSEEN, col(PlayerRow.room) == room)
    return list(connection.execute(query.order_by(col(WorkshopAlertRow.at_ms))))
