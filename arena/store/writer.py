"""The server's one connection that writes to the database, and whether it can store.

Writes share commits: the first to queue commits all that join it meanwhile.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Protocol, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError

from arena.languages import Translatable
from arena.store.changes import SET_SETTING, Change
from arena.store.connections import cause, is_shared, transaction
from arena.store.errors import Elsewhere, StaleOwner, StoreError, Unavailable
from arena.store.leases import Lease, valid

STALLED_SECONDS = 10
PROBE_BYTES = 32_768

FULL = Translatable("its disk is full. Free some space")
FAILING = Translatable("its disk is full or failing. Free some space, or check the disk")
LOCKED = Translatable("another program has locked its database. Close that program")
READ_ONLY = Translatable("its database is read-only. Let the server write to it")
DOWN = Translatable("it cannot reach its database. Check that the database is running")
STALLED = Translatable("its database is not answering. Check the database and its disk")

# By how SQLite's name for the error, or PostgreSQL's SQLSTATE, begins.
_REASONS = {
    ("SQLITE_FULL", "53100"): FULL,
    ("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_CORRUPT", "SQLITE_NOTADB", "58"): FAILING,
    ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03"): LOCKED,
    ("SQLITE_READONLY", "25006"): READ_ONLY,
    ("08", "53", "57P"): DOWN,
}

log = logging.getLogger("arena")

T = TypeVar("T")


class Health:
    def __init__(self, *, of_reader: bool = False) -> None:
        """A reader's failure says nothing of storing: its connection may have been cut long ago."""
        self._of_reader = of_reader
        self.failures = 0
        self.waiting_since: float | None = None
        """When the database was given the work that it has now."""
        self._reason: str | None = None

    @property
    def failing(self) -> bool:
        return self._reason is not None

    @property
    def problem(self) -> str | None:
        reason = STALLED if self._is_stalled() else self._reason
        return _in_words(reason) if reason else None

    @property
    def answers(self) -> bool:
        """A full or locked database can still be read."""
        return self._reason != DOWN and not self._is_stalled()

    def note(self, error: Exception) -> StoreError:
        """Returns what the caller is to raise."""
        if isinstance(error, StoreError):
            return error
        reason = outage(error)
        if reason is None:
            return StoreError(f"The database failed: {cause(error)}.")
        if not self._of_reader:
            if not self.failing:
                log.error("%s (%s)", _in_words(reason), cause(error))
            self._reason = reason
            self.failures += 1
        return Unavailable(_in_words(reason))

    @contextmanager
    def waiting(self) -> Iterator[None]:
        self.waiting_since = time.monotonic()
        try:
            yield
        finally:
            self.waiting_since = None

    def recovered(self) -> None:
        if self.failing:
            log.warning("The server can save again.")
            self._reason = None

    def _is_stalled(self) -> bool:
        since = self.waiting_since
        return since is not None and time.monotonic() - since > STALLED_SECONDS


def outage(error: Exception) -> str | None:
    """Why the database fails everyone. None if the fault may be one write's alone."""
    if not isinstance(error, DBAPIError):
        return None
    code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None)
    if error.connection_invalidated or (isinstance(error, OperationalError) and not code):
        return DOWN
    return next((why for codes, why in _REASONS.items() if (code or "").startswith(codes)), None)


def probes() -> list[Change]:
    """To commit one by one. The first needs space, since a full disk still takes small updates."""
    values = (secrets.token_hex(PROBE_BYTES // 2), "")
    return [Change(SET_SETTING, {"name": "probe", "value": value}) for value in values]


def _in_words(reason: str) -> str:
    return Translatable(
        "The server cannot save anything, because {reason}. Nothing that was saved is lost.",
        reason=reason,
    )


class Offload(Protocol):
    def __call__(self, work: Callable[[], T], /) -> T:
        """Run blocking work where it holds up nobody but the caller."""


class Event(Protocol):
    def wait(self) -> object: ...

    def set(self) -> None: ...


@dataclass(slots=True)
class _Write:
    changes: Sequence[Change]
    lease: Lease | None
    finished: bool = False
    error: Exception | None = None

    def finish(self, error: Exception | None) -> None:
        self.error, self.finished = self.error or error, True


@dataclass(slots=True)
class _Batch:
    over: Event
    writes: list[_Write] = field(default_factory=list)


class Writer:
    def __init__(
        self,
        connection: Connection,
        offload: Offload,
        reader: "Writer | None" = None,
        new_event: Callable[[], Event] = threading.Event,
    ) -> None:
        """`reader` has a read-only connection and a thread of its own."""
        self.reader = reader or self
        self.health = Health()
        if reader:
            reader.health = Health(of_reader=True)
        self.shared = is_shared(connection)
        self._connection = connection
        self._offload = offload
        self._connection_lock = threading.Lock()
        self._turn = threading.Lock()
        """Work other than commits queues here, so that a commit waits for one piece at most."""
        self._queue_lock = threading.Lock()
        self._new_event = new_event
        self._next = _Batch(new_event())
        self._in_doubt: set[Lease] = set()

    @property
    def problem(self) -> str | None:
        return self.health.problem

    def commit(self, changes: Sequence[Change], lease: Lease | None = None) -> None:
        """Returns once all of the changes are on disk. They are stored whole or not at all."""
        write = _Write(changes, lease)
        with self._queue_lock:
            batch = self._next
            batch.writes.append(write)
        if batch.writes[0] is write:
            self._commit_queue(batch)
        else:
            # An event wakes all waiters at once. The lock would wake one in each turn of the loop.
            batch.over.wait()
        if write.error:
            raise self.health.note(write.error)
        if not write.finished:
            raise StoreError("The database was interrupted.")

    def read(self, query: Callable[[Connection], T]) -> T:
        return self._run(query, writes=False)

    def read_apart(self, query: Callable[[Connection], T]) -> T:
        with suppress(Unavailable):  # an idle connection learns of an outage long after its end
            return self.reader.read(query)
        return self.read(query)

    def glance(self, query: Callable[[Connection], T], otherwise: T) -> T:
        """Returns `otherwise` while the database is down, so that the console can still say so."""
        with suppress(Unavailable):
            if self.health.answers:
                return self.read(query)
        return otherwise

    def transact(self, work: Callable[[Connection], T], lease: Lease | None = None) -> T:
        """For a write that depends on what it reads."""

        def fenced(connection: Connection) -> T:
            if lease and not self._held([lease]):
                raise _stale(lease)
            return work(connection)

        return self._run(fenced, writes=True, leases=[lease] if lease else [])

    def valid(self, leases: Collection[Lease]) -> set[Lease]:
        return self.read(lambda db: valid(db, leases, keep=False)) - self._in_doubt

    def alone(self, work: Callable[[Connection], T], *, unread: bool = False) -> T:
        """For work that begins its own transactions, or must be outside any.

        If `unread`, it first waits for the reader, and keeps it waiting.
        """
        with self.reader._turn if unread and self.reader is not self else nullcontext():
            return self._run(work, writes=None)

    def close(self) -> None:
        """Waits for the writes that are already queued."""
        if self.reader is not self:
            self.reader.close()
        with self._connection_lock:
            self._offload(self._connection.close)

    def _commit_queue(self, batch: _Batch) -> None:
        with self._connection_lock:
            with self._queue_lock:
                self._next = _Batch(self._new_event())
            try:
                self._offloaded(lambda: self._commit_batch(batch.writes))
            finally:
                batch.over.set()

    def _run(
        self, work: Callable[[Connection], T], *, writes: bool | None, leases: Iterable[Lease] = ()
    ) -> T:
        def run() -> T | SQLAlchemyError | StoreError:
            try:
                if writes is None:
                    return work(self._connection)
                with self._transaction(leases, writes=writes):
                    return work(self._connection)
            except (SQLAlchemyError, StoreError) as error:
                return error

        with self._turn, self._connection_lock:
            result = self._offloaded(run)
        if isinstance(result, SQLAlchemyError | StoreError):
            raise self.health.note(result)
        return result

    def _offloaded(self, work: Callable[[], T]) -> T:
        with self.health.waiting():
            return self._offload(work)

    @contextmanager
    def _transaction(self, leases: Iterable[Lease], *, writes: bool) -> Iterator[None]:
        if self._connection.closed:
            raise Elsewhere
        committing = False
        try:
            # While the database is failing, give up on a lock quickly.
            with transaction(self._connection, writes=writes, brief=self.health.failing):
                yield
                committing = True
        except DBAPIError as error:
            if committing and error.connection_invalidated:
                # Nobody knows whether it was stored, so these rooms must be read afresh.
                self._in_doubt.update(leases)
            raise

    def _held(self, leases: Collection[Lease]) -> set[Lease]:
        return valid(self._connection, leases) - self._in_doubt

    def _commit_batch(self, batch: list[_Write]) -> None:
        error = self._attempt(batch)
        # A locked or full database fails everyone. Any other fault may be one game's alone.
        separately = len(batch) > 1 and error and not outage(error)
        for write in batch:
            write.finish(self._attempt([write]) if separately else error)

    def _attempt(self, batch: list[_Write]) -> Exception | None:
        leases = {write.lease for write in batch if write.lease}
        try:
            with self._transaction(leases, writes=True):
                held = self._held(leases)
                for write in batch:
                    if write.lease and write.lease not in held:
                        write.finish(_stale(write.lease))
                self._execute([x for write in batch if not write.error for x in write.changes])
        except Exception as error:
            return error
        return None

    def _execute(self, changes: Iterable[Change]) -> None:
        """Consecutive changes of one shape share a call, since calls are most of the cost."""
        for _, alike in groupby(changes, lambda each: (id(each.statement), *(each.values or ()))):
            first, *others = alike
            rows = [each.values or {} for each in (first, *others)]
            self._connection.execute(first.statement, rows if others else first.values)


def _stale(lease: Lease) -> StaleOwner:
    return StaleOwner(f"Room {lease.room} was changed by another process, and is being reloaded.")
