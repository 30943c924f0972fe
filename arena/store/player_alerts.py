"""Worrying words from the workshop and from forms, which the host is shown beside the games'."""

from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Label, Row, select
from sqlmodel import col

from arena.game.events import Concern
from arena.store import changes
from arena.store.tables import PlayerAlertRow, PlayerRow

MOST_PER_PLAYER = 10
"""Unseen ones, so that one player's flood buries nobody else's."""

_UNSEEN = ~col(PlayerAlertRow.seen)


def for_form(player_id: str, n: int, text: str, now: int) -> changes.Change:
    """`n` is the form's place among the player's."""
    alert_id = f"f_{player_id}_{n}"
    row = PlayerAlertRow(
        id=alert_id, player_id=player_id, kind=Concern.ANSWER, text=text, at_ms=now
    )
    return changes.add(row)


def add_withheld(connection: Connection, player_id: str, text: str, now: int) -> None:
    alert_id = f"w_{sha256(f'{player_id} {text}'.encode()).hexdigest()[:20]}"
    query = select(col(PlayerAlertRow.id), col(PlayerAlertRow.seen))
    earlier = connection.execute(query.where(col(PlayerAlertRow.player_id) == player_id)).all()
    if any(each.id == alert_id for each in earlier):
        change = changes.edit(PlayerAlertRow, alert_id, seen=False)
    elif sum(not each.seen for each in earlier) < MOST_PER_PLAYER:
        row = PlayerAlertRow(
            id=alert_id, player_id=player_id, kind=Concern.WITHHELD, text=text, at_ms=now
        )
        change = changes.add(row)
    else:
        return
    connection.execute(change.statement, change.values)


def unseen(connection: Connection, room: str) -> list[Row[Any]]:
    player: Label[str] = col(PlayerAlertRow.player_id).label("player")
    query = select(
        col(PlayerAlertRow.id),
        col(PlayerAlertRow.kind),
        col(PlayerAlertRow.text),
        player,
        col(PlayerRow.name),
    )
    query = query.join_from(PlayerAlertRow, PlayerRow).where(_UNSEEN, col(PlayerRow.room) == room)
    return list(connection.execute(query.order_by(col(PlayerAlertRow.at_ms))))
