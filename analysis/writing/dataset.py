"""Writes a whole dataset."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from analysis.errors import AnalysisError
from analysis.progress import SAVING, Progress, Tracker
from analysis.release import review
from analysis.release.masking import Finder
from analysis.release.release import Release, Reviewed, in_modes
from analysis.saving import staged
from analysis.schema import TABLES, Row, Schema, schema_of
from analysis.writing import (
    chats,
    descriptions,
    package,
    privacy,
    replacing,
    studies,
    tags,
    workbook,
)
from analysis.writing.about import CITATION_FILE, About, checked
from analysis.writing.replacing import LossCheck
from analysis.writing.text_tables import WrittenCells, complete, write_table

log = logging.getLogger(__name__)

Tables = Mapping[str, Iterable[Row]]

ROWS_PER_FLUSH = 5000


def write_dataset(
    folder: str | PathLike[str],
    tables: Tables,
    *,
    files: studies.RoomFiles | None = None,
    release: bool = False,
    withhold: Collection[str] = (),
    modes: Collection[str] = ("live",),
    also_mask: Finder = lambda _text: (),
    about: Mapping[str, object] | None = None,
    reviewed: Reviewed | None = None,
    progress: Progress = lambda _step, _table, _rows: None,
) -> dict[str, int]:
    """Write the tables and what describes them, as `arena export` does; count their rows.

    Each iterable is read once, a row at a time. A table that is not given has no rows, and a key
    that a row lacks is a missing value. `files` gives each room's study file and scripts by path.
    `progress` is told the step, such as "Writing", the table and its rows so far. For "Saving",
    these are the workbook and all of its rows.

    A `release` holds the rooms of these `modes`. It drops any text that holds one of the phrases in
    `withhold`, and besides contact details it masks the spans that `also_mask` finds in a text.
    `about` has the keys of the file for `--about`. `reviewed` is what the command takes from the
    database: without it there are no redactions, and the ids are new each time.

    On any failure, files from an earlier export stay as they were. Raises `AnalysisError` if the
    folder cannot be written without losing or exposing something, or if a table or column is not
    one of a dataset's.
    """
    if unknown := [name for name in tables if name not in TABLES]:
        raise AnalysisError(
            f"A dataset has the tables {', '.join(TABLES)}, but got: {', '.join(unknown)}."
        )
    if withhold and not release:
        raise AnalysisError("Only a release withholds text. Add --release.")
    if about and not release:
        raise AnalysisError("Only a release has a title, authors and a licence. Add --release.")
    target, described = Path(folder), checked(about or {})
    rooms = list(complete("rooms", tables.get("rooms", ())))
    schema, tables = schema_of(rooms), {**tables, "rooms": rooms}
    records = {name: complete(name, tables.get(name, ()), schema) for name in TABLES}
    try:
        privacy.check_place(target, release=release)
        replacing.check_replaceable(target)
        if not release:
            return _private(target, schema, records, files or {}, progress)
        phrases = [withhold] if isinstance(withhold, str) else withhold
        private_list = review.review_path(target)
        with closing(Release(private_list, phrases, also_mask, reviewed or Reviewed())) as public:
            chosen = in_modes(records, modes)
            return _release(target, schema, chosen, files or {}, progress, public, described)
    except OSError as error:
        raise AnalysisError(
            f"Cannot write to the folder {folder}: {error.strerror or error}. "
            "Choose a folder that you may write to, and close any program that has its files open."
        ) from error


def _private(
    folder: Path, schema: Schema, tables: Tables, files: studies.RoomFiles, progress: Progress
) -> dict[str, int]:
    with _replacing(folder, tables, progress) as (stage, watched):
        counts = _write(stage, schema, tags.with_matching_tags(watched), files, progress, About())
        package.write_package(stage, schema, About(), release=False, withholds=False)
        privacy.restrict(stage.rglob("*"))
    privacy.ignore(folder, replacing.NAMES)
    if not replacing.other_files(folder):
        privacy.restrict([folder])
    return counts


def _release(
    folder: Path,
    schema: Schema,
    tables: Tables,
    files: studies.RoomFiles,
    progress: Progress,
    public: Release,
    about: About,
) -> dict[str, int]:
    if package.read(folder).get(package.WITHHOLDS) and not public.withholds:
        raise AnalysisError(
            f"The release in {folder} withholds some texts, and this one would publish them. "
            "Give --withhold again, or choose another folder."
        )
    was_private = bool(package.read(folder)) and not package.is_release(folder)
    with _replacing(folder, tables, progress) as (stage, watched):
        matching = tags.with_matching_tags(watched, public.old_id)
        reading, rereading = Tracker(progress, "Reading"), Tracker(progress, "Checking")
        public.take(reading.tables(matching), rereading)
        rows = {name: public.rows(name) for name in TABLES}
        counts = _write(stage, schema, rows, public.files(files), progress, about, public.unchecked)
        (stage / CITATION_FILE).write_bytes(about.citation().encode())
        package.write_package(stage, schema, about, release=True, withholds=public.withholds)
        usual_mode = stage.stat().st_mode
    privacy.unignore(folder)
    if was_private:
        privacy.unrestrict(folder, usual_mode)
    public.save_review()
    privacy.ignore(folder.resolve().parent, [f"*{review.SUFFIX}"])
    public.report()
    if not about.license:
        log.warning("The release has no licence. Give one, and its authors, with --about.")
    if others := replacing.other_files(folder):
        log.warning("Not part of the release, but in its folder: %s.", ", ".join(others))
    return counts


@contextmanager
def _replacing(folder: Path, tables: Tables, progress: Progress) -> Iterator[tuple[Path, Tables]]:
    """Where to write, and the rows to write. The earlier export goes only if nothing is lost."""
    losses = LossCheck(folder)
    with staged(folder, [studies.FOLDER]) as stage:
        yield stage, {name: losses.watch(name, rows) for name, rows in tables.items()}
        replacing.check_replaceable(folder)  # again, since a large export takes minutes
        losses.check(Tracker(progress, "Comparing the earlier"))


def _flushing(progress: Progress, stage: Path, nameless: Collection[IO[bytes]]) -> Progress:
    """The system would flush a large export in one piece, for which a server's games would wait."""

    def flush_and_tell(step: str, table: str, rows: int) -> None:
        if rows and rows % ROWS_PER_FLUSH == 0:
            for file in nameless:
                os.fsync(file.fileno())
            for path in stage.iterdir():
                # Windows does not let a temporary file be opened twice.
                with suppress(OSError), path.open("r+b") as file:
                    os.fsync(file.fileno())
        progress(step, table, rows)

    return flush_and_tell


def _write(
    stage: Path,
    schema: Schema,
    tables: Tables,
    files: studies.RoomFiles,
    progress: Progress,
    about: About,
    unchecked: str | None = None,
) -> dict[str, int]:
    """Only a release says what is `unchecked`."""
    rooms = list(tables["rooms"])
    tables = {**tables, "rooms": rooms, "tags": tags.distinct(tables["tags"])}
    with ExitStack() as stack:
        nameless = {x: stack.enter_context(TemporaryFile(dir=stage)) for x in tables}
        cells = {name: WrittenCells(file) for name, file in nameless.items()}
        progress = _flushing(progress, stage, nameless.values())
        writing = Tracker(progress, "Writing")
        for name, rows in writing.tables(tables).items():
            write_table(stage, name, rows, schema, cells[name])
        counts = {name: each.count for name, each in cells.items()}
        chats.write_chats(stage, schema, Tracker(progress, "Gathering").tables(cells), writing)
        saving = partial(progress, SAVING, workbook.FILE, sum(counts.values()))
        sheets = Tracker(progress, "Filling the sheet").tables(cells)
        workbook.write_workbook(stage, schema, sheets, saving)
    studies.write_studies(stage, rooms, files)
    (stage / descriptions.CODEBOOK_FILE).write_bytes(descriptions.codebook(schema).encode())
    (stage / package.CARD_FILE).write_bytes(
        descriptions.card(stage, schema, counts, rooms, about, unchecked).encode()
    )
    return counts
