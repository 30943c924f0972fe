"""Writes a table as CSV and as JSONL."""

import csv
import json
import pickle
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from analysis.errors import AnalysisError
from analysis.schema import TABLES, Row, Schema

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_PLAIN = frozenset({str, int, float, bool, type(None)})
_NESTED = (list, tuple, dict)
# JSON allows these raw, but `str.splitlines` and some editors end a line at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def complete(
    name: str, rows: Iterable[Row], schema: Schema = TABLES
) -> Iterator[dict[str, object]]:
    """Each row with all of the table's columns, in order."""
    blank = dict.fromkeys(schema[name].names)
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, (dict, Mapping)):
            raise AnalysisError(f"Row {number} of {name} should map columns to values.")
        record = {**blank, **row}
        if len(record) > len(blank):
            unknown = ", ".join(key for key in row if key not in blank)
            raise AnalysisError(f"Row {number} of {name} has an unknown column: {unknown}.")
        yield record


class WrittenCells:
    """A table's rows as lists, with arrays and objects as JSON text, in a nameless file.

    These are read much faster than the JSONL, whose traces would have to be parsed.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.count = 0

    def append(self, cells: list[object]) -> None:
        pickle.dump(cells, self._file)
        self.count += 1

    def __iter__(self) -> Iterator[list[object]]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self.count))


def write_table(
    folder: Path, name: str, records: Iterable[Row], schema: Schema, written: WrittenCells
) -> None:
    """Writes complete rows. In CSV, arrays and objects are JSON text."""
    with (
        (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as csv_file,
        (folder / f"{name}.jsonl").open("w", encoding="utf-8", newline="") as jsonl_file,
    ):
        # Rows end in CRLF, as in RFC 4180. With LF, Python 3.11 leaves a lone CR unquoted.
        writer = csv.writer(csv_file)
        writer.writerow(schema[name].names)
        for number, record in enumerate(records, start=1):
            try:
                line, cells = _encoded(record)
                jsonl_file.write(line + "\n")
                writer.writerow(
                    ["true" if x is True else "false" if x is False else x for x in cells]
                )
            except (TypeError, ValueError) as error:
                raise AnalysisError(
                    f"Row {number} of {name} cannot be written: {error}."
                ) from error
            written.append(cells)


def _encoded(record: Row) -> tuple[str, list[object]]:
    """The JSON line and the cells. Traces are most of an export, so each is encoded only once."""
    if _PLAIN.issuperset(map(type, record.values())):
        return as_json(record), list(record.values())
    nested = {name: as_json(x) for name, x in record.items() if isinstance(x, _NESTED)}
    line = as_json({**record, **dict.fromkeys(nested)})
    for name, text in reversed(nested.items()):
        # Within a string the quotes would be escaped, so this finds only the key.
        line = line.replace(f'"{name}": null', f'"{name}": {text}', 1)
    return line, list({**record, **nested}.values())


def as_json(value: object) -> str:
    text = _encode(value)
    return text if text.isascii() else _LINE_BREAKS.sub(lambda m: f"\\u{ord(m[0]):04x}", text)
