"""A room's own time, which stands still while the server is down or the host has paused it."""

from collections.abc import Callable

from arena.live.services import Cancel, Services
from arena.store import changes

BEAT_MS = 500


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
        self._on_resume: list[Callable[[], object]] = []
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
        timer: list[Cancel] = []

        def check() -> None:
            if timer and self.paused:
                self._on_resume.append(check)
            elif timer and self.now() < at_ms:
                timer[:] = [self._services.later(at_ms - self.now(), check)]
            elif timer:
                action()

        def cancel() -> None:
            while timer:
                timer.pop()()

        timer.append(self._services.later(at_ms - self.now(), check))
        return cancel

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
                self._services.later(0, self._on_resume.pop(0))
            self.keep()

    def keep(self) -> None:
        """Stores the time twice a second, for as long as any deadline depends on it."""
        if not self._beating and self._services.keeps_time:
            self._beating = True
            self._services.later(BEAT_MS, self._beat)

    def store(self) -> None:
        self._services.lane.commit([changes.set_room(self._code, clock_ms=self.now())])

    def _beat(self) -> None:
        self.store()
        self._beating = False
        if self._is_needed() and not self.paused:
            self.keep()
