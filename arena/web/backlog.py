"""Drops a client that does not read. Engine.IO would queue its answers without end."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import socketio

from arena.live.services import Services, log
from arena.runtime import HANG_UP

LOOK_MS = 1000
MOST_BYTES = 1_000_000
PACKET_BYTES = 200
"""What a packet takes in memory beside its text."""


class Backlogs:
    """Looks once a second, which costs a message nothing. It wraps the app to see upgrades."""

    def __init__(self, app: WSGIApplication, server: socketio.Server, services: Services) -> None:
        self._app, self._server, self._services = app, server, services
        self._upgraded: dict[str, Callable[[], None]] = {}
        self._behind: set[str] = set()
        services.later(LOOK_MS, self._look)

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        query = parse_qs(environ.get("QUERY_STRING", "")) if HANG_UP in environ else {}
        sid = query.get("sid", [""])[0]
        if not sid or sid in self._upgraded:
            return self._app(environ, start)
        self._upgraded[sid] = environ[HANG_UP]
        try:
            return self._app(environ, start)
        finally:
            del self._upgraded[sid]

    def _look(self) -> None:
        self._services.later(LOOK_MS, self._look)
        sockets = self._server.eio.sockets
        behind = {sid for sid, each in sockets.items() if each.queue.qsize() and _is_over(each)}
        # Twice in a row, since one burst may simply not have been written yet.
        stuck, self._behind = behind & self._behind, behind
        for sid in stuck:
            self._drop(sid)

    def _drop(self, sid: str) -> None:
        log.warning("Dropped a client that was not reading. It can connect again.")
        hang_up = self._upgraded.get(sid) or self._server.environ.get(sid, {}).get(HANG_UP)
        if socket := self._server.eio.sockets.pop(sid, None):
            socket.close(wait=False, abort=True)
        if hang_up:
            hang_up()


def _is_over(socket: Any) -> bool:
    sizes = (PACKET_BYTES + len(packet.data or "") for packet in socket.queue.queue if packet)
    return sum(sizes) > MOST_BYTES
