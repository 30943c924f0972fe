"""Has the database's files rewritten after an erasure: at once, unless that would stall games."""

from arena.live.services import Clock, log
from arena.store.erasure.scrub import scrub
from arena.store.errors import StoreError, Unavailable
from arena.store.lane import Lane

PATIENCE_MS = 200
RETRY_MS = 5000
SLOW_MS = 1000
REST_PER_MS = 20


class Scrubber:
    def __init__(self, lane: Lane, clock: Clock) -> None:
        self._lane, self._clock = lane, clock
        self._resting = False

    def run(self) -> None:
        if self._resting:
            return
        began_ms = self._clock.now_ms()
        try:
            done = self._lane.alone(lambda db: scrub(db, PATIENCE_MS))
        except StoreError as error:
            if not isinstance(error, Unavailable):
                log.error("%s Trying again.", error)
            done = False
        took_ms = self._clock.now_ms() - began_ms
        # No game can store anything meanwhile, so a large file gathers several erasures first.
        if (took_ms > SLOW_MS or not done) and not self._resting:
            self._resting = True
            self._clock.call_later(max(RETRY_MS, REST_PER_MS * took_ms), self._wake)

    def _wake(self) -> None:
        self._resting = False
        self.run()
