"""A room's own time, which stands still while the server is down or the host has paused it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from arena.live.services import Cancel, Services
from arena.store import changes

BEAT_MS = 500


@dataclass(slots=True)
class _Alarm:
    """Not a closure, which would refer to itself and so keep a game until a full collection."""

    at_ms: int
    action: Callable[[], object] | None
    cancel_timer: Cancel = lambda: None

    def cancel(self) -> None:
        self.action = None
        self.cancel_timer()


class RoomClock:
    """Every deadline is on this clock, so after a restart each has the time that it had left."""

    def __init__(
        self,
        services: Services,
        code: str,
        start_ms: int,
        is_needed: Callable[[], bool],
        *,
        paused: bool,
    ) -> None:
        self._services = services
        self._code = code
        self._offset_ms = start_ms - services.clock.now_ms()
        self._paused_at_ms = start_ms if paused else None
        self._on_resume: list[_Alarm] = []
        self._is_needed = is_needed
        self._beating = False

    @property
    def paused(self) -> bool:
        return self._paused_at_ms is not None

    def now(self) -> int:
        if self._paused_at_ms is not None:
            return self._paused_at_ms
        return self._services.clock.now_ms() + self._offset_ms

    def call_at(self, at_ms: int, action: Callable[[], object]) -> Cancel:
        alarm = _Alarm(at_ms, action)
        self._set(alarm)
        return alarm.cancel

    def pause(self) -> None:
        if not self.paused:
            self._services.lane.commit(
                [changes.set_room(self._code, paused=True, clock_ms=self.now())]
            )
            self._paused_at_ms = self.now()

    def resume(self) -> None:
        if self.paused:
            self._services.lane.commit([changes.set_room(self._code, paused=False)])
            self._offset_ms = self.now() - self._services.clock.now_ms()
            self._paused_at_ms = None
            while self._on_resume:
                self._services.later(0, partial(self._ring, self._on_resume.pop(0)))
            self.keep()

    def keep(self) -> None:
        """Stores the time twice a second, for as long as any deadline depends on it."""
        if not self._beating and self._services.keeps_time:
            self._beating = True
            self._services.later(BEAT_MS, self._beat)

    def store(self) -> None:
        self._services.lane.commit([changes.set_room(self._code, clock_ms=self.now())])

    def _set(self, alarm: _Alarm) -> None:
        delay_ms = alarm.at_ms - self.now()
        alarm.cancel_timer = self._services.later(delay_ms, partial(self._ring, alarm))

    def _ring(self, alarm: _Alarm) -> None:
        if alarm.action is None:
            return
        if self.paused:
            self._on_resume.append(alarm)
        elif self.now() < alarm.at_ms:
            self._set(alarm)
        else:
            alarm.action()

    def _beat(self) -> None:
        self.store()
        self._beating = False
        if self._is_needed() and not self.paused:
            self.keep()
