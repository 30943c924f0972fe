"""One process at a time has a room in memory. The database refuses the writes of any other."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update
from sqlmodel import col

from arena.store import changes
from arena.store.tables import GameRow, RoomRow


class Lease(NamedTuple):
    room: str
    epoch: int


def claim(connection: Connection, code: str, owner: str) -> Lease | None:
    """None if there is no such room. Games that another owner left open were interrupted."""
    query = select(col(RoomRow.owner), col(RoomRow.epoch), col(RoomRow.restarts))
    found = connection.execute(query.where(col(RoomRow.code) == code).with_for_update()).first()
    if found is None:
        return None
    restarts = found.restarts + (found.owner is not None)
    change = changes.set_room(code, owner=owner, epoch=found.epoch + 1, restarts=restarts)
    connection.execute(change.statement, change.values)
    if found.owner != owner:
        still_open = (col(GameRow.room) == code, col(GameRow.closed_ms).is_(None))
        connection.execute(update(GameRow).where(*still_open).values(interrupted=True))
    return Lease(code, found.epoch + 1)


def valid(connection: Connection, leases: Collection[Lease]) -> set[Lease]:
    """Those that hold now, and until the end of the transaction."""
    if not leases:
        return set()
    rows = connection.execute(_EPOCHS, {"codes": [lease.room for lease in leases]})
    return {Lease(*row) for row in rows}.intersection(leases)


_EPOCHS = (
    select(col(RoomRow.code), col(RoomRow.epoch))
    .where(col(RoomRow.code).in_(bindparam("codes", expanding=True)))
    .with_for_update(read=True)
)
