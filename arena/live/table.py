"""One game in play: decide, store, evolve, tell."""

import threading
from collections.abc import Callable

from arena.game.cast import Cast
from arena.game.commands import Command, Tick
from arena.game.events import Said
from arena.game.rules import decide
from arena.game.state import Game, evolve_all
from arena.live.room_clock import RoomClock
from arena.live.services import Cancel, Services
from arena.store import changes


class Table:
    def __init__(self, game: Game, cast: Cast, clock: RoomClock, services: Services) -> None:
        self.game = game
        self.cast = cast
        self.clock = clock
        self.services = services
        self._watchers: list[Callable[[Game], None]] = []
        self._turn = threading.Lock()
        self._cancel_tick: Cancel = lambda: None

    def watch(self, watcher: Callable[[Game], None]) -> None:
        """It is called on opening and after each change, with the game as it was before."""
        self._watchers.append(watcher)

    def open(self) -> None:
        self._set_timer()
        self._tell(self.game)

    def submit(self, command: Command, trace: changes.Trace | None = None) -> None:
        """Returns once the command is stored. `trace` is a bot's reasons for its message."""
        with self._turn:
            before = self.game
            events = decide(before, command, self.clock.now(), self.services.rng)
            if events:
                self.services.lane.commit([changes.record(before.id, e, trace) for e in events])
                self.game = evolve_all(before, events)
                self._tell(before)
            if isinstance(command, Tick) or not all(isinstance(each, Said) for each in events):
                self._set_timer()

    def _tell(self, before: Game) -> None:
        for watcher in self._watchers:
            watcher(before)
        if self.game.closed:
            self._watchers = []

    def _set_timer(self) -> None:
        self._cancel_tick()
        if not self.game.closed:
            delay_ms = self.game.deadline_ms - self.clock.now()
            self._cancel_tick = self.services.later(delay_ms, lambda: self.submit(Tick()))
