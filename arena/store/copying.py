"""Copies every row between SQLite and PostgreSQL, at whatever revision both are."""

from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    MetaData,
    Table,
    Text,
    cast,
    column,
    func,
    insert,
    select,
    table,
)

from arena.store.connections import is_shared
from arena.store.schema import VERSION_TABLE

ROWS_AT_ONCE = 2000
_NOT_DATA = (VERSION_TABLE, "worker")


def copy_tables(source: Connection, target: Connection) -> None:
    found = MetaData()
    found.reflect(target)
    for each in found.sorted_tables:
        if each.name not in _NOT_DATA:
            _copy(each, source, target)


def _copy(stored: Table, source: Connection, target: Connection) -> None:
    # JSON travels as its text, so that it arrives exactly as it left.
    read = select(*(cast(x, Text).label(x.name) if _is_json(x) else x for x in stored.columns))
    columns = (column(x.name, None if _is_json(x) else x.type) for x in stored.columns)
    write = insert(table(stored.name, *columns))
    with source.execute(read, execution_options={"yield_per": ROWS_AT_ONCE}) as found:
        for rows in found.mappings().partitions(ROWS_AT_ONCE):
            target.execute(write, [dict(row) for row in rows])
    if is_shared(target) and (counter := stored.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(stored.name, counter.name)
        target.execute(select(func.setval(sequence, func.max(counter))))


def _is_json(stored: Column[Any]) -> bool:
    return isinstance(stored.type, JSON)
