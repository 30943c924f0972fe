"""Holds rows on disk, and gives them back in another order."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from analysis.errors import AnalysisError
from analysis.schema import Row


class Spool:
    def __init__(self) -> None:
        # A database with no name is a file that no other program sees, and that dies with this one.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE spool (shelf TEXT, place TEXT, content BLOB)")

    def put(self, shelf: str, rows: Iterable[tuple[str, Row]]) -> None:
        values = ((shelf, place, pickle.dumps(row)) for place, row in rows)
        with _explained():
            self._db.executemany("INSERT INTO spool VALUES (?, ?, ?)", values)

    def rows(self, shelf: str) -> Iterator[dict[str, Any]]:
        """By their places, and within one place as they were put."""
        query = "SELECT content FROM spool WHERE shelf = ? ORDER BY place, rowid"
        with _explained():
            for (content,) in self._db.execute(query, (shelf,)):
                yield pickle.loads(content)

    def close(self) -> None:
        self._db.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise AnalysisError(
            f"Cannot use the temporary folder: {error}. Free some space, or set TMPDIR."
        ) from error
