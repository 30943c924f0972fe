"""Background work on the database: probing it, checkpoints, and clearing erased words."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count

from sqlalchemy import Connection

from arena.rooms.services import Clock, Services, log
from arena.store import sqlite
from arena.store.backup import erase_from_upgrade_backups
from arena.store.erasure import ids
from arena.store.erasure.room import being_deleted, delete_part
from arena.store.erasure.scrub import PUT_OFF, due, scrub
from arena.store.erasure.visits import games_are_running
from arena.store.erasure.words import being_emptied, erase_words_part
from arena.store.errors import Elsewhere, StoreError, Unavailable
from arena.store.writer import Writer, probes

FRESH_MS = 1000

EVERY_MS = 1000
"""Between checkpoints. Waiting for idleness would not do: open games store their clocks."""

SWEEPS_PER_LOOK = 5
PATIENCE_MS = 200
RETRY_MS = 5000
SLOW_MS = 1000
REST_PER_MS = 20
LONGEST_PUT_OFF_MS = 3_600_000
"""How long a large file's rewriting waits for a moment with no game."""

Step = Callable[[Connection], bool | None]


class StorageProbe:
    """Makes writes of its own, to learn whether the database can store when nobody else writes."""

    def __init__(self, writer: Writer, clock: Clock) -> None:
        self._writer, self._clock = writer, clock
        self._failures_seen = 0
        self._checked_at_ms: int | None = None

    def look(self) -> None:
        """Needs a sweep with no failure to recover, so a nearly full disk is logged once."""
        health = self._writer.health
        if health.failing and health.failures == self._failures_seen and self._probe():
            health.recovered()
        self._failures_seen = health.failures

    def check(self) -> str | None:
        """Why nothing can be stored. Anybody may ask, so it writes at most once a second."""
        now, last = self._clock.now_ms(), self._checked_at_ms
        if not self._writer.problem and (last is None or now - last >= FRESH_MS):
            self._checked_at_ms = now
            self._probe()
        return self._writer.problem

    def _probe(self) -> bool:
        with suppress(StoreError):
            for change in probes():
                self._writer.commit([change])
            return True
        return False


class Checkpointer:
    """Moves SQLite's log into the database's file, so that a copy of that file alone is whole."""

    def __init__(self, writer: Writer, services: Services) -> None:
        self._writer, self._services = writer, services
        self._others_version: int | None = None

    def start(self) -> None:
        self._writer.alone(self._checkpoint)
        self._services.later(EVERY_MS, self.start)

    def _checkpoint(self, connection: Connection) -> None:
        if connection.closed:
            return
        driver = sqlite.driver(connection)
        # A disk that fails this fails the next write too, which reports it.
        with suppress(sqlite3.Error):
            before = self._others_version
            (self._others_version,) = driver.execute("PRAGMA data_version").fetchone()
            # Up to SQLite 3.51.2, a checkpoint can race with another program's write.
            if self._others_version == before:
                # Waits for nobody. What a reader still needs is left for the next time.
                driver.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


class Scrubber:
    """Clears erased words out of the database's files: at once, unless that would stall games."""

    def __init__(self, writer: Writer, clock: Clock) -> None:
        self._writer, self._clock = writer, clock
        self._resting = False
        self._sweeps = count(1)
        self._put_off_at_ms: int | None = None
        self._deleting = threading.Lock()

    def look(self) -> None:
        """Takes over what `arena forget`, another worker or an earlier run left undone."""
        if self._writer.shared and next(self._sweeps) % SWEEPS_PER_LOOK:
            return
        note, rooms = self._writer.read(
            lambda db: (due(db), being_deleted(db) or being_emptied(db))
        )
        if rooms and not self._deleting.locked():
            self._clock.call_later(0, self.finish_rooms)
        if note is None:
            self._put_off_at_ms = None
        elif note != PUT_OFF:
            self.run()
        elif not self._resting and (self._is_overdue() or not self._writer.read(games_are_running)):
            self.run(even_if_slow=True)

    def finish_rooms(self) -> None:
        try:
            self.erase_in_parts()
        except StoreError as error:
            _note_failure(error)
        self.run()

    def erase_in_parts(self) -> None:
        """The rooms that are being deleted or emptied. Games store their messages in between."""
        with self._deleting:
            while self._writer.transact(lambda db: delete_part(db) or erase_words_part(db)):
                time.sleep(0)

    def run(self, *, even_if_slow: bool = False) -> None:
        done = self._attempt(self._writer.alone, ids.record)
        if self._resting and self._writer.shared:
            return
        began_ms = self._clock.now_ms()
        done &= self._attempt(
            partial(self._writer.alone, unread=True),
            lambda db: scrub(db, PATIENCE_MS, only_if_quick=not even_if_slow),
        )
        took_ms = self._clock.now_ms() - began_ms
        done &= self._attempt(self._writer.reader.alone, erase_from_upgrade_backups)
        if even_if_slow and done:
            self._put_off_at_ms = None
        # Rewriting stops every game, so after a slow or failed one, the next is put off.
        if (took_ms > SLOW_MS or not done) and not self._resting:
            self._resting = True
            self._clock.call_later(max(RETRY_MS, REST_PER_MS * took_ms), self._wake)

    def _is_overdue(self) -> bool:
        if self._put_off_at_ms is None:
            self._put_off_at_ms = self._clock.now_ms()
        return self._clock.now_ms() - self._put_off_at_ms >= LONGEST_PUT_OFF_MS

    def _attempt(self, run: Callable[[Step], bool | None], step: Step) -> bool:
        try:
            return run(step) is not False
        except StoreError as error:
            _note_failure(error)
            return False

    def _wake(self) -> None:
        self._resting = False
        self.run()


def _note_failure(error: StoreError) -> None:
    if not isinstance(error, Unavailable | Elsewhere):
        log.error("%s Trying again.", error)
