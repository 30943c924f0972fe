"""Closes connections that show no token. Socket.IO would keep them for as long as they liked."""

from collections import OrderedDict
from typing import Any

import engineio

from arena.live.services import Cancel, Services, log

PATIENCE_MS = 45_000
MOST_STRANGERS = 10_000


class Strangers:
    def __init__(self, engine: engineio.Server, services: Services) -> None:
        self._engine, self._services = engine, services
        self._timers: OrderedDict[str, Cancel] = OrderedDict()
        self._opened, self._closed = engine.handlers["connect"], engine.handlers["disconnect"]
        engine.on("connect", self._on_open)
        engine.on("disconnect", self._on_close)

    def add(self, line: str) -> None:
        """`line` is Engine.IO's id of a connection."""
        if line not in self._timers:
            self._timers[line] = self._services.later(PATIENCE_MS, lambda: self._hang_up(line))
        if len(self._timers) > MOST_STRANGERS:
            # The oldest goes, so that a flood cannot keep newcomers out.
            log.warning("Too many connections have shown no token. Closing the oldest.")
            self._hang_up(next(iter(self._timers)))

    def discard(self, line: str) -> None:
        if cancel := self._timers.pop(line, None):
            cancel()

    def _on_open(self, line: str, environ: dict[str, Any]) -> Any:
        self.add(line)
        return self._opened(line, environ)

    def _on_close(self, line: str, reason: str) -> None:
        self._closed(line, reason)
        self.discard(line)

    def _hang_up(self, line: str) -> None:
        self.discard(line)
        if socket := self._engine.sockets.pop(line, None):
            # The library's own `disconnect` would wait for ever on a client that does not read.
            socket.close(wait=False)
