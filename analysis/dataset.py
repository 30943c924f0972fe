"""Writes the tables of a dataset as CSV and JSONL."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from analysis.errors import AnalysisError
from analysis.schema import TABLES
from analysis.staging import staged

Row = Mapping[str, object]

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
# JSON allows these raw, but `str.splitlines` and some editors end a line at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def write_dataset(folder: Path, tables: Mapping[str, Iterable[Row]]) -> dict[str, int]:
    """Write verdicts, messages, games and players as NAME.csv and NAME.jsonl; count their rows.

    Each iterable is read once, a row at a time. A key that a row lacks is a missing value.
    On any failure, files from an earlier export stay as they were. Raises `AnalysisError` if the
    folder cannot be written, or if a table or column is not one of a dataset's.
    """
    if not set(tables) <= set(TABLES):
        raise AnalysisError(
            f"A dataset has the tables {', '.join(TABLES)}, but got: {', '.join(tables) or 'none'}."
        )
    try:
        with staged(Path(folder)) as stage:
            return {name: _write_table(stage, name, tables.get(name, ())) for name in TABLES}
    except OSError as error:
        raise AnalysisError(
            f"Cannot write to the folder {folder}: {error.strerror or error}. "
            "Choose a folder that you may write to, and close any program that has its files open."
        ) from error


def _write_table(folder: Path, name: str, rows: Iterable[Row]) -> int:
    blank = dict.fromkeys(TABLES[name].names)
    count = 0
    with (
        (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as csv_file,
        (folder / f"{name}.jsonl").open("w", encoding="utf-8", newline="") as jsonl_file,
    ):
        # Rows end in CRLF, as in RFC 4180. With LF, Python 3.11 leaves a lone CR unquoted.
        writer = csv.writer(csv_file)
        writer.writerow(blank)
        for count, row in enumerate(rows, start=1):
            record = {**blank, **row}
            if len(record) > len(blank):
                unknown = ", ".join(key for key in row if key not in blank)
                raise AnalysisError(f"Row {count} of {name} has an unknown column: {unknown}.")
            try:
                jsonl_file.write(_json(record) + "\n")
                writer.writerow([_cell(value) for value in record.values()])
            except (TypeError, ValueError) as error:
                raise AnalysisError(f"Row {count} of {name} cannot be written: {error}.") from error
    return count


def _json(value: object) -> str:
    return _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", _encode(value))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    return _json(value) if isinstance(value, list | tuple | dict) else value
