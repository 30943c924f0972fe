"""The one lane to the database. Whoever finds it free commits all that has queued up."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from arena.store.changes import Change
from arena.store.errors import StoreError

T = TypeVar("T")


class Offload(Protocol):
    def __call__(self, work: Callable[[], T]) -> T:
        """Run blocking work where it holds up nobody but the caller."""


@dataclass
class _Write:
    changes: Sequence[Change]
    finished: bool = False
    error: Exception | None = None


class Lane:
    def __init__(self, connection: Connection, offload: Offload) -> None:
        self._connection = connection
        self._offload = offload
        self._turn = threading.Lock()
        self._queued: list[_Write] = []

    def commit(self, changes: Sequence[Change]) -> None:
        """Returns once all of the changes are on disk. Raises `StoreError` if none is."""
        write = _Write(changes)
        self._queued.append(write)
        with self._turn:
            if not write.finished:
                batch, self._queued = self._queued, []
                self._offload(lambda: self._commit_batch(batch))
        if write.error:
            raise _store_error(write.error) from write.error

    def read(self, query: Callable[[Connection], T]) -> T:
        def run() -> T | SQLAlchemyError:
            try:
                with self._connection.begin():
                    return query(self._connection)
            except SQLAlchemyError as error:
                return error

        with self._turn:
            result = self._offload(run)
        if isinstance(result, SQLAlchemyError):
            raise _store_error(result) from result
        return result

    def close(self) -> None:
        """Waits for the writes that are already queued."""
        with self._turn:
            self._offload(self._connection.close)

    def _commit_batch(self, batch: list[_Write]) -> None:
        error = self._attempt(batch)
        # A locked or full database fails everyone. Any other fault may be one game's alone.
        separately = len(batch) > 1 and error and not isinstance(error, OperationalError)
        for write in batch:
            write.error = self._attempt([write]) if separately else error
            write.finished = True

    def _attempt(self, batch: list[_Write]) -> Exception | None:
        try:
            with self._connection.begin():
                for write in batch:
                    for change in write.changes:
                        self._connection.execute(change.statement, change.values)
        except Exception as error:
            return error
        return None


def _store_error(error: Exception) -> StoreError:
    return StoreError(f"The database failed: {getattr(error, 'orig', None) or error}.")
