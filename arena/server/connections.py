"""Limits on connections: the size of a batch, what waits to be sent, and time without a token."""

from collections import OrderedDict
from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import engineio
from engineio.payload import Payload
from werkzeug import Response
from werkzeug.wsgi import get_content_length

from arena.rooms.services import Cancel, Services, log
from arena.server.internals import Transport

LOOK_MS = 1000
MOST_BYTES = 1_000_000
PACKET_BYTES = 200
"""What a packet takes in memory beside its text."""

PATIENCE_MS = 45_000
MOST_WITHOUT_TOKEN = 10_000
MOST_IN_BATCH = 1000


def whole_batches(app: WSGIApplication, engine: engineio.Server) -> WSGIApplication:
    """Engine.IO would drop a polling client's batch of over 16 packets, and yet answer 200."""
    Payload.max_decode_packets = MOST_IN_BATCH

    def checked(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        length = get_content_length(environ) or 0
        is_batch = environ.get("PATH_INFO", "").startswith("/socket.io")
        if is_batch and 0 < length <= engine.max_http_buffer_size:
            body = environ["wsgi.input"].read(length)
            if body.count(b"\x1e") >= MOST_IN_BATCH:
                problem = f"A batch may have at most {MOST_IN_BATCH:,} packets. None was read."
                return Response(problem, 413)(environ, start)
            environ["wsgi.input"] = BytesIO(body)
        return app(environ, start)

    return checked


class Backlogs:
    """Drops a client that does not read, whose queue would grow without end. Checks each second."""

    def __init__(self, transport: Transport, services: Services) -> None:
        self._transport, self._services = transport, services
        self._behind: set[str] = set()
        services.later(LOOK_MS, self._look)

    def _look(self) -> None:
        self._services.later(LOOK_MS, self._look)
        behind = {
            engine_id
            for engine_id, sizes in self._transport.unsent()
            if sum(sizes) + PACKET_BYTES * len(sizes) > MOST_BYTES
        }
        # Twice in a row, since one burst may simply not have been written yet.
        stuck, self._behind = behind & self._behind, behind
        for engine_id in stuck:
            log.warning("Dropped a client that was not reading. It can connect again.")
            self._transport.close(engine_id, abort=True)


class TokenDeadlines:
    """Closes connections that show no token, which Socket.IO would keep for ever."""

    def __init__(self, transport: Transport, services: Services) -> None:
        self._transport, self._services = transport, services
        self._timers: OrderedDict[str, Cancel] = OrderedDict()
        transport.on_open(lambda engine_id, _environ: self.add(engine_id))
        transport.on_close(lambda engine_id, _reason: self.discard(engine_id))

    def add(self, engine_id: str) -> None:
        """`engine_id` is Engine.IO's id of a connection."""
        if engine_id not in self._timers:
            self._timers[engine_id] = self._services.later(
                PATIENCE_MS, lambda: self._hang_up(engine_id)
            )
        if len(self._timers) > MOST_WITHOUT_TOKEN:
            # The oldest goes, so that a flood cannot keep newcomers out.
            log.warning("Too many connections have shown no token. Closing the oldest.")
            self._hang_up(next(iter(self._timers)))

    def discard(self, engine_id: str) -> None:
        if cancel := self._timers.pop(engine_id, None):
            cancel()

    def _hang_up(self, engine_id: str) -> None:
        self.discard(engine_id)
        self._transport.close(engine_id)
