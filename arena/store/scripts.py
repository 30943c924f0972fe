"""The scripts that a room's players have submitted."""

from typing import Any

from sqlalchemy import Connection, Row, Select, delete
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from arena.store.changes import Change, add
from arena.store.tables import PlayerRow, ScriptRow

_IN_ORDER = (col(ScriptRow.submitted_at), col(ScriptRow.id))
_NOT_ERASED = col(ScriptRow.text) != ""


def named(connection: Connection, room: str) -> list[ScriptRow]:
    """Those that the host has ever entered."""
    query = select(ScriptRow).where(ScriptRow.room == room, col(ScriptRow.witness).is_not(None))
    with Session(connection) as session:
        return list(session.exec(query.order_by(*_IN_ORDER)))


def by_id(connection: Connection, room: str, script_id: str) -> ScriptRow | None:
    query = select(ScriptRow).where(ScriptRow.room == room, ScriptRow.id == script_id, _NOT_ERASED)
    with Session(connection) as session:
        return session.exec(query.where(_NOT_ERASED)).first()


def of_player(connection: Connection, room: str, player_id: str) -> list[ScriptRow]:
    query = select(ScriptRow).where(ScriptRow.room == room, ScriptRow.player_id == player_id)
    with Session(connection) as session:
        return list(session.exec(query.order_by(*_IN_ORDER)))


def listed(connection: Connection, room: str) -> list[Row[Any]]:
    """With their authors, and without their texts."""
    query: Select[*tuple[Any, ...]] = select_columns(
        col(ScriptRow.id),
        col(ScriptRow.player_id).label("player"),
        col(PlayerRow.name),
        col(ScriptRow.submitted_at),
        col(ScriptRow.witness),
        col(ScriptRow.entered),
    )
    query = query.join_from(ScriptRow, PlayerRow).where(col(ScriptRow.room) == room, _NOT_ERASED)
    return list(connection.execute(query.order_by(*_IN_ORDER)))


def submit(row: ScriptRow) -> list[Change]:
    """It replaces the player's earlier one, unless games may have been played with that."""
    earlier = delete(ScriptRow).where(
        col(ScriptRow.room) == row.room,
        col(ScriptRow.player_id) == row.player_id,
        col(ScriptRow.witness).is_(None),
    )
    return [Change(earlier), add(row)]
