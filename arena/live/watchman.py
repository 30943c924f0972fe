"""Tries a write of its own, to learn whether the database can store when nobody else is writing."""

from contextlib import suppress

from arena.live.services import Clock
from arena.store.errors import StoreError
from arena.store.health import probes
from arena.store.lane import Lane

FRESH_MS = 1000


class Watchman:
    def __init__(self, lane: Lane, clock: Clock) -> None:
        self._lane, self._clock = lane, clock
        self._failures_seen = 0
        self._checked_at_ms: int | None = None

    def look(self) -> None:
        """Ends a problem only after a quiet spell, so that a nearly full disk is told of once."""
        health = self._lane.health
        if health.failing and health.failures == self._failures_seen and self._probe():
            health.recovered()
        self._failures_seen = health.failures

    def check(self) -> str | None:
        """Why nothing can be stored. Anybody may ask, so it writes at most once a second."""
        now, last = self._clock.now_ms(), self._checked_at_ms
        if not self._lane.problem and (last is None or now - last >= FRESH_MS):
            self._checked_at_ms = now
            self._probe()
        return self._lane.problem

    def _probe(self) -> bool:
        with suppress(StoreError):
            for change in probes():
                self._lane.commit([change])
            return True
        return False
