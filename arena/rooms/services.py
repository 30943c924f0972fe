"""What a live room needs from the world, so that tests can give it another."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Protocol, TypeVar

from sqlalchemy import Connection

from arena.store.changes import Change
from arena.store.errors import Elsewhere, StaleOwner, StoreError, Unavailable
from arena.witnesses.permissions import Permissions
from arena.witnesses.plugins import Plugins

if TYPE_CHECKING:
    from arena.rooms.room import Player, Room

RETRY_MS = 1000
AT_A_TIME = 25

T = TypeVar("T")
Cancel = Callable[[], None]

log = logging.getLogger("arena")


def in_turns(items: Iterable[T]) -> Iterator[T]:
    """For a loop over a whole room. Other rooms' games go on between every few items."""
    for number, item in enumerate(list(items), start=1):
        if number % AT_A_TIME == 0:
            time.sleep(0)
        yield item


class Clock(Protocol):
    def now_ms(self) -> int:
        """Never goes back, whatever happens to the time of day."""

    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Cancel: ...


class Store(Protocol):
    @property
    def problem(self) -> str | None:
        """Why nothing can be stored now, in words for the host."""

    def commit(self, changes: Sequence[Change]) -> None: ...

    def read(self, query: Callable[[Connection], T]) -> T: ...

    def read_apart(self, query: Callable[[Connection], T]) -> T:
        """For a read that grows with the room. No commit waits for it, so by the time it returns,
        games may have gone on and memory may be newer."""

    def glance(self, query: Callable[[Connection], T], otherwise: T) -> T: ...

    def transact(self, work: Callable[[Connection], T]) -> T: ...


@dataclass(frozen=True)
class Hooks:
    """How features take part in a room's life. `arena.features.wiring` fills them in."""

    read_room: Sequence[Callable[[Connection, "Room"], Callable[[], None]]] = ()
    """When a room is loaded, and in a withdrawal's transaction. Each reads a feature's state, and
    returns a function that puts it in place, which runs after the commit."""
    round_starting: Sequence[Callable[["Room"], Change]] = ()
    """Before the commit. Each returns a change that is stored together with the round's games."""
    deal_to_readers: Callable[["Room", list["Player"]], None] = lambda *_: None
    """In place of matching, where chats are read. It commits, while the players are claimed."""
    refresh_room: Sequence[Callable[["Room"], None]] = ()
    """For what a room shows of other rooms. Outside any lock or transaction: once it is loaded, at
    each sweep, and after an erasure in any of this process's rooms."""


@dataclass(frozen=True)
class Services:
    store: Store
    clock: Clock
    rng: Random = field(default_factory=SystemRandom)
    permissions: Permissions = field(default_factory=Permissions)
    ids: Random = field(default_factory=SystemRandom)
    """Never seeded, since two simulations with one seed may share a database."""
    wall_clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    """The time of day. Only a study's `closes_at` depends on it."""
    keeps_time: bool = True
    """Whether rooms store their clocks as they run. A simulation is never resumed."""
    scrub: Callable[[], None] = lambda: None
    """Clears the database's files of what has been erased."""
    end_visits: Callable[[Store, str, Sequence[str]], None] = lambda *_: None
    """Deletes a practice room's ended visits that no alert keeps."""
    running_rooms: Callable[[], Sequence["Room"]] = tuple
    """All that this process runs. They share its local models."""
    plugins: Plugins | None = None
    """Without it, as on a virtual clock, other packages' bots think in this process."""

    hooks: Hooks = field(default_factory=Hooks)

    def later(self, delay_ms: int, action: Callable[[], object]) -> Cancel:
        """Runs an action in the background, and again until what it stores is stored."""
        return self.clock.call_later(delay_ms, lambda: self._attempt(action))

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except StoreError as error:
            if not isinstance(error, StaleOwner | Elsewhere | Unavailable):
                log.error("%s Trying again.", error)
            self.later(RETRY_MS, action)


def timestamp() -> str:
    """For the record only."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
