"""Refuses to replace a person's own files, or an export with games that the new one lacks."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from analysis.errors import AnalysisError
from analysis.progress import Tracker
from analysis.saving import not_ours
from analysis.schema import MODES, TABLES, Row
from analysis.writing import about, chats, descriptions, package, studies, workbook

NAMES = (
    *(f"{table}.{kind}" for table in TABLES for kind in ("csv", "jsonl")),
    *(
        workbook.FILE,
        package.FILE,
        descriptions.CODEBOOK_FILE,
        package.CARD_FILE,
        about.CITATION_FILE,
        chats.FILE,
        studies.FOLDER,
    ),
)
_SYSTEM_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}


def check_replaceable(folder: Path) -> None:
    described = package.read(folder)
    if (folder / package.FILE).exists() and not package.is_unchanged(described):
        raise not_ours(folder / package.FILE)
    hashes = package.hashes(described)
    files = [folder / name for name in NAMES if name != package.FILE]
    for file in [*files, *(folder / studies.FOLDER).rglob("*")]:
        if file.is_symlink() and not file.exists():
            raise not_ours(file)
        is_work = file.is_file() and file.name not in _SYSTEM_FILES
        if is_work and hashes.get(file.relative_to(folder).as_posix()) != package.hash_of(file):
            raise not_ours(file)


def other_files(folder: Path) -> list[str]:
    """What else the folder holds, and would be published with it."""
    own = {*NAMES, ".git", ".gitattributes", ".gitignore", *_SYSTEM_FILES}
    return sorted(each.name for each in folder.iterdir() if each.name not in own)


RowKey = tuple[str, ...]

_MOST_ROOMS_NAMED = 5
# The columns that identify a row later. Neither later play nor an erasure changes them.
_BY_ID = {"rooms": ("room",), "games": ("game_id",), "verdicts": ("game_id",)}
# A release may have other ids than the last, but its games are told apart by their milliseconds.
_BY_CONTENT = {
    "rooms": ("mode", "study_hash"),
    "games": ("mode", "format", "round"),
    "verdicts": ("mode", "wait_ms"),
    "messages": ("conversation", "n", "at_ms"),
}


class LossCheck:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._earlier = package.read(folder)
        self._is_release = package.is_release(folder)
        self._columns = {} if not self._earlier else _BY_CONTENT if self._is_release else _BY_ID
        self._coming: Counter[RowKey] = Counter()

    def watch(self, table: str, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if table in self._columns:
                self._coming[self._row_key(table, row)] += 1
            yield row

    def check(self, tracker: Tracker) -> None:
        """Raises if an earlier row is not among the new ones. Call it once all are watched."""
        lost: dict[str, set[object]] = {table: set() for table in _BY_CONTENT}
        rooms, spared = set(), set()
        for table in self._columns:
            for row in tracker.rows(table, _rows(self._folder, table)):
                key, mark = (
                    row["room" if table == "rooms" else "game_id"],
                    self._row_key(table, row),
                )
                if key in spared or row.get("mode") in self._unasked_modes():
                    spared.add(key)
                elif self._coming[mark]:
                    self._coming[mark] -= 1
                else:
                    lost[table].add(key)
                    rooms.add(row.get("room"))
        games = max(len(keys) for table, keys in lost.items() if table != "rooms")
        if games or lost["rooms"]:
            raise self._refusal(games, len(lost["rooms"]), sorted(map(str, filter(None, rooms))))

    def _unasked_modes(self) -> tuple[str, ...]:
        """The first version exported these rooms without being asked to, and they may go."""
        if package.RELEASE in self._earlier:
            return ()
        return tuple(x for x in MODES if x != "live") if self._is_release else ("practice",)

    def _row_key(self, table: str, row: Row) -> RowKey:
        values = (row.get(column) for column in self._columns[table])
        return table, *("" if value is None else str(value) for value in values)

    def _refusal(self, games: int, rooms: int, codes: list[str]) -> AnalysisError:
        counts = [(games, "game"), (rooms, "room")]
        what = " and ".join(f"{n:,} {noun}{'s' * (n > 1)}" for n, noun in counts if n)
        if codes and not self._is_release:
            what += f" (see {', '.join(codes[:_MOST_ROOMS_NAMED])})"
        return AnalysisError(
            f"Replacing the export in {self._folder} would lose {what}, and it may be the only "
            "copy. A room was deleted, is in another database, or is left out this time "
            "(see --room and --include). Export to another folder, or delete the earlier export "
            "if you no longer want it."
        )


def _rows(folder: Path, table: str) -> Iterator[Row]:
    """The earlier export's rows, from its JSONL or else its CSV."""
    if (file := folder / f"{table}.jsonl").is_file():
        with file.open("rb") as lines:
            yield from map(json.loads, lines)
    elif (file := folder / f"{table}.csv").is_file():
        csv.field_size_limit(2**31 - 1)
        with file.open(encoding="utf-8", newline="") as text:
            yield from csv.DictReader(text)
