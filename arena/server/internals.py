"""All that builds on the insides of eventlet and Engine.IO, whose versions are pinned for it.

Most of it is a quicker way for a chat's frames. The runtime imports this before it patches the
standard library, so the libraries come as arguments.
"""

import socket
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from arena import platforms
from arena.server.frames import SMALL_BYTES, read_small_frame, text_frame, unmask

RAW_SOCKET = "arena.raw_socket"
"""The key of the `RawSocket` in a WebSocket's `environ`."""
MESSAGE = "4"
"""Begins each of Engine.IO's packets that holds one of Socket.IO's."""
_EVENT = f"{MESSAGE}2"


@dataclass(slots=True)
class RawSocket:
    connection: socket.socket
    send_now: Callable[[Sequence[bytes]], bool] = lambda _packets: False
    """Sends them in one write, if that needs no waiting. Otherwise it sends none."""
    take: Callable[[str], bool] = lambda _packet: False
    """Is offered each small packet before Engine.IO, and says whether it has dealt with it."""

    def hang_up(self) -> None:
        """Closes the connection, even if something is still unsent."""
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)


class Transport:
    """Engine.IO's connections, by their ids. It wraps the app to learn of upgrades."""

    def __init__(self, app: WSGIApplication, server: Any) -> None:
        self._app, self._engine, self._environs = app, server.eio, server.environ
        self._upgrades: dict[str, tuple[RawSocket, ...]] = {}
        self._take: Callable[[str, str], bool] = lambda _engine_id, _packet: False
        self._enqueue = self._engine.send
        self._engine.send = lambda engine_id, text: self.send(engine_id, (MESSAGE + text).encode())
        self.on_open(lambda engine_id, environ: self._offer(engine_id, environ.get(RAW_SOCKET)))

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        query = parse_qs(environ.get("QUERY_STRING", "")) if RAW_SOCKET in environ else {}
        engine_id = query.get("sid", [""])[0]
        if not engine_id:
            return self._app(environ, start)
        raw = environ[RAW_SOCKET]
        self._offer(engine_id, raw)
        self._upgrades[engine_id] = (*self._upgrades.get(engine_id, ()), raw)
        try:
            return self._app(environ, start)
        finally:
            if others := tuple(each for each in self._upgrades.pop(engine_id) if each is not raw):
                self._upgrades[engine_id] = others

    def on_packet(self, take: Callable[[str, str], bool]) -> None:
        """See `RawSocket.take`."""
        self._take = take

    def on_open(self, listener: Callable[[str, WSGIEnvironment], None]) -> None:
        self._listen("connect", listener)

    def on_close(self, listener: Callable[[str, str], None]) -> None:
        self._listen("disconnect", listener)

    def send(self, engine_id: str, *packets: bytes) -> None:
        """Skips Engine.IO's queue when that is empty, which saves a sixth of a message's cost."""
        line, raws = self._engine.sockets.get(engine_id), self._raw_sockets(engine_id)
        is_clear = line and line.upgraded and not (line.closing or line.queue.queue)
        if not (is_clear and len(raws) == 1 and raws[0].send_now(packets)):
            for packet in packets:
                self._enqueue(engine_id, packet.decode().removeprefix(MESSAGE))

    def unsent(self) -> Iterator[tuple[str, list[int]]]:
        """The connections that have packets waiting, with their sizes."""
        for engine_id, line in self._engine.sockets.items():
            if line.queue.queue:
                yield engine_id, [len(each.data or "") for each in line.queue.queue if each]

    def close(self, engine_id: str, *, abort: bool = False) -> None:
        """The library's own `disconnect` would wait for ever on a client that does not read."""
        raws = self._raw_sockets(engine_id) if abort else ()
        if line := self._engine.sockets.pop(engine_id, None):
            line.close(wait=False, abort=abort)
        for raw in raws:
            raw.hang_up()

    def _listen(self, event: str, listener: Callable[[str, Any], None]) -> None:
        """Engine.IO allows one handler for each event, and Socket.IO has already set its own."""
        earlier = self._engine.handlers[event]

        def both(engine_id: str, detail: Any) -> None:
            earlier(engine_id, detail)
            listener(engine_id, detail)

        self._engine.on(event, both)

    def _offer(self, engine_id: str, raw: RawSocket | None) -> None:
        if raw:
            raw.take = partial(self._take, engine_id)

    def _raw_sockets(self, engine_id: str) -> tuple[RawSocket, ...]:
        """More than one if the client has tried to upgrade again."""
        first = self._environs.get(engine_id, {}).get(RAW_SOCKET)
        return (first,) if first else self._upgrades.get(engine_id, ())


class FastFrames:
    """A mixin for eventlet's WebSocket class."""

    socket: Any
    environ: dict[str, Any]
    websocket_closed: bool
    _sendlock: Any
    hub: Any
    spawn: Callable[..., object]
    wait_for_turn: Callable[[], None]
    _listener: Any = None
    _timer: Any = None
    _waiting_since: float | None = None

    _apply_mask = staticmethod(unmask)  # eventlet's own goes byte by byte

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._raw: RawSocket = self.environ[RAW_SOCKET]
        self._raw.send_now = self._send_now

    def wait(self) -> Any:
        try:
            while text := self._read():
                if not self._raw.take(text):
                    return text
        finally:
            self._stop_listening()
        if self._timer:  # this may be the connection's end, and the timer would keep it
            self._timer.cancel()
            self._timer = None
        self.wait_for_turn()
        return super().wait()  # type: ignore[misc]

    def close(self, *arguments: Any, **options: Any) -> None:
        """Breaks its cycles, so that it need not wait for a full collection."""
        self._raw.send_now = lambda _packets: False
        self.iterator: Iterator[Any] = iter(())
        super().close(*arguments, **options)  # type: ignore[misc]

    def _read(self) -> str | None:
        """Only peeks at first, so that anything unusual is left whole for the library.

        The library would try to read in vain, and set a new timer and listener for each message.
        """
        if self.websocket_closed:
            return None
        if not self._listener:
            self._listener = self.hub.add(
                self.hub.READ, self.socket.fileno(), self._wake, self._wake, None
            )
        self._waiting_since = time.monotonic()
        if not self._timer:
            self._check_silence()
        self.hub.switch()
        self._waiting_since = None
        try:
            found = read_small_frame(self.socket.fd.recv(SMALL_BYTES, socket.MSG_PEEK))
        except OSError:
            return None
        if not found:
            return None
        self.socket.fd.recv(found[1])
        return found[0]

    def _wake(self, _cause: object) -> None:
        if self._waiting_since is None:
            self._stop_listening()  # or the hub would spin until the last command is done
        else:
            self._listener.greenlet.switch()

    def _stop_listening(self) -> None:
        listener, self._listener = self._listener, None
        if listener:
            self.hub.remove(listener)

    def _check_silence(self) -> None:
        """Hangs up once a read has waited for the socket's time-out. One timer serves many."""
        self._timer = None
        if self._waiting_since is not None:
            left = self._waiting_since + self.socket.gettimeout() - time.monotonic()
            if left > 0:
                self._timer = self.hub.schedule_call_global(left, self._check_silence)
            else:
                self._raw.hang_up()

    def _send_now(self, packets: Sequence[bytes]) -> bool:
        is_busy = self.websocket_closed or self._sendlock.balance < 1
        if is_busy or max(map(len, packets)) > SMALL_BYTES:
            return False
        frames = b"".join(map(text_frame, packets))
        try:
            sent = self.socket.fd.send(frames)
        except OSError:
            return False
        if sent < len(frames):
            self._sendlock.acquire()
            self.spawn(self._finish, frames[sent:])
        return True

    def _finish(self, rest: bytes) -> None:
        try:
            self.socket.sendall(rest)
        except OSError:
            self._raw.hang_up()  # nothing can follow half a frame
        finally:
            self._sendlock.release()


class GreenEvent:
    """Like `threading.Event`, which would make a lock and a timer for each waiter."""

    def __init__(self, hub: Any, current: Callable[[], Any]) -> None:
        self._hub, self._current = hub, current
        self._waiters: list[Any] = []

    def wait(self) -> None:
        """Only before `set`."""
        self._waiters.append(self._current())
        self._hub.switch()

    def set(self) -> None:
        self._hub.schedule_call_global(0, self._wake, iter(self._waiters))

    def _wake(self, waiters: Iterator[Any]) -> None:
        try:
            for each in waiters:
                each.switch()
        except Exception:  # it ended that green thread, and the others still wait
            self._hub.schedule_call_global(0, self._wake, waiters)
            raise


def adapt_eventlet(eventlet: Any, websocket: Any, selects: Any, wait: Callable[[], None]) -> None:
    class BoundedMessage(websocket.RFC6455WebSocket.Message):  # type: ignore[misc]
        """eventlet limits each fragment of a message, but not how many there are."""

        size = 0

        def push(self, data: bytes, final: bool = False) -> None:
            self.size += len(data) or 1
            if self.size > self.max_frame_length:
                raise websocket.FailedConnectionError(1009, "The message is too large.")
            super().push(data, final)

    class WebSocket(FastFrames, websocket.RFC6455WebSocket):  # type: ignore[misc]
        Message = BoundedMessage
        hub, spawn = eventlet.hubs.get_hub(), staticmethod(eventlet.spawn_n)
        wait_for_turn = staticmethod(wait)

    websocket.RFC6455WebSocket = WebSocket
    in_groups = partial(platforms.select_in_groups, selects.select.select)
    selects.select = SimpleNamespace(select=in_groups)


def adapt_gevent(driver: Any, wait_for_turn: Callable[[], None]) -> None:
    class WebSocket(driver.WebSocketWSGI):  # type: ignore[misc]
        def __init__(self, handler: Any, server: Any) -> None:
            super().__init__(handler, server)
            # Engine.IO gives its limit on a frame to eventlet, but not to this.
            self.server_args["max_message_size"] = server.max_http_buffer_size

        def wait(self) -> Any:
            packet = super().wait()
            # A crowd's connects and closings queue up. A player's commands pass them.
            if not (isinstance(packet, str) and packet.startswith(_EVENT)):
                wait_for_turn()
            return packet

    if driver.SimpleWebSocketWSGI:
        driver._async["websocket"] = WebSocket
