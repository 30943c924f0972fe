"""Nobody is waiting on a simulation's acknowledgements, so its writes share large commits."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from arena.store.changes import Change
from arena.store.errors import StoreError
from arena.store.lane import Lane, T
from arena.store.ownership import Lease

CHANGES_AT_ONCE = 1000


class Stopped(Exception):
    """Not a `StoreError`, which a room would answer by trying the last write again for ever."""


class BatchingLane(Lane):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection, lambda work: work())
        self._saved: list[Change] = []
        self._lease: Lease | None = None

    def commit(self, changes: Sequence[Change], lease: Lease | None = None) -> None:
        if lease != self._lease or len(self._saved) >= CHANGES_AT_ONCE:
            self._flush()
        self._saved += changes
        self._lease = lease

    def read(self, query: Callable[[Connection], T]) -> T:
        self._flush()
        return super().read(query)

    def transact(self, work: Callable[[Connection], T], lease: Lease | None = None) -> T:
        self._flush()
        return super().transact(work, lease)

    def close(self) -> None:
        try:
            self._flush()
        finally:
            super().close()

    def _flush(self) -> None:
        changes, self._saved = self._saved, []
        try:
            if changes:
                super().commit(changes, self._lease)
        except StoreError as error:
            raise Stopped(f"The simulation stopped. {error}") from error
