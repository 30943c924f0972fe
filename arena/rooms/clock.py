"""A room's own time. It stands still while the server is down, cannot store, or is paused."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from arena.rooms.services import Cancel, Services, T
from arena.store import changes
from arena.store.errors import Unavailable
from arena.store.tables import RoomRow
from arena.store.writer import probes

BEAT_MS = 500
STALLED_MS = 3000
"""If storing the time takes longer than this, the database counts as down."""
RECHECK_MS = 100
REMEMBERED_PAUSES = 200


class Timed(Protocol):
    """What the clock needs of its room."""

    def has_deadlines(self) -> bool: ...

    def interrupt(self) -> Iterable[str]:
        """Takes its open games to be interrupted, and returns their ids."""

    def show_all(self) -> None: ...

    def note_resume(self, stopped_ms: int) -> None:
        """Comes before any command that follows the stop."""


@dataclass(slots=True)
class _Alarm:
    """A timer. A closure would form a cycle, and keep its game until a full collection."""

    at_ms: int
    action: Callable[[], object] | None
    cancel_timer: Cancel = lambda: None

    def arm(self, cancel_timer: Cancel) -> None:
        self.cancel_timer = cancel_timer

    def cancel(self) -> None:
        self.action = None
        self.cancel_timer()


class RoomClock:
    """Every deadline is on this clock, so after a restart each has the time that it had left."""

    def __init__(self, services: Services, row: RoomRow, start_ms: int, room: Timed) -> None:
        self.pauses_ms = row.pauses_ms or []
        self.unmarked_games: set[str] = set()
        """Games that an outage interrupted, and that are not yet marked so in the database."""
        self._services, self._code, self._room = services, row.code, room
        self._offset_ms = start_ms - services.clock.now_ms()
        self._paused_at_ms = start_ms if row.paused else None
        self._stopped_ms = 0
        """How long it has stood still since it last ran."""
        self._stored_ms = start_ms
        """When the latest write that succeeded was begun. No stored time is later."""
        self._in_outage = False
        self._on_resume: list[_Alarm] = []
        self._beating = False
        self._storing_beat_of_ms: int | None = None

    @property
    def paused(self) -> bool:
        """By the host."""
        return self._paused_at_ms is not None

    @property
    def stands_still(self) -> bool:
        return self._in_outage or self.paused

    def now(self) -> int:
        if self._paused_at_ms is not None:
            return self._paused_at_ms
        if self._in_outage:
            return self._stored_ms
        return self._services.clock.now_ms() + self._offset_ms

    def call_at(self, at_ms: int, action: Callable[[], object]) -> Cancel:
        alarm = _Alarm(at_ms, action)
        self._set(alarm)
        return alarm.cancel

    def pause(self) -> None:
        if not self.paused:
            pauses_ms = [*self.pauses_ms, self.now()][-REMEMBERED_PAUSES:]
            self._services.store.commit(
                [
                    changes.set_room(
                        self._code, paused=True, clock_ms=self.now(), pauses_ms=pauses_ms
                    )
                ]
            )
            self.pauses_ms, self._paused_at_ms = pauses_ms, self.now()

    def resume(self) -> None:
        if self.paused:
            self._services.store.commit([changes.set_room(self._code, paused=False)])
            self._skip_stop()
            self._paused_at_ms = None
            self._go_on()

    def storing(self, write: Callable[[], T]) -> T:
        """Makes each of the room's writes, to learn when an outage begins."""
        began_ms = self.now()
        try:
            result = write()
        except Unavailable:
            self._begin_outage()
            raise
        self._stored_ms = max(self._stored_ms, began_ms)
        return result

    def end_outage(self) -> None:
        """Raises if the database is still down, so that no command runs on a stopped clock."""
        if not self._in_outage:
            return
        games = set(self.unmarked_games)
        needs_space, frees_it = probes()
        self._services.store.commit([needs_space])
        self._services.store.commit([frees_it, *map(changes.mark_interrupted, games)])
        self.unmarked_games -= games
        if self._in_outage:
            self._skip_stop()
            self._in_outage = False
            self._services.later(0, self._room.show_all)
            self._go_on()

    def keep(self) -> None:
        """Stores the time twice a second, for as long as any deadline depends on it."""
        if not self._beating and self._services.keeps_time:
            self._beating = True
            self._services.later(BEAT_MS, self._beat)

    def store(self) -> None:
        self._services.store.commit([changes.set_room(self._code, clock_ms=self.now())])

    def _begin_outage(self) -> None:
        """Goes back to the last time that was stored, as a restart does."""
        if self._beating and not self.stands_still:
            self._in_outage = True
            self.unmarked_games.update(self._room.interrupt())
            self._services.later(0, self._room.show_all)
            self._services.later(BEAT_MS, self._try_to_end_outage)

    def _try_to_end_outage(self) -> None:
        try:
            self.end_outage()
        except Unavailable:
            self._services.later(BEAT_MS, self._try_to_end_outage)

    def _skip_stop(self) -> None:
        offset_ms = self.now() - self._services.clock.now_ms()
        self._stopped_ms += self._offset_ms - offset_ms
        self._offset_ms = offset_ms

    def _go_on(self) -> None:
        if not self.stands_still:
            self._room.note_resume(self._stopped_ms)
            self._stopped_ms = 0
        while self._on_resume:
            self._services.later(0, partial(self._ring, self._on_resume.pop(0)))
        self.keep()

    def _set(self, alarm: _Alarm, at_least_ms: int = 0) -> None:
        delay_ms = max(at_least_ms, alarm.at_ms - self.now())
        alarm.arm(self._services.later(delay_ms, partial(self._ring, alarm)))

    def _ring(self, alarm: _Alarm) -> None:
        if alarm.action is None:
            return
        now, beat_ms = self.now(), self._storing_beat_of_ms
        if self.stands_still:
            self._on_resume.append(alarm)
        elif now < alarm.at_ms:
            self._set(alarm)
        elif beat_ms is not None and now - beat_ms > BEAT_MS:
            self._set(alarm, RECHECK_MS)  # the database is slow, and the clock may go back
        else:
            alarm.action()

    def _beat(self) -> None:
        if not self._in_outage:
            self._storing_beat_of_ms = self.now()
            cancel = self._services.later(STALLED_MS, self._begin_outage)
            try:
                with suppress(Unavailable):
                    self.store()
            finally:
                cancel()
                self._storing_beat_of_ms = None
        self._beating = False
        if self._room.has_deadlines() and not self.stands_still:
            self.keep()
