"""Knows the wire beneath each Engine.IO connection, and writes straight to it when it can."""

from collections.abc import Iterable
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import socketio
from engineio.packet import MESSAGE

from arena.wire import WIRE, Wire


class Wires:
    """It wraps the app to see upgrades."""

    def __init__(self, app: WSGIApplication, server: socketio.Server) -> None:
        self._app, self._server = app, server
        self._upgrades: dict[str, tuple[Wire, ...]] = {}
        self._enqueue, server.eio.send = server.eio.send, self._send

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        query = parse_qs(environ.get("QUERY_STRING", "")) if WIRE in environ else {}
        sid = query.get("sid", [""])[0]
        if not sid:
            return self._app(environ, start)
        wire = environ[WIRE]
        self._upgrades[sid] = (*self._upgrades.get(sid, ()), wire)
        try:
            return self._app(environ, start)
        finally:
            if others := tuple(each for each in self._upgrades.pop(sid) if each is not wire):
                self._upgrades[sid] = others

    def of(self, sid: str) -> tuple[Wire, ...]:
        """More than one if the client has tried to upgrade again."""
        first = self._server.environ.get(sid, {}).get(WIRE)
        return (first,) if first else self._upgrades.get(sid, ())

    def _send(self, sid: str, text: str) -> None:
        """The queue and its green thread cost a sixth of a message. Nothing in it is overtaken."""
        socket, wires = self._server.eio.sockets.get(sid), self.of(sid)
        is_clear = socket and socket.upgraded and not (socket.closing or socket.queue.queue)
        if not (is_clear and len(wires) == 1 and wires[0].send_now(f"{MESSAGE}{text}")):
            self._enqueue(sid, text)
