"""What the server and the export read about rooms and players."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, func
from sqlmodel import Session, col, select

from arena.store.games import StoredGame, games_of
from arena.store.pace import latest_games
from arena.store.tables import (
    GameRow,
    MessageRow,
    PlayerRow,
    RoomFileRow,
    RoomRow,
    SeatRow,
    SettingRow,
    SpendingRow,
    VerdictRow,
)


@dataclass(frozen=True)
class StoredRoom:
    row: RoomRow
    files: dict[str, bytes]
    players: list[PlayerRow] = field(default_factory=list)
    games: list[StoredGame] = field(default_factory=list)
    tokens_spent: dict[str, int] = field(default_factory=dict)
    latest_games: list[StoredGame] = field(default_factory=list)
    """Those from which the pace is learned. Most other games come without their messages."""

    @property
    def latest_ms(self) -> int:
        """The last moment at which the room is known to have run."""
        waits = (player.waiting_since_ms or 0 for player in self.players)
        return max([self.row.clock_ms, *waits, *(game.latest_ms for game in self.games)])


def settings(connection: Connection) -> dict[str, str]:
    with Session(connection) as session:
        return {row.name: row.value for row in session.exec(select(SettingRow))}


def rooms(connection: Connection) -> list[RoomRow]:
    with Session(connection) as session:
        return list(session.exec(select(RoomRow).order_by(col(RoomRow.created_at))))


def rooms_with_open_games(connection: Connection) -> list[str]:
    query = select(GameRow.room).where(col(GameRow.closed_ms).is_(None)).distinct()
    return list(connection.scalars(query))


def players_of(connection: Connection, code: str) -> list[PlayerRow]:
    query = select(PlayerRow).where(PlayerRow.room == code).order_by(col(PlayerRow.joined_at))
    with Session(connection) as session:
        return list(session.exec(query))


def whole_room(connection: Connection, code: str) -> StoredRoom:
    with Session(connection) as session:
        row = session.get_one(RoomRow, code)
        file_rows = session.exec(select(RoomFileRow).where(RoomFileRow.room == code))
        files = {each.name: each.content for each in file_rows}
        spending = select(SpendingRow.witness, func.sum(SpendingRow.tokens))
        spending = spending.where(SpendingRow.room == code).group_by(SpendingRow.witness)
        spent = dict(session.exec(spending).all())
    players = players_of(connection, code)
    on_screen = {player.game_id for player in players if player.game_id}
    latest = latest_games(connection, code)
    games = list(games_of(connection, code, messages_of=on_screen | latest))
    return StoredRoom(row, files, players, games, spent, [x for x in games if x.row.id in latest])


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
