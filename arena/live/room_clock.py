"""A room's own time, which stands still while the server is down."""

from collections.abc import Callable

from arena.live.services import Services
from arena.store import changes

BEAT_MS = 500


class RoomClock:
    """Every deadline is on this clock, so after a restart each has the time that it had left."""

    def __init__(
        self, services: Services, code: str, start_ms: int, is_needed: Callable[[], bool]
    ) -> None:
        self._services = services
        self._code = code
        self._offset_ms = start_ms - services.clock.now_ms()
        self._is_needed = is_needed
        self._beating = False

    def now(self) -> int:
        return self._services.clock.now_ms() + self._offset_ms

    def keep(self) -> None:
        """Stores the time twice a second, for as long as any deadline depends on it."""
        if not self._beating:
            self._beating = True
            self._services.later(BEAT_MS, self._beat)

    def store(self) -> None:
        self._services.lane.commit([changes.set_clock(self._code, self.now())])

    def _beat(self) -> None:
        self.store()
        self._beating = False
        if self._is_needed():
            self.keep()
