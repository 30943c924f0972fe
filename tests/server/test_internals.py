from importlib.metadata import version
from types import SimpleNamespace

import pytest

from arena.server.frames import SMALL_BYTES
from arena.server.internals import RAW_SOCKET, FastFrames, GreenEvent, RawSocket
from tests.server.test_frames import from_client, from_server


@pytest.mark.parametrize(
    ("library", "tried"),
    [("eventlet", "0.41."), ("python-engineio", "4.15."), ("python-socketio", "5.20.")],
)
def test_the_libraries_are_those_whose_insides_were_read(library, tried):
    """Before raising one, check arena/server/internals.py against its source."""
    assert version(library).startswith(tried)


class Hub:
    """Stands in for eventlet's. While it has its turn, `meanwhile` runs."""

    READ = "read"

    def __init__(self):
        self.now, self.timers, self.added, self.listening = 0, [], 0, None

    def meanwhile(self):
        self.now += 10

    def switch(self):
        self.meanwhile()

    def add(self, _kind, _descriptor, wake, *_):
        assert not self.listening
        self.added, self.listening = self.added + 1, wake
        return self

    def remove(self, _listener):
        self.listening = None

    def schedule_call_global(self, seconds, action, *arguments):
        self.timers.append((self.now + seconds, lambda: action(*arguments)))
        return SimpleNamespace(cancel=self.timers.clear)

    def ring(self):
        self.now, action = self.timers.pop()
        action()


class Library:
    """Stands in for its WebSocket, socket and lock. It takes `room` bytes, and has `incoming`."""

    websocket_closed, balance, broken, hung_up = False, 1, False, False

    def __init__(self, room=0, incoming=b""):
        self.socket = self.fd = self._sendlock = self
        self.room, self.sent, self.spawned, self.incoming = room, b"", [], incoming
        self.hub, self.raw = Hub(), RawSocket(self)
        self.environ = {RAW_SOCKET: self.raw}

    def wait_for_turn(self):
        self.had_turn = True

    def wait(self):
        assert self.had_turn
        assert not self.hub.listening
        return "the library read", self.incoming

    def recv(self, size, peek=False):
        data = self.incoming[:size]
        self.incoming = self.incoming[0 if peek else size :]
        return data

    def fileno(self):
        return 3

    def gettimeout(self):
        return 45

    def send(self, data):
        if not self.room:
            raise BlockingIOError
        self.sent += data[: self.room]
        return min(self.room, len(data))

    def sendall(self, data):
        if self.broken:
            raise TimeoutError
        self.sent += data

    def shutdown(self, _how):
        self.hung_up = True

    def acquire(self):
        self.balance -= 1

    def release(self):
        self.balance += 1

    def spawn(self, action, rest):
        self.spawned.append(lambda: action(rest))


class Socket(FastFrames, Library):
    pass


def test_packets_that_are_taken_share_a_listener_and_the_rest_go_to_the_libraries():
    part, taken = from_client("part", fin=0), []
    line = Socket(incoming=b"".join(map(from_client, ("say 1", "say 2", "ready"))) + part)
    line.raw.take = lambda text: text.startswith("say") and not taken.append(text)
    assert (line.wait(), taken) == ("ready", ["say 1", "say 2"])
    assert (line.hub.added, line.hub.listening) == (1, None)
    assert line.wait() == ("the library read", part)


def test_a_packet_that_comes_during_a_command_waits_without_waking_anybody():
    line, heard = Socket(incoming=from_client("first") + from_client("second")), []

    def take(text):
        line.hub.listening(3)
        heard.append((text, line.hub.listening))
        return text == "first"

    line.raw.take = take
    assert (line.wait(), heard) == ("second", [("first", None), ("second", None)])


def test_one_timer_serves_many_messages_and_ends_a_silent_connection(monkeypatch):
    line = Socket(incoming=3 * from_client("hello"))
    clock = SimpleNamespace(monotonic=lambda: line.hub.now)
    monkeypatch.setattr("arena.server.internals.time", clock)
    assert ([line.wait() for _ in range(3)], len(line.hub.timers)) == (["hello"] * 3, 1)

    def silence():
        while not line.hung_up:
            line.hub.ring()

    line.hub.meanwhile = silence
    line.wait()
    assert line.hub.now == 30 + 45


def test_a_full_socket_is_sent_nothing():
    assert not Socket(room=0).raw.send_now([b"hello"])


def test_several_messages_go_in_one_write_or_not_at_all():
    line = Socket(room=100)
    assert not line.raw.send_now([b"view", b"x" * (SMALL_BYTES + 1)])
    assert line.raw.send_now([b"view", b"ack"])
    assert line.sent == from_server("view") + from_server("ack")


def test_nothing_gets_between_the_halves_of_a_frame():
    line = Socket(room=4)
    assert [line.raw.send_now([b"hello"]), line.raw.send_now([b"hi"])] == [True, False]
    line.spawned.pop()()
    assert line.raw.send_now([b"hi"])
    assert line.sent == from_server("hello") + from_server("hi")


def test_a_frame_that_cannot_be_finished_ends_the_connection():
    line = Socket(room=4)
    line.raw.send_now([b"hello"])
    line.broken = True
    line.spawned.pop()()
    assert (line.hung_up, line.balance) == (True, 1)


def test_an_event_wakes_its_waiters_in_order_though_one_of_them_fails():
    hub, woken = Hub(), []
    steps = (lambda: woken.append("first"), lambda: 1 / 0, lambda: woken.append("third"))
    event = GreenEvent(hub, iter([SimpleNamespace(switch=each) for each in steps]).__next__)
    for _ in steps:
        event.wait()
    event.set()
    with pytest.raises(ZeroDivisionError):
        hub.ring()
    hub.ring()
    assert woken == ["first", "third"]
