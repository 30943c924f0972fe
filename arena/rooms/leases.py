"""This process's right to run its rooms, among those that share the database."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from operator import call

from sqlalchemy import Connection

from arena.rooms.services import Cancel, Clock, Services, T
from arena.store import leases
from arena.store.changes import Change
from arena.store.erasure import visits
from arena.store.errors import StaleOwner, StoreError
from arena.store.leases import Lease
from arena.store.writer import Offload, Writer


class RoomLease:
    """A room's store and clock. Once the lease ends, nothing of that room is written or runs."""

    def __init__(
        self, writer: Writer, clock: Clock, lease: Lease, on_end: Callable[[], None]
    ) -> None:
        self.lease = lease
        self.ended = False
        self._around_write: Offload = call
        self.now_ms = clock.now_ms
        self.read, self.read_apart, self.glance = writer.read, writer.read_apart, writer.glance
        self._writer, self._clock, self._on_end = writer, clock, on_end

    @property
    def problem(self) -> str | None:
        return self._writer.problem

    def surround_writes(self, around: Offload) -> None:
        self._around_write = around

    def commit(self, changes: Sequence[Change]) -> None:
        self._write(partial(self._writer.commit, changes, self.lease))

    def transact(self, work: Callable[[Connection], T]) -> T:
        return self._write(partial(self._writer.transact, work, self.lease))

    def _write(self, write: Callable[[], T]) -> T:
        try:
            return self._around_write(write)
        except StaleOwner:
            self.end()
            raise

    def call_later(self, delay_ms: int, action: Callable[[], object]) -> Cancel:
        return self._clock.call_later(delay_ms, lambda: self.ended or action())

    def end(self) -> None:
        if not self.ended:
            self.ended = True
            self._on_end()


class Worker:
    def __init__(self, writer: Writer, services: Services) -> None:
        self.stopping = False
        self._has_lease = False
        self._name = secrets.token_hex(8)
        self._writer, self._services = writer, services

    def start(self) -> None:
        if self._writer.shared:
            self._has_lease = True
            self._renew()

    def stop(self) -> None:
        self.stopping = True

    def resign(self) -> None:
        if self._writer.shared:
            with suppress(StoreError):
                self._writer.transact(lambda db: leases.resign(db, self._name))

    def claim(self, code: str) -> Lease | None:
        def claim(db: Connection) -> Lease | None:
            lease = leases.claim(db, code, self._name)
            if lease and self._has_lease:
                # After a stall this worker looks dead, and others would take the room at once.
                leases.renew(db, self._name)
            return lease

        return self._writer.transact(claim)

    def orphans(self, *, starting: bool) -> set[str]:
        """The rooms with open games or practice visits that no other living worker runs."""

        def find(db: Connection) -> set[str]:
            owners = leases.open_rooms(db)
            if not (starting or self._writer.shared):
                return {code for code, owner in owners.items() if owner == self._name}
            owners |= visits.visited_rooms(db)
            may_take = leases.may_take(db, self._name)
            return {code for code, owner in owners.items() if may_take(owner)}

        return self._writer.read(find)

    def _renew(self) -> None:
        def renew(db: Connection) -> None:
            # Checked inside the transaction, so that no renewal is stored after `resign`.
            if not self.stopping:
                leases.renew(db, self._name)

        self._writer.transact(renew)
        self._services.later(leases.RENEW_MS, self._renew)
