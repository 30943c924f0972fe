"""One room's state in memory, and what each of its players is shown."""

import threading
from dataclasses import replace
from enum import StrEnum

from arena.game.cast import Outcome
from arena.game.standing import (
    Exit,
    Phase,
    Standing,
    has_completed,
    is_revealed,
    phase_of,
    wait_ends_ms,
)
from arena.game.throttle import Throttle
from arena.game.views import Situation
from arena.live.bot_bench import BotBench
from arena.live.feed import Feed
from arena.live.player import Player
from arena.live.room_clock import RoomClock
from arena.live.services import Services
from arena.live.table import Table
from arena.store.queries import StoredRoom
from arena.store.tables import PlayerRow
from arena.study.model import Study


class Mode(StrEnum):
    LIVE = "live"
    PRACTICE = "practice"


class Room:
    def __init__(self, stored: StoredRoom, services: Services, first_seq: int) -> None:
        self.code = stored.row.code
        self.mode = Mode(stored.row.mode)
        self.study = Study.model_validate(stored.row.settings)
        self.services = services
        self.clock = RoomClock(services, self.code, stored.latest_ms, self._has_deadlines)
        self.bots = BotBench(stored, self.study, services)
        self.round = max((game.row.round or 0 for game in stored.games), default=0)
        self.round_began_ms = max(
            (x.row.started_ms for x in stored.games if x.row.round), default=-1
        )
        self.players: dict[str, Player] = {}
        self.by_token_hash: dict[str, Player] = {}
        self.by_external_id: dict[str, Player] = {}
        self.names: set[str] = set()
        """Also holds the names of players who are not stored yet."""
        self.waiting: dict[str, Player] = {}
        self.tables: dict[str, Table] = {}
        """The games that are not closed."""
        self.matching_lock = threading.Lock()
        self.identity_lock = threading.Lock()
        self._first_seq = first_seq

    def add_player(self, row: PlayerRow) -> Player:
        feed, throttle = Feed(self._first_seq), Throttle(self.study.commands_per_second)
        player = Player(row.id, row.name, row.token_hash, row.external_id, feed, throttle)
        self.players[player.id] = self.by_token_hash[player.token_hash] = player
        self.names.add(player.name)
        if player.external_id is not None:
            self.by_external_id[player.external_id] = player
        return player

    def move(self, player: Player, standing: Standing) -> None:
        """Takes up a standing that is already stored."""
        player.standing = standing
        player.cancel_wait()
        if standing.game is None:
            player.table = None
        if standing.waiting_since_ms is None:
            self.waiting.pop(player.id, None)
        else:
            self.waiting[player.id] = player

    def show(self, player: Player) -> None:
        situation = Situation(
            standing=self._standing(player),
            game=player.table.game if player.table else None,
            seat=player.seat,
            revealed=self._revealed(player),
            wait_ends_ms=wait_ends_ms(player.standing, self.study),
        )
        player.feed.show(situation, self.clock.now())

    def phase(self, player: Player) -> Phase:
        revealed = any(each.game == player.standing.game for each in self._revealed(player))
        game = player.table.game if player.table else None
        return phase_of(self._standing(player), game, player.seat, revealed=revealed)

    def has_completed(self, player: Player) -> bool:
        return has_completed(self.study, len(player.outcomes))

    def _standing(self, player: Player) -> Standing:
        """With no answer ever to come, the last game leads straight out."""
        if self.study.reveal == "never" and self.has_completed(player):
            return replace(player.standing, exit=player.standing.exit or Exit.COMPLETED)
        return player.standing

    def _revealed(self, player: Player) -> tuple[Outcome, ...]:
        finished = self.has_completed(player) or player.standing.exit is not None
        return tuple(
            each
            for each in player.outcomes
            if is_revealed(
                self.study, by_host=each.game not in player.held, player_finished=finished
            )
        )

    def _has_deadlines(self) -> bool:
        return bool(self.tables or (self.waiting and self.study.matching == "queue"))
