"""Keeps the workshop from stalling the games, which share its one event loop."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arena.game.commands import Refusal

REST_PER_WORK = 3
"""So the workshop has at most a quarter of the server's time."""
LONGEST_REST_SECONDS = 0.5
MAX_WAITING = 100


class Turnstile:
    """One job at a time, in the order of arrival, and one place in the line for each caller."""

    def __init__(
        self,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] | None = None,
    ) -> None:
        self._now = now
        self._sleep = sleep or time.sleep
        self._lock = threading.Lock()
        self._waiting: set[str] = set()
        self._free_at = now()

    @contextmanager
    def turn(self, caller: str) -> Iterator[None]:
        """Nothing inside may wait for the store or the network: that would count as work."""
        if caller in self._waiting or len(self._waiting) >= MAX_WAITING:
            raise Refusal("too_fast", "The workshop is busy. Try again in a moment.")
        self._waiting.add(caller)
        try:
            with self._lock:
                self._sleep(max(0, self._free_at - self._now()))
                began = self._now()
                try:
                    yield
                finally:
                    rest = min(REST_PER_WORK * (self._now() - began), LONGEST_REST_SECONDS)
                    self._free_at = self._now() + rest
        finally:
            self._waiting.discard(caller)
