"""Reads CSV and its relatives, with whatever people leave above, between and below the rows."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from analysis.errors import AnalysisError
from analysis.reading.headers import lacking, locate, positions, require
from analysis.reading.words import JUDGED_HUMAN, as_text, fold

log = logging.getLogger(__name__)

_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 100
_RULE = re.compile(r"[\s:=-]*")  # a blank row, or a line drawn under the header
_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal"}


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    cells: list[str]


def from_delimited(text: str) -> pd.DataFrame:
    """The known columns of each row under the header, indexed by row number."""
    # An unclosed quote makes one huge cell, and should be reported as what it is.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = [line + "\n" for line in text.split("\n")]
    start, separator = _find_header(lines)
    header, *rows = _rows(lines, start, separator)
    require(header.cells)
    columns = positions(header.cells)
    rows = _without_remarks([row for row in rows if not _is_filler(row, header)], columns)
    for row in rows:
        _fit(row, header, separator)
    return pd.DataFrame(
        {column: [row.cells[index] for row in rows] for column, index in columns.items()},
        index=[row.number for row in rows],
        dtype=object,
    )


def _find_header(lines: list[str]) -> tuple[int, str]:
    """The line and separator that come closest to giving the required columns."""

    def faults(candidate: tuple[int, str]) -> tuple[int, int]:
        index, separator = candidate
        cells = next(csv.reader([lines[index]], delimiter=separator, skipinitialspace=True))
        found = locate(cells)
        return len(lacking(found)), -len(found) if found and len(cells) > 1 else len(cells) < 2

    filled = [index for index, line in enumerate(lines) if line.strip()][:_MOST_TITLE_ROWS]
    if not filled:
        raise AnalysisError("The file is empty. Start it with a header such as witness,verdict.")
    candidates = [(index, separator) for index in filled for separator in _SEPARATORS]
    complete = (each for each in candidates if faults(each)[0] == 0)
    return next(complete, None) or min(candidates, key=faults)


def _rows(lines: list[str], start: int, separator: str) -> Iterator[Row]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    done = 0
    for number, cells in enumerate(reader, start=start + 1):
        # Stray quotes within a line do no harm, but across lines they swallow verdicts.
        if reader.line_num > done + 1:
            _check_quotes(lines[start + done : start + reader.line_num], number, separator)
        done = reader.line_num
        yield Row(number, cells)


def _check_quotes(lines: list[str], number: int, separator: str) -> None:
    unpadded = (re.sub('" +(?=[,;\t|\n])', '"', line) for line in lines)
    try:
        list(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise AnalysisError(
            f"Row {number} opens a quotation mark that is not closed: {lines[0].strip()[:60]!r}. "
            "Close it or delete it."
        ) from error


def _is_filler(row: Row, header: Row) -> bool:
    """A blank row, or the header again where two files were joined."""
    if _RULE.fullmatch("".join(row.cells)):
        return True
    return all(
        as_text(cell).strip('"').lower() == as_text(name).lower()
        for cell, name in zip(row.cells, header.cells, strict=False)
    )


def _without_remarks(rows: list[Row], columns: dict[str, int]) -> list[Row]:
    """Drops comments, footnotes and totals, and says so."""
    at = columns["witness"]
    uses = Counter(as_text(row.cells[at]) for row in rows if len(row.cells) > at)
    kept: list[Row] = []
    for row in reversed(rows):
        filled = [text for cell in row.cells if (text := cell.strip())]
        if len(filled) == 1:
            _check_separator(row.number, filled[0])
        if uses[as_text(filled[0])] <= 1 and _is_remark(row, filled, at_foot=not kept):
            log.warning("Skipped row %d, which is not a verdict: %r", row.number, filled[0][:60])
        else:
            kept.append(row)
    return kept[::-1]


def _check_separator(number: int, only_cell: str) -> None:
    parts = re.split(f"[{_SEPARATORS}]", only_cell)
    if len(parts) > 1 and any(JUDGED_HUMAN.get(fold(part.strip())) for part in parts):
        raise AnalysisError(
            f"Row {number} has all of {only_cell[:60]!r} in one cell. "
            "Separate its values as the header's are."
        )


def _is_remark(row: Row, filled: list[str], *, at_foot: bool) -> bool:
    if at_foot and fold(filled[0]) in _TOTALS:
        return True
    # A name and then an empty cell is a missing verdict, so a remark has to look like one.
    is_sentence = (
        filled[0].startswith(("# ", "//")) or ": " in filled[0] or filled[0].count(" ") > 2
    )
    return len(filled) == 1 and (is_sentence or len(row.cells) == 1)


def _fit(row: Row, header: Row, separator: str) -> None:
    width = len(header.cells)
    if extra := [cell for cell in row.cells[width:] if cell.strip()]:
        raise AnalysisError(
            f"Row {row.number} has more cells than the header, ending in {extra[-1][:40]!r}. "
            f"Put quotation marks around text that holds {separator!r}, or name the extra column."
        )
    row.cells.extend([""] * (width - len(row.cells)))
