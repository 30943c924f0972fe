"""The real rooms and store in this process, on a clock that the test turns."""

import json
from contextlib import suppress
from itertools import count
from random import Random
from unittest.mock import patch

from arena.features.export.dataset import dataset
from arena.features.wiring import HOOKS
from arena.game.rules import Judge, Report, Say
from arena.rooms import admission, lobby, matchmaking, withdrawal
from arena.rooms.registry import Rooms
from arena.rooms.room import Room
from arena.rooms.services import Services
from arena.simulation.virtual import VirtualClock
from arena.store import rooms
from arena.store.database import open_for_writing, snapshot
from arena.store.errors import StoreError
from arena.store.writer import Writer
from arena.witnesses.permissions import Permissions
from tests.support.screen import Screen
from tests.support.studies import study_text

_command_ids = count()


class BeatSavingWriter(Writer):
    """Stores only each room's last clock beat, on closing. All of them would slow every wait."""

    def __init__(self, connection):
        super().__init__(connection, lambda work: work())
        self._beats = {}
        self.disk_works = True

    def commit(self, changes, lease=None):
        values = (changes[0].values or {}) if len(changes) == 1 else {}
        if not self.disk_works:
            values = {}
        if "clock_ms" in values:
            self._beats.pop(lease, None)
        if values.keys() == {"key_0", "clock_ms"}:
            self._beats[lease] = changes
        else:
            super().commit(changes, lease)

    def store_beats(self):
        while self._beats:
            lease, changes = self._beats.popitem()
            with suppress(StoreError):
                super().commit(changes, lease)

    def close(self):
        self.store_beats()
        super().close()


class World:
    def __init__(self, path, seed=0):
        self.path = path
        self.rng = Random(seed)
        self.permissions = Permissions()
        self._start()

    def _start(self, connection=None):
        # A monotonic clock starts anywhere, and somewhere else after a reboot.
        self.clock = VirtualClock(self.rng.randrange(10**9))
        self.connection = connection or open_for_writing(self.path, durable=False)
        self.writer = BeatSavingWriter(self.connection)
        self._run_sql("PRAGMA synchronous=OFF", on_postgres="SET synchronous_commit = off")
        self.rooms = Rooms(
            self.writer, Services(self.writer, self.clock, self.rng, self.permissions, hooks=HOOKS)
        )
        self.rooms.start()

    def crash_and_restart(self, *, reconnect=True):
        """A new connection compiles every statement again, which is most of the cost."""
        # A lease is on the database's clock, which the test cannot turn.
        self.set_disk_working(True)
        self._run_sql("DELETE FROM worker")
        self.writer.store_beats()
        if reconnect:
            self.writer.close()
        self._start(None if reconnect else self.connection)

    def set_disk_working(self, working):
        self.writer.disk_works = working
        self._run_sql(
            f"PRAGMA query_only = {not working}",
            on_postgres=f"SET default_transaction_read_only = {not working}",
        )

    def _run_sql(self, statement, on_postgres=None):
        driver = self.connection.connection
        driver.execute(on_postgres if on_postgres and self.writer.shared else statement)
        driver.commit()

    def wait(self, seconds=0):
        ms = round(seconds * 1000)
        if ms > 1_000_000:
            # A day of sweeps, two seconds apart, would take half a minute.
            with patch("arena.rooms.registry.SWEEP_MS", ms // 100):
                self.clock.advance(ms // 10 * 9)
            self.clock.advance(ms // 100)
            self.wait((ms - ms // 10 * 9 - ms // 100) / 1000)
        else:
            self.clock.advance(ms)

    def open_room(self, witnesses=None, **settings):
        return self.rooms.get(self.rooms.create(study_text(witnesses, **settings)))

    def join(self, room, external_id=None, earlier=()):
        referral = admission.Referral(earlier_tokens=earlier)
        _, token = admission.join(self.rooms.get(room.code), external_id, referral=referral)
        return Person(self, room.code, token).connect()

    def gather(self, room, heads):
        return [self.join(room).ready() for _ in range(heads)]

    def start_round(self, room):
        return matchmaking.start_round(self.rooms.get(room.code))

    def playing(self, heads, witnesses=None, **settings):
        """A room whose first round has begun, and its players."""
        room = self.open_room(witnesses, **settings)
        people = self.gather(room, heads)
        self.start_round(room)
        return room, people

    def table(self, name):
        with snapshot(self.path) as connection:
            return list(dataset(connection, rooms.all_rooms(connection))[name])


class Person(Screen):
    def __init__(self, world, code, token):
        super().__init__()
        self.world, self.code, self.token = world, code, token
        self.closed = False

    @property
    def _place(self):
        room = self.world.rooms.get(self.code)
        return room, admission.find_player(room, self.token)

    @property
    def id(self):
        return self._place[1].id

    def send(self, frame):
        self.receive(json.loads(json.dumps(frame)))

    def close(self):
        self.closed = True

    def connect(self):
        self.chats = {}
        return self._do(lobby.connect, self)

    def disconnect(self):
        self._place[1].feed.detach(self)

    def another_tab(self):
        return Person(self.world, self.code, self.token).connect()

    def ready(self, half=None):
        return self._do(lobby.ready, half)

    def answer(self, form, id=None, **answers):
        return self._do(lobby.answer, id or f"c{next(_command_ids)}", form, answers)

    def report(self, reason="", id=None):
        command_id = id or f"c{next(_command_ids)}"
        return self._play(None, lambda seat: Report(seat, command_id, reason))

    def leave(self):
        return self._do(lobby.leave)

    def withdraw(self):
        return self._do(withdrawal.withdraw)

    def say(self, text, id=None, game=None, to="A"):
        command_id = id or f"c{next(_command_ids)}"
        return self._play(game, lambda seat: Say(seat, command_id, to, text))

    def judge(self, choice="machine", confidence=70, reason="", id=None, game=None, chips=()):
        verdict = (id or f"c{next(_command_ids)}", choice, confidence, reason, chips)
        return self._play(game, lambda seat: Judge(seat, *verdict))

    def _play(self, game, from_seat):
        return self._do(Room.submit, game or self.view["game"] or "g_none", from_seat)

    def _do(self, action, *arguments):
        action(*self._place, *arguments)
        self.world.wait()
        return self
