"""A room in memory: it takes each player's commands to their game, and sends them their views."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from random import Random
from typing import Any, Protocol

from arena.game.cast import Cast, outcome
from arena.game.help import help_text
from arena.game.matching.lots import Candidate
from arena.game.names import PLAIN_NAMES, new_name
from arena.game.participant import Record, Status
from arena.game.rules import Judge, Report, Say, StepOut, alerts_of
from arena.game.state import Alerted, Ending, Event, Game, Judged
from arena.game.views import Situation, View, frame, situation_of, view
from arena.languages import Translatable
from arena.refusal import Refusal
from arena.rooms.clock import RoomClock
from arena.rooms.live_game import LiveGame
from arena.rooms.services import Cancel, Services, in_turns
from arena.rooms.targets import Tally
from arena.store import changes
from arena.store.erasure.visits import keeps_chats
from arena.store.games import StoredGame, seat_in, was_stored
from arena.store.rooms import StoredRoom
from arena.store.tables import MessageRow, VerdictRow
from arena.study.model import Study
from arena.throttle import Throttle
from arena.witnesses.bot_player import BOT_FAILED, BotPlayer
from arena.witnesses.room_bots import RoomBots

MOST_SOCKETS = 50
# Each restart numbers its frames from a higher start, so `seq` never goes back.
SEQ_PER_RESTART = 1_000_000


class Mode(StrEnum):
    LIVE = "live"
    PRACTICE = "practice"
    PILOT = "pilot"
    SIMULATED = "simulated"
    IMPORTED = "imported"


class Socket(Protocol):
    def send(self, frame: dict[str, Any]) -> None: ...

    def close(self) -> None: ...


class Feed:
    """The one place that sends views. All of a player's tabs get the same frames."""

    def __init__(self, first_seq: int) -> None:
        self._sockets: list[Socket] = []
        self.seq = first_seq
        self.dropped = False
        """Whether the last socket was lost, as opposed to closed by the server."""
        self._last: View | None = None

    @property
    def connected(self) -> bool:
        return bool(self._sockets)

    def attach(self, socket: Socket) -> None:
        self._sockets.append(socket)
        self._last, self.dropped = None, False
        if len(self._sockets) > MOST_SOCKETS:
            # The oldest is the likeliest to be a dead phone's.
            self._sockets.pop(0).close()

    def forget_sent(self) -> None:
        self._last = None

    def detach(self, socket: Socket) -> None:
        if socket in self._sockets:
            self._sockets.remove(socket)
            self.dropped = not self._sockets

    def close(self) -> None:
        sockets, self._sockets = self._sockets, []
        for socket in sockets:
            socket.close()

    def show(self, situation: Situation, now: int) -> None:
        if not self._sockets:
            return
        current = view(situation, self._last)
        if current == self._last:
            return
        self._last = current
        self.seq += 1
        payload = frame(current, self.seq, now)
        for socket in tuple(self._sockets):
            socket.send(payload)


@dataclass(eq=False, slots=True)
class Player:
    """Known by a token, so they may have any number of sockets, or none."""

    id: str
    name: str
    token_hash: str
    feed: Feed
    throttle: Throttle
    half: str | None = None
    record: Record = field(default_factory=Record)
    status: Status = field(default_factory=Status)
    live_game: LiveGame | None = None
    """The game that `status` names."""
    seat: int = 0
    lock: AbstractContextManager[object] = field(default_factory=threading.Lock)
    idle_sweeps: int = 0
    gameless_sweeps: int = 0
    _cancel_wait: Cancel = lambda: None

    @property
    def is_playing(self) -> bool:
        return self.live_game is not None and not self.live_game.game.is_over_for(self.seat)

    def sit_at(self, live: LiveGame) -> None:
        self.live_game, self.seat = live, [each.player for each in live.cast].index(self.id)

    def take_status(self, status: Status, cancel_wait: Cancel = lambda: None) -> None:
        self._cancel_wait()
        self.status, self._cancel_wait = status, cancel_wait
        if status.game is None:
            self.live_game = None

    def set_half(self, half: str) -> None:
        self.half = half

    def set_token_hash(self, token_hash: str) -> None:
        self.token_hash = token_hash
        self.feed.close()

    def count_sweep(self, *, busy: bool) -> None:
        self.idle_sweeps = 0 if busy else self.idle_sweeps + 1
        self.gameless_sweeps = 0 if self.is_playing else self.gameless_sweeps + 1

    def note_return(self) -> None:
        self.idle_sweeps = 0

    def note_outcome(self, live: LiveGame, seat: int, *, held: bool) -> None:
        """Again when the game closes, since a witness who stepped out has yet to be judged."""
        study = live.game.study
        is_vote = live.game.format.is_read and study.matching == "rounds"
        held = held and (is_vote or study.reveal in ("host", "end"))
        self.record.add_outcome(outcome(live.game, live.cast, seat, live.faults), seat, held=held)

    def as_candidate(self, last_round_ms: int) -> Candidate:
        """A game in play counts as played, and a chat that was only read does not."""
        outcomes = [each for each in self.record.outcomes.values() if not each.was_read]
        live = self.live_game
        if live and live.game.id not in self.record.outcomes:
            outcomes.append(outcome(live.game, live.cast, self.seat))
        partners = [each for past in outcomes for each in past.partners.values()]
        met = frozenset(each.player for each in partners if each.player)
        bots = tuple(each.name for each in partners if not each.player)
        roles = tuple(past.role for past in outcomes)
        sat_out = (self.status.waiting_since_ms or 0) <= last_round_ms
        return Candidate(self.id, roles, met, sat_out, self.half, bots_met=bots)


class Room:
    """Its methods change memory only. Callers store a change first, unless a method says so."""

    def __init__(self, stored: StoredRoom, services: Services) -> None:
        row, study = stored.row, Study.model_validate(stored.row.settings)
        self.code, self.mode, self.study_hash = row.code, Mode(row.mode), row.study_hash
        self.keeps_chats = keeps_chats(row)
        self.services = services
        self.clock = RoomClock(services, row, stored.latest_ms, self)
        self.bots = RoomBots(stored, study, services)
        self.tally = Tally(row.code, study, services)
        self.first_seq = row.restarts * SEQ_PER_RESTART
        self.locked, self.finished = row.locked, row.finished
        self.name, self.words_erased_at = row.name, row.words_erased_at
        self.answers_held = stored.answers_held

        rounds = [(x.row.round, x.row.started_ms) for x in stored.latest_games if x.row.round]
        self.round, self.round_began_ms = max(rounds, default=(0, -1))
        self.seed, self.draws = row.seed, row.draws
        self._match_is_due = False
        self._cancel_recheck: Cancel = lambda: None

        self.joined = stored.joined
        self._names = stored.first_names
        self.players: dict[str, Player] = {}
        """Those who are in memory. The others are read from the store when they come back."""
        self.by_token_hash: dict[str, Player] = {}
        self.waiting: dict[str, Player] = {}
        self.games: dict[str, LiveGame] = {}
        """Those that are not closed."""
        self.erasures_waiting: dict[str, set[str]] = {x: set() for x in stored.erasures_waiting}
        """For each player who is not yet wholly erased, the games known to be in the way."""
        self.matching_lock = threading.Lock()
        self.identity_locks = [threading.Lock() for _ in range(64)]
        """An external id always gets the same one, and different ids can still share a commit."""

    @property
    def study(self) -> Study:
        """As it is stored, with any bots that players wrote among its witnesses."""
        return self.bots.study

    @property
    def is_old_practice(self) -> bool:
        """From the first release. It would keep a new chat, so it takes no new player."""
        return self.mode is Mode.PRACTICE and self.keeps_chats

    @property
    def keeps_secret(self) -> bool:
        """On a stage, not even the host may know who the witness is until the answer is out."""
        return self.study.stage and bool(self.games or self.answers_held)

    def require_no_secret(self) -> None:
        if self.keeps_secret:
            raise Refusal(
                "no_reveal",
                Translatable("That would give the witness away. Show the answer first."),
            )

    @property
    def has_closed(self) -> bool:
        return self.study.has_closed(self.services.wall_clock())

    @property
    def ready_count(self) -> int:
        return sum(player.feed.connected for player in self.waiting.values())

    # Play

    def submit(
        self, player: Player, game_id: str, from_seat: Callable[[int], Say | Judge | Report]
    ) -> None:
        """Returns once the command is stored."""
        command, live = from_seat(player.seat), player.live_game
        if live and live.game.id == game_id and not player.status.exit:
            events = live.submit(command)
        else:
            events = self._submit_late(player, game_id, command)
        kinds = set(map(type, events))
        if Alerted in kinds and Judged not in kinds and not isinstance(command, Report):
            raise Refusal("withheld", help_text(self.study))

    def _submit_late(
        self, player: Player, game_id: str, command: Say | Judge | Report
    ) -> Sequence[Event]:
        """A phone that was offline, or lost an answer, may ask after the player has moved on."""
        store = self.services.store
        seat = store.read(lambda db: seat_in(db, game_id, player.id))
        if seat is None:
            raise _not_in_game()
        table = MessageRow if isinstance(command, Say) else VerdictRow
        if not isinstance(command, Report) and store.read(
            lambda db: was_stored(db, table, game_id, seat, command.id)
        ):
            return []
        alerts = alerts_of(self.study, replace(command, seat=seat), self.clock.now())
        if not alerts:
            raise _not_in_game()
        with player.lock:
            if player.record.erased:
                alerts = [replace(each, text="") for each in alerts]
            store.commit([changes.record(game_id, each) for each in alerts])
        if isinstance(command, Report) and (live := self.games.get(game_id)):
            live.submit(StepOut(seat, Ending.REPORTED))
        return alerts

    def signal(self, player: Player, game_id: str, pastes: int, hidden_tabs: int) -> None:
        """Stored without the game's knowledge, so the partner can see no effect of it."""
        if not (player.live_game and player.live_game.game.id == game_id):
            raise _not_in_game()
        counts = changes.raise_counts(game_id, player.seat, pastes=pastes, hidden_tabs=hidden_tabs)
        self.services.store.commit([counts])

    def situation(self, player: Player) -> Situation:
        game = player.live_game.game if player.live_game else None
        paused = self.clock.stands_still
        return situation_of(
            self.study, player.status, player.record, game, player.seat, paused=paused
        )

    def show(self, player: Player) -> None:
        if player.feed.connected:
            player.feed.show(self.situation(player), self.clock.now())

    def refresh(self) -> None:
        for hook in self.services.hooks.refresh_room:
            hook(self)

    def show_afresh(self, live: LiveGame) -> None:
        """With all its messages, since some that were sent before have changed."""
        for _, player in self._people(live):
            player.feed.forget_sent()
            self.show(player)

    def show_all(self) -> None:
        for player in in_turns(self.players.values()):
            self.show(player)

    # Games

    def restore_game(self, stored: StoredGame) -> LiveGame:
        is_away = partial(self._is_away, stored.cast)
        return LiveGame(stored, self.study, self.clock, self.services, is_away)

    def open_game(self, stored: StoredGame) -> None:
        """Runs a game that is new or half played."""
        live = self.games[stored.row.id] = self.restore_game(stored)
        for _, player in self._people(live):
            if player.status.game == live.game.id:
                player.sit_at(live)
        self.tally.expect(live.game, live.cast)
        self.clock.keep()
        live.watch(partial(self._on_change, live))
        if not live.source_game_id:
            self.bots.pace_learner.listen_to(live)
        self.seat_bots(live, stored)
        live.open()

    def seat_bots(self, live: LiveGame, stored: StoredGame) -> list[BotPlayer]:
        seats = [x for x in stored.seats if x.player_id is None and not live.source_game_id]
        on_failure = partial(self._note_failed_bot, live)
        seated = [BotPlayer(live, x, self.bots, stored.messages, on_failure) for x in seats]
        for bot in seated:
            live.watch(bot.look)
        return seated

    def stage(self) -> tuple[str, int | None]:
        """Whether it is `open`, in the `chat` or at the `verdict`, and the time left for that."""
        games = [live.game for live in self.games.values()]
        if not games:
            return "open", None
        chatting = [game for game in games if not game.chat_end]
        deadline = max(game.deadline_ms for game in chatting or games)
        return "chat" if chatting else "verdict", max(0, deadline - self.clock.now())

    def interrupt(self) -> list[str]:
        for live in self.games.values():
            live.interrupt()
        return list(self.games)

    def note_resume(self, stopped_ms: int) -> None:
        self.bots.timers.resume(self.games.values(), stopped_ms)

    def has_deadlines(self) -> bool:
        return bool(self.games or (self.waiting and self.study.matching == "queue"))

    def note_round(self, began_ms: int) -> None:
        self.round, self.round_began_ms = self.round + 1, began_ms
        self.finished = False

    def note_draws(self, position: int) -> None:
        self.draws = position

    def schedule_match(self, match: Callable[[], None]) -> None:
        """Once, however many people arrive before it runs."""
        if not self._match_is_due:
            self._match_is_due = True
            self.clock.call_at(self.clock.now(), match)

    def recheck_later(self, match: Callable[[], None], delay_ms: int) -> None:
        """In place of any earlier recheck."""
        self._cancel_recheck()
        self._cancel_recheck = self.clock.call_at(self.clock.now() + delay_ms, match)

    def note_matching(self) -> None:
        self._match_is_due = False

    def reveal(self, seats: Iterable[tuple[str, str]]) -> None:
        """Takes pairs of a game and a player."""
        for game_id, player_id in seats:
            if player := self.players.get(player_id):
                player.record.reveal(game_id)
        self.answers_held = any(each.record.held for each in self.players.values())
        self.show_all()

    # Players

    def set_locked(self, *, locked: bool) -> None:
        """Stores it. Only newcomers are turned away."""
        self.services.store.commit([changes.set_room(self.code, locked=locked)])
        self.locked = locked

    def set_finished(self, *, finished: bool) -> None:
        """Stores it. Newcomers are turned away until the host reopens it or starts a round."""
        self.services.store.commit([changes.set_room(self.code, finished=finished)])
        self.finished = finished

    def rename(self, name: str | None) -> None:
        """Stores it."""
        self.services.store.commit([changes.set_room(self.code, name=name)])
        self.name = name

    def take_place(self, rng: Random) -> str:
        """Returns the newcomer's name."""
        self.joined += 1
        name = new_name(self.joined, self._names, self.study.language, rng)
        if self.joined <= PLAIN_NAMES:
            self._names.add(name)
        return name

    def free_place(self, name: str) -> None:
        self.joined -= 1
        self._names.discard(name)

    def add(self, player: Player) -> None:
        self.players[player.id] = self.by_token_hash[player.token_hash] = player

    def drop(self, player: Player) -> None:
        del self.players[player.id], self.by_token_hash[player.token_hash]
        self.waiting.pop(player.id, None)

    def change_token(self, player: Player, token_hash: str) -> None:
        self.by_token_hash[token_hash] = self.by_token_hash.pop(player.token_hash)
        player.set_token_hash(token_hash)

    def move(self, player: Player, status: Status, cancel_wait: Cancel = lambda: None) -> None:
        player.take_status(status, cancel_wait)
        if status.waiting_since_ms is None:
            self.waiting.pop(player.id, None)
        else:
            self.waiting[player.id] = player

    def note_erasure(self, player_id: str, waits_for: set[str]) -> None:
        self.erasures_waiting.pop(player_id, None)
        if waits_for:
            self.erasures_waiting[player_id] = waits_for

    def _on_change(self, live: LiveGame, _before: Game) -> None:
        game = live.game
        for seat, player in self._people(live):
            if game.is_over_for(seat):
                player.note_outcome(live, seat, held=True)
                self.answers_held = self.answers_held or game.id in player.record.held
            self.show(player)
        if game.closed:
            del self.games[game.id]
            self.bots.memory.hear(game.id)
            self.tally.close(game.id)

    def _note_failed_bot(self, live: LiveGame, seat: int, began_in_chat: bool) -> None:
        """Stores it. A model's time-out may come after its game has been judged and counted."""
        with self.tally.recounting(live.game.id):
            live.note_fault(seat, BOT_FAILED, began_in_chat=began_in_chat)
        for place, player in self._people(live):
            if live.game.id in player.record.outcomes:
                player.note_outcome(live, place, held=False)

    def _is_away(self, cast: Cast, seat: int) -> bool:
        player_id = cast[seat].player
        player = self.players.get(player_id or "")
        return player_id is not None and not (player and player.feed.connected)

    def _people(self, live: LiveGame) -> Iterator[tuple[int, Player]]:
        for seat, occupant in enumerate(live.cast):
            if player := self.players.get(occupant.player or ""):
                yield seat, player


def _not_in_game() -> Refusal:
    return Refusal("not_in_game", "You are not playing in that game.")
