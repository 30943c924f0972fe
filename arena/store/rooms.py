"""Reads what it takes to run a room. It does not grow with the room's past."""

from dataclasses import dataclass

from sqlalchemy import Connection, func
from sqlmodel import Session, col, select

from arena.game.names import PLAIN_NAMES
from arena.store import scripts
from arena.store.games import StoredGame, games_of
from arena.store.pace import latest_games
from arena.store.players import StoredPlayer, held_seats, whole_players
from arena.store.tables import GameRow, PlayerRow, RoomFileRow, RoomRow, ScriptRow, SpendingRow


@dataclass(frozen=True)
class StoredRoom:
    row: RoomRow
    files: dict[str, bytes]
    scripts: list[ScriptRow]
    """Those from the workshop that have a name as a witness."""
    tokens_spent: dict[str, int]
    joined: int
    first_names: set[str]
    answers_held: bool
    active_players: list[StoredPlayer]
    """Those who are waiting, or in a game that is open."""
    open_games: list[StoredGame]
    latest_games: list[StoredGame]

    @property
    def latest_ms(self) -> int:
        """The last moment at which the room is known to have run."""
        waits = (player.row.waiting_since_ms or 0 for player in self.active_players)
        games = (game.latest_ms for game in (*self.open_games, *self.latest_games))
        return max([self.row.clock_ms, *waits, *games])


def read_room(connection: Connection, code: str) -> StoredRoom:
    here = col(PlayerRow.room) == code
    names = select(PlayerRow.name).where(here).order_by(col(PlayerRow.joined_at))
    spending = select(SpendingRow.witness, func.sum(SpendingRow.tokens))
    spending = spending.where(SpendingRow.room == code).group_by(SpendingRow.witness)
    still_open = select(GameRow.id).where(col(GameRow.closed_ms).is_(None))
    open_games = list(games_of(connection, code, col(GameRow.id).in_(still_open)))
    playing = col(PlayerRow.game_id).in_(still_open)
    waiting = col(PlayerRow.waiting_since_ms).is_not(None)
    with Session(connection) as session:
        row = session.get_one(RoomRow, code)
        files = session.exec(select(RoomFileRow).where(RoomFileRow.room == code))
        holds = row.settings["reveal"] in ("host", "end")
        return StoredRoom(
            row=row,
            files={each.name: each.content for each in files},
            scripts=scripts.named(connection, code),
            tokens_spent=dict(session.exec(spending).all()),
            joined=session.exec(select(func.count()).where(here)).one(),
            first_names=set(session.exec(names.limit(2 * PLAIN_NAMES))),
            answers_held=holds and bool(held_seats(connection, code, limit=1)),
            active_players=whole_players(connection, code, playing | waiting),
            open_games=open_games,
            latest_games=latest_games(connection, code),
        )
