"""What the server and the export read about rooms and players."""

from typing import Any

from sqlalchemy import Connection, Row
from sqlmodel import Session, col, select

from arena.store.tables import (
    MessageRow,
    RoomRow,
    SeatRow,
    SettingRow,
    VerdictRow,
)


def settings(connection: Connection) -> dict[str, str]:
    with Session(connection) as session:
        return {row.name: row.value for row in session.exec(select(SettingRow))}


def rooms(connection: Connection) -> list[RoomRow]:
    with Session(connection) as session:
        return list(session.exec(select(RoomRow).order_by(col(RoomRow.created_at))))


def room_list(connection: Connection) -> list[Row[Any]]:
    """The code, mode, title and creation time of each room, newest first."""
    title = col(RoomRow.settings)["title"].as_string().label("title")
    query = select(RoomRow.code, RoomRow.mode, title, RoomRow.created_at)
    return list(connection.execute(query.order_by(col(RoomRow.created_at).desc())))


def room_codes(connection: Connection, mode: str | None = None) -> list[str]:
    query = select(RoomRow.code).where(*([RoomRow.mode == mode] if mode else []))
    return list(connection.scalars(query.order_by(col(RoomRow.created_at))))


def study_text(connection: Connection, code: str) -> str:
    return connection.scalars(select(RoomRow.study_text).where(RoomRow.code == code)).one()


def practice_rooms(connection: Connection) -> dict[str, str]:
    """The oldest one's code for each language."""
    query = select(RoomRow.code, RoomRow.settings).where(RoomRow.mode == "practice")
    rows = connection.execute(query.order_by(col(RoomRow.created_at).desc()))
    return {settings["language"]: code for code, settings in rows}


def was_stored(
    connection: Connection,
    table: type[MessageRow] | type[VerdictRow],
    player_id: str,
    game_id: str,
    command_id: str,
) -> bool:
    own_seat = select(SeatRow.seat).where(
        SeatRow.game_id == game_id, SeatRow.player_id == player_id
    )
    query = select(table.game_id).where(
        table.game_id == game_id, table.command_id == command_id, col(table.seat).in_(own_seat)
    )
    return connection.execute(query).first() is not None
