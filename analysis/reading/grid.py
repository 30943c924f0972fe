"""Takes a table from rows of cells, with whatever people leave between and below them."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from analysis.errors import AnalysisError
from analysis.reading.headers import Layout
from analysis.reading.words import JUDGED_HUMAN, as_text, fold

log = logging.getLogger(__name__)

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 100
_RULE = re.compile(r"[\s:=-]*")  # a blank row, or a line drawn under the header
_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal"}


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    cells: list[str]


def header_faults(cells: Sequence[str], layout: Layout) -> tuple[int, int]:
    """Lowest for the row that is likeliest to be the header. The first is 0 if it will do."""
    found = layout.locate(cells)
    return len(layout.lacking(found)), -len(found) if found and len(cells) > 1 else len(cells) < 2


def from_grid(header: Row, body: Iterable[Row], layout: Layout) -> pd.DataFrame:
    """The known columns of each row, indexed by row number."""
    layout.require(header.cells)
    columns = layout.positions(header.cells)
    rows = [row for row in body if not _is_filler(row, header)]
    rows = _without_remarks(rows, columns[layout.needs[0][0]], layout.noun)
    for row in rows:
        _fit(row, header)
    return pd.DataFrame(
        {column: [row.cells[index] for row in rows] for column, index in columns.items()},
        index=[row.number for row in rows],
        dtype=object,
    )


def _is_filler(row: Row, header: Row) -> bool:
    """A blank row, or the header again where two files were joined."""
    if _RULE.fullmatch("".join(row.cells)):
        return True
    return all(
        as_text(cell).strip('"').lower() == as_text(name).lower()
        for cell, name in zip(row.cells, header.cells, strict=False)
    )


def _without_remarks(rows: list[Row], name_at: int, noun: str) -> list[Row]:
    """Drops comments, footnotes and totals, and says so."""
    uses = Counter(as_text(row.cells[name_at]) for row in rows if len(row.cells) > name_at)
    kept: list[Row] = []
    for row in reversed(rows):
        filled = [text for cell in row.cells if (text := cell.strip())]
        if len(filled) == 1:
            _check_separator(row.number, filled[0])
        if _is_remark(row, filled, at_foot=not kept) and uses[as_text(filled[0])] <= 1:
            log.warning("Skipped row %d, which is not a %s: %r", row.number, noun, filled[0][:60])
        else:
            kept.append(row)
    return kept[::-1]


def _check_separator(number: int, only_cell: str) -> None:
    parts = re.split(f"[{SEPARATORS}]", only_cell)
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


def _fit(row: Row, header: Row) -> None:
    width = len(header.cells)
    if extra := [cell for cell in row.cells[width:] if cell.strip()]:
        raise AnalysisError(
            f"Row {row.number} has more cells than the header, ending in {extra[-1][:40]!r}. "
            "Put quotation marks around text that holds the separator, or name the extra column."
        )
    row.cells.extend([""] * (width - len(row.cells)))
