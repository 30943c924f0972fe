"""The only importer of eventlet: patching, the listener, timers, and real threads for the disk."""

import gc
import os
import signal
import socket
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=r"\s*Eventlet is deprecated")
    import eventlet

T = TypeVar("T")
WsgiApp = Callable[[dict[str, Any], Any], Iterable[bytes]]

ASYNC_MODE = "eventlet"
BACKLOG = 4096
WANTED_DESCRIPTORS = 65_536
SPARE_DESCRIPTORS = 64
SIGNAL_POLL_SECONDS = 0.1


def patch() -> None:
    """Must run before anything imports ssl or makes a lock."""
    eventlet.monkey_patch()


class GreenRuntime:
    def now_ms(self) -> int:
        return time.monotonic_ns() // 1_000_000

    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Callable[[], None]:
        # A hub timer holds no green thread while it waits, and cancelling it never kills one.
        timer = eventlet.hubs.get_hub().schedule_call_global(
            max(0, delay_ms) / 1000, eventlet.spawn_n, action
        )
        cancel: Callable[[], None] = timer.cancel
        return cancel

    def offload(self, work: Callable[[], T]) -> T:
        from eventlet import tpool

        result: T = tpool.execute(work)
        return result


def listen(host: str, port: int) -> socket.socket:
    """Not `eventlet.listen`, whose SO_REUSEPORT would let a second server split the class."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        listener.bind((host, port))
        listener.listen(BACKLOG)
    except OSError:
        listener.close()
        raise
    return listener


def serve(listener: socket.socket, app: WsgiApp) -> None:
    """Returns on Ctrl-C or SIGTERM."""
    from eventlet import wsgi

    def without_compression(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        # permessage-deflate triples the memory of each connection.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        return app(environ, start_response)

    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: signals.append(received))
    gc.freeze()
    server = eventlet.spawn(
        wsgi.server,
        listener,
        without_compression,
        max_size=_connection_limit(),
        log_output=False,
        debug=False,
    )
    while not signals and not server.dead:
        eventlet.sleep(SIGNAL_POLL_SECONDS)
    if server.dead:
        server.wait()


def _connection_limit() -> int:
    """Running out of descriptors would kill the server, so it accepts fewer than it may open."""
    if sys.platform == "win32":
        return 512 - SPARE_DESCRIPTORS  # all that select() can watch there
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses more than 10,240.
    for wanted in (WANTED_DESCRIPTORS, hard, 10_240):
        if soft < wanted <= WANTED_DESCRIPTORS:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
    return (soft if soft > 0 else WANTED_DESCRIPTORS) - SPARE_DESCRIPTORS
