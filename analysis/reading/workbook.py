"""Reads the sheet of an xlsx workbook that holds the table."""

import re

import pandas as pd

from analysis.errors import AnalysisError
from analysis.reading.delimited import from_delimited
from analysis.reading.grid import MOST_TITLE_ROWS, SEPARATORS, Row, from_grid, header_faults
from analysis.reading.headers import Layout
from analysis.reading.sheets import Sheet, read_sheets
from analysis.reading.words import fold

ZIP_SIGNATURE = b"PK\x03\x04"


def from_workbook(data: bytes, layout: Layout) -> pd.DataFrame:
    """The known columns of each row under the header, indexed by row number."""
    found = read_sheets(data, lambda title: _is_named_for(title, layout))
    sheets = [sheet for sheet in found if sheet.rows]
    if not sheets:
        raise AnalysisError(
            f"The workbook is empty. Start it with a header such as {layout.header}."
        )
    fitting = [sheet for sheet in sheets if _header(sheet, layout)[0][0] == 0]
    if len(fitting) > 1 and not all(_is_named_for(sheet.title, layout) for sheet in fitting):
        titles = " and ".join(repr(sheet.title) for sheet in fitting)
        raise AnalysisError(
            f"The sheets {titles} each hold {layout.noun}s. "
            f"Put the rows to count in one sheet, and name it {layout.noun}s."
        )
    chosen = fitting or [min(sheets, key=lambda sheet: _header(sheet, layout)[0])]
    return pd.concat([_table(sheet, layout) for sheet in chosen])


def _is_named_for(title: str, layout: Layout) -> bool:
    """An export continues a long table in the sheets "verdicts (part 2)" and so on."""
    return fold(re.sub(r" \(part \d+\)$", "", title)) == f"{layout.noun}s"


def _header(sheet: Sheet, layout: Layout) -> tuple[tuple[int, int], int]:
    """How well the likeliest header fits, and its place."""
    ranked = []
    for place, row in enumerate(sheet.rows[:MOST_TITLE_ROWS]):
        cells = re.split(f"[{SEPARATORS}]", row.cells[0]) if len(row.cells) == 1 else row.cells
        ranked.append((header_faults(cells, layout), place))
    return next((each for each in ranked if each[0][0] == 0), min(ranked))


def _table(sheet: Sheet, layout: Layout) -> pd.DataFrame:
    header, *body = sheet.rows[_header(sheet, layout)[1] :]
    if len(header.cells) == 1:
        # A CSV that was opened with the wrong separator has each line in one cell.
        lines = {row.number: ",".join(row.cells).replace("\n", " ") for row in (header, *body)}
        text = "\n".join(lines.get(number, "") for number in range(1, max(lines) + 1))
        return from_delimited(text, layout)
    width = len(header.cells)
    # Cells do not shift in a sheet, so whatever stands beside the table is a note.
    rows = [Row(row.number, (row.cells + [""] * width)[:width]) for row in body]
    return from_grid(header, rows, layout)
