"""One game in play: decide, store, evolve, tell."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from arena.game.participant import Exit
from arena.game.rules import Command, Say, Tick, decide
from arena.game.state import Event, Game, Said, evolve_all
from arena.refusal import Refusal
from arena.rooms.clock import RoomClock
from arena.rooms.services import Cancel, Services, in_turns
from arena.store import changes
from arena.store.games import StoredGame
from arena.store.tables import SeatRow
from arena.study.model import Study

_PAUSED = "The host has paused the game, so the message was not sent."


@dataclass(slots=True)
class _Step:
    events: list[Event]
    game: Game
    faults: Mapping[int, str | None]
    writes: list[changes.Change]


class LiveGame:
    def __init__(
        self,
        stored: StoredGame,
        study: Study,
        clock: RoomClock,
        services: Services,
        is_away: Callable[[int], bool],
    ) -> None:
        self.game = stored.restore(study)
        self.cast = stored.cast
        self.source_game_id = stored.row.source_game_id
        self.faults = stored.faults
        """By seat: a person who left, or a bot that failed. The game itself must not know."""
        self.clock = clock
        self.services = services
        self.interrupted = stored.row.interrupted
        self.erasures = 0
        """Counts erasures, so that a reply which a bot began before one is dropped."""
        self._is_away = is_away
        self._watchers: list[Callable[[Game], None]] = []
        self._lock = threading.Lock()
        self._cancel_tick: Cancel = lambda: None

    def watch(self, watcher: Callable[[Game], None]) -> None:
        """It is called on opening and after each change, with the game as it was before."""
        self._watchers.append(watcher)

    def open(self) -> None:
        self._set_timer()
        self._tell(self.game)

    def interrupt(self) -> None:
        self.interrupted = True

    def replace_after_erasure(self, game: Game) -> None:
        self.game = game
        self.erasures += 1

    def replace_messages(self, messages: Iterable[Said]) -> bool:
        """In a game whose chat is another's. Returns whether they differ."""
        with self._lock:
            before = self.game
            emptied = before._replace(transcripts=((),) * len(before.transcripts))
            self.game = evolve_all(emptied, messages)
            return self.game.transcripts != before.transcripts

    def submit(
        self, command: Command, trace: changes.Trace | None = None, erasures: int | None = None
    ) -> Sequence[Event]:
        """Returns once the command is stored. `trace` is a bot's reasons for its message."""
        self.clock.end_outage()
        with self._lock:
            if erasures not in (None, self.erasures):
                return []
            step = self._decide(command, trace)
            if step.events:
                self.services.store.commit(step.writes)
                self._take(step)
            return step.events

    @staticmethod
    @contextmanager
    def holding(games: Sequence["LiveGame"]) -> Iterator[None]:
        """No command runs meanwhile. The caller holds the room's matching lock."""
        with ExitStack() as locks:
            for live in games:
                locks.enter_context(live._lock)
            yield

    @staticmethod
    def submit_to_all(games: Sequence["LiveGame"], command: Command) -> None:
        """In one transaction. The caller holds the room's matching lock."""
        if games:
            games[0].clock.end_outage()
        with LiveGame.holding(games):
            steps = [live._decide(command) for live in in_turns(games)]
            if writes := [write for step in steps for write in step.writes]:
                games[0].services.store.commit(writes)
            for live, step in in_turns(zip(games, steps, strict=True)):
                live._take(step)

    def note_fault(self, seat: int, fault: str, *, began_in_chat: bool = False) -> None:
        """A fault that begins after the chat costs the judge nothing, so it is not noted."""
        with self._lock:
            if began_in_chat or not self.game.chat_end:
                self.services.store.commit(self._fault_writes({seat: fault}))
                self.faults[seat] = fault

    def _decide(self, command: Command, trace: changes.Trace | None = None) -> _Step:
        before = self.game
        events = decide(before, command, self.clock.now(), self.services.rng)
        game = evolve_all(before, events)
        faults: dict[int, str | None] = dict.fromkeys(self._gone(before, game), Exit.LEFT.value)
        if isinstance(command, Say) and game.transcripts is not before.transcripts:
            if self.clock.paused:
                raise Refusal("paused", _PAUSED)
            if self.faults.get(command.seat) == Exit.LEFT:
                faults[command.seat] = None  # they were let back, and have spoken again
        writes = [changes.record(game.id, event, trace) for event in events]
        return _Step(events, game, faults, writes + self._fault_writes(faults))

    def _gone(self, before: Game, game: Game) -> Iterable[int]:
        """Closing the page with a message unanswered is leaving too."""
        if before.chat_end or not (game.chat_end or game.stepped_out):
            return ()
        return [
            seat
            for seat in game.format.judged - self.faults.keys()
            if seat in game.stepped_out
            or (game.chat_end and game.owes_message(seat) and self._is_away(seat))
        ]

    def _fault_writes(self, faults: Mapping[int, str | None]) -> list[changes.Change]:
        return [changes.edit(SeatRow, self.game.id, seat, fault=x) for seat, x in faults.items()]

    def _take(self, step: _Step) -> None:
        before, self.game = self.game, step.game
        if step.faults:
            self.faults = {seat: x for seat, x in {**self.faults, **step.faults}.items() if x}
        if self.game.closed or self.game.deadline_ms != before.deadline_ms:
            self._set_timer()
        self._tell(before)

    def _tell(self, before: Game) -> None:
        for watcher in self._watchers:
            watcher(before)
        if self.game.closed:
            self._watchers = []

    def _set_timer(self) -> None:
        self._cancel_tick()
        if not self.game.closed:
            self._cancel_tick = self.clock.call_at(
                self.game.deadline_ms, lambda: self.submit(Tick())
            )
