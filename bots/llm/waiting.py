"""Time, and the queue for an endpoint. Under eventlet's patching, none of it blocks the server."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bots.errors import BotError


class Clock:
    """Tests replace it. It looks into `time` on each call, so that it sees eventlet's patch."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Gate:
    """Admits the requests to one endpoint in order of arrival, each under its own bot's cap."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: list[object] = []
        self._running = 0

    @contextmanager
    def place(self, cap: int, seconds: float) -> Iterator[None]:
        self._enter(cap, seconds)
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def _enter(self, cap: int, seconds: float) -> None:
        ticket = object()
        with self._changed:
            self._queue.append(ticket)
            try:
                if not self._changed.wait_for(
                    lambda: self._queue[0] is ticket and self._running < cap, seconds
                ):
                    raise BotError(
                        "Time ran out in the queue for the endpoint. "
                        "Raise 'concurrency' or 'timeout_seconds'."
                    )
                self._running += 1
            finally:
                self._queue.remove(ticket)
                self._changed.notify_all()


_gates: dict[str, Gate] = {}


def gate(url: str) -> Gate:
    return _gates.setdefault(url, Gate())
