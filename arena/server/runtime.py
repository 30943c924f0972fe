"""The only importer of eventlet or gevent: patching, the listener, timers, and real threads."""

import io
import os
import signal
import socket
import sys
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, redirect_stderr
from functools import partial
from itertools import count
from typing import Any, ClassVar, TypeVar

from arena import collector, platforms
from arena.server import internals
from arena.server.stalls import Watch, start_sampling

T = TypeVar("T")
WsgiApp = Callable[[dict[str, Any], Any], Iterable[bytes]]

BACKLOG = 4096
SIGNAL_POLL_SECONDS = 0.1
SILENT_SECONDS = 75
POLLS_PER_COLLECTION = 20
PER_TURN = 8
"""How many connections are accepted, begun or ended before the others are read again."""
SWITCH_SECONDS = 0.001
"""A message changes threads dozens of times, and may each time wait this long for a long read."""


class Runtime(ABC):
    """Making one patches the standard library, so it must come before ssl and any lock."""

    name: ClassVar[str]
    _turns: AbstractContextManager[object]

    def __init__(self) -> None:
        self._loop, self._database = Watch("the server", _warn), Watch("the database", _warn)

    def now_ms(self) -> int:
        return time.monotonic_ns() // 1_000_000

    @abstractmethod
    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Callable[[], None]:
        """No green thread waits meanwhile, and cancelling never kills an action that has begun."""

    def offload(self, work: Callable[[], T]) -> T:
        """On the database's real thread, while other green threads run."""
        result = self._offload(partial(self._database.run, work))
        self._database.report()
        return result

    @abstractmethod
    def _offload(self, work: Callable[[], T]) -> T: ...

    @abstractmethod
    def on_new_thread(self, work: Callable[[], T]) -> T:
        """Likewise, for work that may wait for long, and must not hold up the database."""

    def new_event(self) -> Any:
        """For green threads to wait on together, as on a `threading.Event`."""
        import threading

        return threading.Event()

    def serve(
        self, listener: socket.socket, app: WsgiApp, count_players: Callable[[], int]
    ) -> None:
        """Returns on Ctrl-C or SIGTERM. Connections stay open until the process ends."""

        def prepared(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
            # permessage-deflate triples the memory of each connection.
            environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
            if "HTTP_UPGRADE" in environ:
                environ["wsgi.errors"] = io.StringIO()  # eventlet writes the client's address here
                environ[internals.RAW_SOCKET] = internals.RawSocket(self._socket_of(environ))
            return app(environ, start_response)

        signals: list[int] = []
        for number in platforms.STOP_SIGNALS:
            signal.signal(number, lambda received, _frame: signals.append(received))
        garbage = collector.take_over()
        check = self._start(listener, prepared, platforms.connection_limit())
        sys.setswitchinterval(SWITCH_SECONDS)
        start_sampling(self._loop, self._database)

        def poll(number: int) -> None:
            time.sleep(SIGNAL_POLL_SECONDS)
            check()
            if number % POLLS_PER_COLLECTION == 0:
                garbage.look(count_players())

        for polls in count(1):
            if signals:
                return
            self._loop.run(partial(poll, polls), SIGNAL_POLL_SECONDS)
            self._loop.report()

    def _wait_for_turn(self) -> None:
        """A crowd that comes or goes at once would otherwise be served before anybody's message."""
        with self._turns:
            time.sleep(0)

    @abstractmethod
    def _start(self, listener: socket.socket, app: WsgiApp, limit: int) -> Callable[[], object]:
        """Returns a function that raises if the server has died."""

    @abstractmethod
    def _socket_of(self, environ: dict[str, Any]) -> Any: ...


class Eventlet(Runtime):
    name = "eventlet"

    def __init__(self) -> None:
        super().__init__()
        # eventlet's own resolver knows only DNS, and so does not find `localhost` on Windows.
        os.environ["EVENTLET_NO_GREENDNS"] = "yes"
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=r"\s*Eventlet is deprecated")
            import eventlet
        eventlet.hubs.use_hub(platforms.EVENTLET_HUB)
        # From Python 3.13 it complains of a lock that is Python's own, and harmless.
        with redirect_stderr(io.StringIO()):
            eventlet.monkey_patch()
        from eventlet import tpool, websocket
        from eventlet.hubs import selects

        internals.adapt_eventlet(eventlet, websocket, selects, self._wait_for_turn)
        self._turns = eventlet.Semaphore(PER_TURN)
        self._real_thread = eventlet.patcher.original("_thread")
        self._real_socket = eventlet.patcher.original("socket")
        self._main_thread = self._real_thread.get_ident()
        socket.getaddrinfo = eventlet.green.socket.getaddrinfo = self._look_up
        tpool.set_num_threads(1)  # only the writer uses it, and one warm thread is quicker
        self._eventlet, self._tpool = eventlet, tpool

    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Callable[[], None]:
        timer = self._eventlet.hubs.get_hub().schedule_call_global(
            max(0, delay_ms) / 1000, self._eventlet.spawn_n, _logging_faults, action
        )
        cancel: Callable[[], None] = timer.cancel
        return cancel

    def _offload(self, work: Callable[[], T]) -> T:
        result: T = self._tpool.execute(work)
        return result

    def on_new_thread(self, work: Callable[[], T]) -> T:
        if self._real_thread.get_ident() != self._main_thread:
            return work()
        results: list[T] = []
        errors: list[Exception] = []
        # Only a socket can wake the hub from another thread on every platform.
        waiting, working = self._real_socket.socketpair()

        def run() -> None:
            with working:
                try:
                    results.append(work())
                except Exception as error:
                    errors.append(error)

        with self._eventlet.greenio.GreenSocket(waiting) as end:
            self._real_thread.start_new_thread(run, ())
            end.recv(1)
        if errors:
            raise errors.pop()
        return results[0]

    def new_event(self) -> internals.GreenEvent:
        return internals.GreenEvent(self._eventlet.hubs.get_hub(), self._eventlet.getcurrent)

    def _look_up(self, host: Any, *arguments: Any, **options: Any) -> Any:
        """The system's own `getaddrinfo`, which would otherwise stop every game while it waits."""
        found = self.on_new_thread(
            partial(self._real_socket.getaddrinfo, host, *arguments, **options)
        )
        # Local models listen on IPv4, and Windows takes seconds to give up on ::1.
        return sorted(found, key=lambda x: x[0] != socket.AF_INET) if host == "localhost" else found

    def _start(self, listener: socket.socket, app: WsgiApp, limit: int) -> Callable[[], object]:
        from eventlet import wsgi

        wait_for_turn = self._wait_for_turn

        class Protocol(wsgi.HttpProtocol):  # type: ignore[misc]
            def parse_request(self) -> Any:
                wait_for_turn()
                return super().parse_request()

            def log_message(self, *_: object) -> None:
                """It would print a malformed request, with its address and any key in it."""

            def finish(self) -> None:
                super().finish()
                self.environ = None  # a cycle, which would keep the connection's buffers

        accept, accepted = listener.accept, count(1)

        def accept_in_turn() -> Any:
            """eventlet would take in a whole crowd before it read anybody's message."""
            if next(accepted) % PER_TURN == 0:
                time.sleep(0)
            return accept()

        listener.accept = accept_in_turn  # type: ignore[method-assign]
        options = {"max_size": limit, "protocol": Protocol, "socket_timeout": SILENT_SECONDS}
        server = self._eventlet.spawn(
            wsgi.server, listener, app, log_output=False, debug=False, **options
        )
        return lambda: server.dead and server.wait()

    def _socket_of(self, environ: dict[str, Any]) -> Any:
        return environ["eventlet.input"].get_socket()


class Gevent(Runtime):
    name = "gevent"

    def __init__(self) -> None:
        super().__init__()
        import gevent.lock
        import gevent.monkey

        gevent.monkey.patch_all()
        self._spawn, self._hub = gevent.spawn, gevent.get_hub()
        self._turns = gevent.lock.Semaphore(PER_TURN)

    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Callable[[], None]:
        timer = self._hub.loop.timer(max(0, delay_ms) / 1000)

        def fire() -> None:
            timer.close()
            self._spawn(_logging_faults, action)

        timer.start(fire, update=True)
        cancel: Callable[[], None] = timer.close
        return cancel

    def _offload(self, work: Callable[[], T]) -> T:
        result: T = self._hub.threadpool.apply(work)
        return result

    def on_new_thread(self, work: Callable[[], T]) -> T:
        from gevent.threadpool import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as pool:
            result: T = pool.submit(work).result()
        return result

    def _start(self, listener: socket.socket, app: WsgiApp, limit: int) -> Callable[[], object]:
        from engineio.async_drivers import gevent as driver
        from gevent import pywsgi

        wait_for_turn = self._wait_for_turn

        class Handler(pywsgi.WSGIHandler):  # type: ignore[misc]
            def read_request(self, line: str) -> Any:
                wait_for_turn()
                return super().read_request(line)

            def get_environ(self) -> dict[str, Any]:
                return {**super().get_environ(), "gevent.socket": self.socket}

            def log_error(self, *_: object) -> None:
                """It would print a malformed request, with its address and any key in it."""

            def _log_error(self, *_: object) -> None:
                """Likewise one that Engine.IO failed to read."""

        internals.adapt_gevent(driver, wait_for_turn)
        # A WebSocket takes two descriptors here.
        pywsgi.WSGIServer(listener, app, spawn=limit // 2, log=None, handler_class=Handler).start()
        return lambda: None

    def _socket_of(self, environ: dict[str, Any]) -> Any:
        return environ["gevent.socket"]


RUNTIMES: dict[str, Callable[[], Runtime]] = {Eventlet.name: Eventlet, Gevent.name: Gevent}


def listen(host: str, port: int) -> socket.socket:
    """Not `eventlet.listen`, whose SO_REUSEPORT would let a second server split the class."""
    # macOS and Windows let one program have 0.0.0.0 and another 127.0.0.1, where the host goes.
    if port and host == "0.0.0.0":
        _bound("127.0.0.1", port).close()
    listener = _bound(host, port)
    listener.listen(BACKLOG)
    return listener


def _bound(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        platforms.tune_listener(listener)
        listener.bind((host, port))
    except OSError:
        listener.close()
        raise
    return listener


def _logging_faults(action: Callable[[], object]) -> None:
    """The hub would print the exception's text, which may quote a chat."""
    try:
        action()
    except Exception:
        import logging  # not before the patch, since it makes a lock

        logging.getLogger("arena").exception("Unexpected error")


def _warn(text: str) -> None:
    import logging

    logging.getLogger("arena").warning("%s", text)
