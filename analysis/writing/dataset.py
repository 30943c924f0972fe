"""Writes a whole dataset."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path

from analysis.errors import AnalysisError
from analysis.release.release import Release
from analysis.release.review import clear_review, review_path
from analysis.schema import TABLES, Row
from analysis.staging import staged
from analysis.writing import card, codebook, ownership, studies
from analysis.writing.package import write_package
from analysis.writing.plain import complete, write_through
from analysis.writing.workbook import workbook

log = logging.getLogger(__name__)

Tables = Mapping[str, Iterable[Row]]
Progress = Callable[[str, str, int], object]
_PROGRESS_ROWS = 1000


def write_dataset(
    folder: str | PathLike[str],
    tables: Tables,
    *,
    files: studies.RoomFiles | None = None,
    release: bool = False,
    withhold: Collection[str] = (),
    progress: Progress = lambda _step, _table, _rows: None,
) -> dict[str, int]:
    """Write the tables and what describes them, as `arena export` does; count their rows.

    Each iterable is read once, a row at a time. A table that is not given has no rows, and a key
    that a row lacks is a missing value. `files` gives each room's study file and scripts by path.
    A `release` also drops any text that holds one of the phrases in `withhold`. `progress` is told
    the step ("Reading", for a release, and "Writing"), the table and its rows so far.

    On any failure, files from an earlier export stay as they were. Raises `AnalysisError` if the
    folder cannot be written, or if a table or column is not one of a dataset's.
    """
    if unknown := [name for name in tables if name not in TABLES]:
        raise AnalysisError(
            f"A dataset has the tables {', '.join(TABLES)}, but got: {', '.join(unknown)}."
        )
    if withhold and not release:
        raise AnalysisError("Only a release withholds text. Add --release.")
    target = Path(folder)
    records = {name: complete(name, tables.get(name, ())) for name in TABLES}
    try:
        ownership.check_replaceable(target)
        if release:
            phrases = [withhold] if isinstance(withhold, str) else withhold
            return _release(target, records, files or {}, phrases, progress)
        with staged(target, [studies.FOLDER]) as stage:
            counts = _write(stage, records, files or {}, progress, release=False)
        clear_review(review_path(target))
    except OSError as error:
        raise AnalysisError(
            f"Cannot write to the folder {folder}: {error.strerror or error}. "
            "Choose a folder that you may write to, and close any program that has its files open."
        ) from error
    return counts


def _release(
    folder: Path,
    tables: Tables,
    files: studies.RoomFiles,
    withhold: Collection[str],
    progress: Progress,
) -> dict[str, int]:
    with closing(Release(review_path(folder), withhold)) as public:
        with staged(folder, [studies.FOLDER]) as stage:
            public.take({x: _tracked("Reading", x, tables[x], progress) for x in tables})
            rows = {name: public.rows(name) for name in TABLES}
            counts = _write(stage, rows, public.files(files), progress, release=True)
            public.save_review()
        public.report()
    if others := ownership.strangers(folder):
        log.warning(
            "Not part of the release, but in its folder: %s. Move them before you publish it.",
            ", ".join(others),
        )
    return counts


def _write(
    stage: Path, tables: Tables, files: studies.RoomFiles, progress: Progress, *, release: bool
) -> dict[str, int]:
    rooms, counts = list(tables["rooms"]), {}
    with workbook(stage) as book:
        for name, rows in {**tables, "rooms": rooms}.items():
            cells = write_through(stage, name, _tracked("Writing", name, rows, progress))
            with closing(cells):
                counts[name] = book.add(name, TABLES[name].names, cells)
    studies.write_studies(stage, rooms, files)
    (stage / codebook.FILE).write_bytes(codebook.codebook().encode())
    (stage / card.FILE).write_bytes(card.card(stage, counts, rooms, release=release).encode())
    write_package(stage, card.TITLE)
    return counts


def _tracked(step: str, table: str, rows: Iterable[Row], progress: Progress) -> Iterator[Row]:
    count = 0
    for count, row in enumerate(rows, start=1):
        if count % _PROGRESS_ROWS == 0:
            progress(step, table, count)
        yield row
    if not count or count % _PROGRESS_ROWS:
        progress(step, table, count)
