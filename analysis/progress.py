"""Tells a caller how far a long job has got, as its rows pass."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Progress = Callable[[str, str, int], object]
"""Takes the step, the table and its rows so far."""

SAVING = "Saving"
"""The one step that cannot be counted. It is told once, with the file and all of its rows."""
_ROWS_PER_CALL = 1000


class Tracker(NamedTuple):
    progress: Progress
    step: str

    def rows(self, table: str, rows: Iterable[T]) -> Iterator[T]:
        count = 0
        for count, row in enumerate(rows, start=1):
            if count % _ROWS_PER_CALL == 0:
                self.progress(self.step, table, count)
            yield row
        if not count or count % _ROWS_PER_CALL:
            self.progress(self.step, table, count)

    def tables(self, tables: Mapping[str, Iterable[T]]) -> dict[str, Iterator[T]]:
        return {name: self.rows(name, rows) for name, rows in tables.items()}
