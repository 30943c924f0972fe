"""Quicker ways through eventlet's WebSocket, for the small text frames of a chat."""

import socket
from collections.abc import Callable, Iterator
from typing import Any

from arena.wire import SMALL_BYTES, WIRE, Wire, read_small_frame, small_frame, unmask


class ShortCuts:
    """To stand before eventlet's class, which only the runtime may import."""

    socket: Any
    environ: dict[str, Any]
    websocket_closed: bool
    _sendlock: Any
    _get_bytes: Callable[[int], bytes]
    spawn: Callable[..., object]

    _apply_mask = staticmethod(unmask)  # its own goes byte by byte

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._wire: Wire = self.environ[WIRE]
        self._wire.send_now = self._send_now

    def wait(self) -> Any:
        """Only peeks at first, so that anything unusual is left whole for the library."""
        if found := read_small_frame(self.socket.recv(SMALL_BYTES, socket.MSG_PEEK)):
            text, size = found
            self._get_bytes(size)
            return text
        return super().wait()  # type: ignore[misc]

    def close(self, *arguments: Any, **options: Any) -> None:
        """Breaks its cycles, so that it need not wait for a full collection."""
        self._wire.send_now = lambda _text: False
        self.iterator: Iterator[Any] = iter(())
        super().close(*arguments, **options)  # type: ignore[misc]

    def _send_now(self, text: str) -> bool:
        frame = small_frame(text)
        if not frame or self.websocket_closed or self._sendlock.balance < 1:
            return False
        try:
            sent = self.socket.fd.send(frame)
        except OSError:
            return False
        if sent < len(frame):
            self._sendlock.acquire()
            self.spawn(self._finish, frame[sent:])
        return True

    def _finish(self, rest: bytes) -> None:
        try:
            self.socket.sendall(rest)
        except OSError:
            self._wire.hang_up()  # nothing can follow half a frame
        finally:
            self._sendlock.release()
