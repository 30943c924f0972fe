"""One process at a time has a room in memory. The database refuses the writes of any other."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, Executable, Row, bindparam, select, update
from sqlmodel import col

from arena.store import changes, workers
from arena.store.errors import Elsewhere
from arena.store.tables import GameRow, RoomRow


class Lease(NamedTuple):
    room: str
    epoch: int


def claim(connection: Connection, code: str, owner: str) -> Lease | None:
    """None if there is no such room. Games that another owner left open were interrupted."""
    query = select(col(RoomRow.owner), col(RoomRow.epoch), col(RoomRow.restarts))
    query = query.where(col(RoomRow.code) == code)

    def look(how: Executable) -> Row[Any] | None:
        row = connection.execute(how).first()
        if row and row.owner and not workers.may_take(connection, owner)(row.owner):
            raise Elsewhere
        return row

    # First without the lock, so that asking for another worker's room never holds that room up.
    found = look(query) and look(query.with_for_update())
    if not found:
        return None
    restarts = found.restarts + (found.owner is not None)
    change = changes.set_room(code, owner=owner, epoch=found.epoch + 1, restarts=restarts)
    connection.execute(change.statement, change.values)
    if found.owner != owner:
        still_open = (col(GameRow.room) == code, col(GameRow.closed_ms).is_(None))
        connection.execute(update(GameRow).where(*still_open).values(interrupted=True))
    return Lease(code, found.epoch + 1)


def valid(connection: Connection, leases: Collection[Lease], *, keep: bool = True) -> set[Lease]:
    """Those that hold now, and with `keep` until the end of the transaction."""
    if not leases:
        return set()
    codes = {"codes": [lease.room for lease in leases]}
    rows = connection.execute(_KEPT_EPOCHS if keep else _EPOCHS, codes)
    return {Lease(*row) for row in rows}.intersection(leases)


def open_rooms(connection: Connection) -> dict[str, str | None]:
    """The owner of each room with open games, but for simulated ones, whose players are gone."""
    return {row.code: row.owner for row in connection.execute(_OPEN_ROOMS)}


_EPOCHS = select(col(RoomRow.code), col(RoomRow.epoch)).where(
    col(RoomRow.code).in_(bindparam("codes", expanding=True))
)
_KEPT_EPOCHS = _EPOCHS.order_by(col(RoomRow.code)).with_for_update(key_share=True)
_OPEN_ROOMS = select(col(RoomRow.code), col(RoomRow.owner)).where(
    col(RoomRow.mode) != "simulated",
    col(RoomRow.code).in_(select(col(GameRow.room)).where(col(GameRow.closed_ms).is_(None))),
)
