"""Opens a file of verdicts or of tags, whatever its kind."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import pandas as pd

from analysis.errors import AnalysisError
from analysis.reading import words
from analysis.reading.cells import known_cells, meanings, refuse
from analysis.reading.delimited import from_delimited
from analysis.reading.layouts import TAGS, VERDICTS, Layout
from analysis.reading.records import from_records, json_records
from analysis.reading.tidy import tidy, unify
from analysis.reading.workbook import ZIP_SIGNATURE, check_size, from_workbook
from analysis.text_files import decode
from analysis.writing.package import stated_encoding

_JSON = re.compile(r'(?:```\w*)?[\s\[]*\{\s*"')


def read_verdicts(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    column: words.Pairs | None = None,
    format: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, JSONL or xlsx table of verdicts, or an export folder.

    The result has the columns of an export's verdicts, with verdict (human, machine, unsure or
    missing) in place of judged_human, then the table's other columns. It is indexed by the file's
    row numbers. A text file's `encoding` is detected unless it is given. `column` and `format` are
    as in `summarize`.
    Raises `AnalysisError`, naming the row and value, for anything wrong or ambiguous.
    """
    file, layout = Path(path), VERDICTS.renaming(column)
    with errors_naming(file):
        file = verdicts_in(file) if file.is_dir() else file
    with errors_naming(file):
        return tidy(read_cells(file, layout, encoding), format=format)


def read_cells(file: Path, layout: Layout, encoding: str | None = None) -> pd.DataFrame:
    """The layout's columns as they stand in the file, indexed by its row numbers."""
    check_size(file.stat().st_size)
    data = file.read_bytes()
    if data.startswith(ZIP_SIGNATURE):
        return from_workbook(data, layout)
    # To detect even ASCII, chardet loads its models, which takes a tenth of a small report's time.
    encoding = encoding or stated_encoding(file)
    text = decode(data, encoding).replace("\r\n", "\n").replace("\r", "\n")
    if _JSON.match(text) or file.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return from_records(json_records(text, layout), layout)
    return from_delimited(text, layout)


@contextmanager
def errors_naming(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AnalysisError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except AnalysisError as error:
        raise AnalysisError(f"{file}: {error}") from None


def table_in(folder: Path, name: str) -> Path | None:
    files = {file.name.lower(): file for file in sorted(folder.glob("*")) if file.is_file()}
    # CSV comes first, as it is the copy in which someone would have flagged further rows.
    wanted = (f"{name}.{suffix}" for suffix in ("csv", "jsonl", "tsv", "xlsx"))
    return next(filter(None, map(files.get, wanted)), None)


def verdicts_in(folder: Path) -> Path:
    if file := table_in(folder, "verdicts"):
        return file
    raise AnalysisError(
        "This folder has no verdicts.csv or verdicts.jsonl. Name an export's folder, or a table."
    )


def read_tags(path: str | PathLike[str], *, encoding: str | None = None) -> pd.DataFrame:
    """Read a table of game_id, kind (strategy or reason), tag and optionally judge_id and coder.

    The result has those five columns, with "" for no judge or coder, and each row once.
    Raises `AnalysisError`, naming the row and value, for anything wrong or ambiguous.
    """
    with errors_naming(Path(path)):
        cells = known_cells(read_cells(Path(path), TAGS, encoding), TAGS)
        cells = cells[cells["tag"] != ""]  # a game that has not been tagged yet
        refuse(cells, cells["game_id"] == "", "game_id", "Name the game in every row")
        kinds = meanings(cells, "kind", words.TAG_KINDS, "Write strategy or reason")
    tags = unify(cells["tag"], typed=True, noun="tag")
    coders = unify(cells["coder"], typed=True, noun="coder")
    return cells.assign(kind=kinds, tag=tags, coder=coders).drop_duplicates()
