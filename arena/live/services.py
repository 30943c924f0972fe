"""What a live room needs from the world, so that tests can give it another."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random, SystemRandom
from typing import Protocol

from arena.live.permissions import Permissions
from arena.store.errors import StoreError
from arena.store.lane import Lane

RETRY_MS = 1000

Cancel = Callable[[], None]

log = logging.getLogger("arena")


class Clock(Protocol):
    def now_ms(self) -> int:
        """Never goes back, whatever happens to the time of day."""

    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Cancel: ...


@dataclass(frozen=True)
class Services:
    lane: Lane
    clock: Clock
    rng: Random = field(default_factory=SystemRandom)
    permissions: Permissions = field(default_factory=Permissions)

    def later(self, delay_ms: int, action: Callable[[], object]) -> Cancel:
        """Runs an action in the background, and again until what it stores is stored."""

        def attempt() -> None:
            try:
                action()
            except StoreError as error:
                log.error("%s Trying again.", error)
                self.clock.call_later(RETRY_MS, attempt)

        return self.clock.call_later(delay_ms, attempt)


def timestamp() -> str:
    """For the record only: no rule depends on the time of day."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
