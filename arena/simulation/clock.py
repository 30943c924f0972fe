"""A clock that jumps straight to whatever happens next."""

import heapq
from collections.abc import Callable
from itertools import count

from arena.live.services import Cancel


class VirtualClock:
    def __init__(self, start_ms: int = 0) -> None:
        self._now = start_ms
        self._due: list[tuple[int, int]] = []
        self._actions: dict[int, Callable[[], object]] = {}
        self._numbers = count()

    def now_ms(self) -> int:
        return self._now

    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Cancel:
        number = next(self._numbers)
        heapq.heappush(self._due, (self._now + max(0, delay_ms), number))
        self._actions[number] = action

        def cancel() -> None:
            self._actions.pop(number, None)

        return cancel

    def advance(self, ms: int) -> None:
        end = self._now + ms
        while self._due and self._due[0][0] <= end:
            self._step()
        self._now = end

    def run_out(self) -> None:
        """Until nothing is left to happen."""
        while self._due:
            self._step()

    def _step(self) -> None:
        at_ms, number = heapq.heappop(self._due)
        if action := self._actions.pop(number, None):
            self._now = at_ms
            action()
