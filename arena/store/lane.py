"""The one lane to the database. Whoever finds it free commits all that has queued up."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from arena.store import ownership
from arena.store.changes import Change
from arena.store.database import transaction
from arena.store.errors import StaleOwner, StoreError
from arena.store.ownership import Lease

T = TypeVar("T")


class Offload(Protocol):
    def __call__(self, work: Callable[[], T]) -> T:
        """Run blocking work where it holds up nobody but the caller."""


@dataclass(slots=True)
class _Write:
    changes: Sequence[Change]
    lease: Lease | None
    finished: bool = False
    error: Exception | None = None


class Lane:
    def __init__(self, connection: Connection, offload: Offload) -> None:
        self._connection = connection
        self._offload = offload
        self._turn = threading.Lock()
        self._queued: list[_Write] = []

    def commit(self, changes: Sequence[Change], lease: Lease | None = None) -> None:
        """Returns once all of the changes are on disk. Raises `StoreError` if none is."""
        write = _Write(changes, lease)
        self._queued.append(write)
        with self._turn:
            if not write.finished:
                batch, self._queued = self._queued, []
                self._offload(lambda: self._commit_batch(batch))
        if write.error:
            raise _store_error(write.error)

    def read(self, query: Callable[[Connection], T]) -> T:
        return self._run(query, writes=False)

    def transact(self, work: Callable[[Connection], T], lease: Lease | None = None) -> T:
        """For a write that depends on what it reads."""

        def fenced(connection: Connection) -> T:
            if lease and not ownership.valid(connection, [lease]):
                raise _stale(lease)
            return work(connection)

        return self._run(fenced, writes=True)

    def alone(self, work: Callable[[Connection], T]) -> T:
        """For work that begins its own transactions, or must be outside any."""
        return self._run(work, writes=None)

    def close(self) -> None:
        """Waits for the writes that are already queued."""
        with self._turn:
            self._offload(self._connection.close)

    def _run(self, work: Callable[[Connection], T], *, writes: bool | None) -> T:
        def run() -> T | SQLAlchemyError | StoreError:
            try:
                if writes is None:
                    return work(self._connection)
                with transaction(self._connection, writes=writes):
                    return work(self._connection)
            except (SQLAlchemyError, StoreError) as error:
                return error

        with self._turn:
            result = self._offload(run)
        if isinstance(result, SQLAlchemyError | StoreError):
            raise _store_error(result)
        return result

    def _commit_batch(self, batch: list[_Write]) -> None:
        error = self._attempt(batch)
        # A locked or full database fails everyone. Any other fault may be one game's alone.
        separately = len(batch) > 1 and error and not isinstance(error, OperationalError)
        for write in batch:
            failure = self._attempt([write]) if separately else error
            write.error, write.finished = write.error or failure, True

    def _attempt(self, batch: list[_Write]) -> Exception | None:
        try:
            with transaction(self._connection, writes=True):
                held = ownership.valid(self._connection, {x.lease for x in batch if x.lease})
                for write in batch:
                    if write.lease and write.lease not in held:
                        write.error = _stale(write.lease)
                self._execute(each for write in batch if not write.error for each in write.changes)
        except Exception as error:
            return error
        return None

    def _execute(self, changes: Iterable[Change]) -> None:
        """Neighbours of the same shape go in one call, which is most of the cost."""
        for _, alike in groupby(changes, lambda each: (id(each.statement), *(each.values or ()))):
            first, *others = alike
            rows = [each.values or {} for each in (first, *others)]
            self._connection.execute(first.statement, rows if others else first.values)


def _stale(lease: Lease) -> StaleOwner:
    return StaleOwner(f"Room {lease.room} was changed by another process, and is being reloaded.")


def _store_error(error: Exception) -> StoreError:
    if isinstance(error, StoreError):
        return error
    return StoreError(f"The database failed: {getattr(error, 'orig', None) or error}.")
