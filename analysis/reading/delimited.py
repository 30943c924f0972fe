"""Reads CSV and its relatives, under whatever title rows they have."""

import csv
import re
from collections.abc import Iterator

import pandas as pd

from analysis.errors import AnalysisError
from analysis.reading.grid import MOST_TITLE_ROWS, SEPARATORS, Row, from_grid, header_faults
from analysis.reading.headers import Layout


def from_delimited(text: str, layout: Layout) -> pd.DataFrame:
    """The known columns of each row under the header, indexed by row number."""
    # An unclosed quote makes one huge cell, and should be reported as what it is.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = [line + "\n" for line in text.split("\n")]
    rows = _rows(lines, *_find_header(lines, layout))
    return from_grid(next(rows), rows, layout)


def _find_header(lines: list[str], layout: Layout) -> tuple[int, str]:
    """The line and separator that come closest to giving the required columns."""

    def faults(candidate: tuple[int, str]) -> tuple[int, int]:
        index, separator = candidate
        cells = next(csv.reader([lines[index]], delimiter=separator, skipinitialspace=True))
        return header_faults(cells, layout)

    filled = [index for index, line in enumerate(lines) if line.strip()][:MOST_TITLE_ROWS]
    if not filled:
        raise AnalysisError(f"The file is empty. Start it with a header such as {layout.header}.")
    candidates = [(index, separator) for index in filled for separator in SEPARATORS]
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
