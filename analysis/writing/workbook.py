"""Copies the tables into one workbook, in which text is never taken for anything else."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from analysis.schema import Schema

log = logging.getLogger(__name__)

FILE = "dataset.xlsx"
SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767  # of UTF-16, so an emoji counts twice
CUT = "… [cut: the CSV has it all]"
# Up to this much JSONL, the cells are held in memory and written as shared strings. Beyond it they
# are streamed as inline strings, which Apple's Numbers does not show.
MOST_BYTES_IN_MEMORY = 50_000_000

_WIDE = {"text", "shown_text", "reason", "answer", "meaning"}
# The format writes a control character as _x0001_. XlsxWriter escapes text that looks like that,
# but not where two such codes overlap, so the text is split into runs after the underscore.
# In runs it escapes control characters twice, so a text that has those is not split.
_INSIDE_A_CODE = re.compile("(?<=_)(?=x[0-9A-Fa-f]{4})")

Cells = Iterable[object]


def write_workbook(
    folder: Path,
    schema: Schema,
    tables: Mapping[str, Iterable[Cells]],
    saving: Callable[[], object],
) -> None:
    """Beside the tables' JSONL files. A last sheet explains every column."""
    is_large = sum((folder / f"{x}.jsonl").stat().st_size for x in schema) > MOST_BYTES_IN_MEMORY
    # The temporary files hold private rows, so they stay in the export's own folder.
    options = {"constant_memory": is_large, "tmpdir": folder, "use_zip64": True}
    book = xlsxwriter.Workbook(folder / FILE, options)
    sheets = _Sheets(book)
    for name, table in schema.items():
        sheets.add(name, table.names, tables[name])
    sheets.add("codebook", ("table", "column", "type", "meaning"), _codebook(schema))
    saving()
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError, such as a full disk
    if sheets.cut_cells:
        log.warning(
            "Cells too long for a workbook: %d. They are cut in %s, and whole in CSV and JSONL.",
            sheets.cut_cells,
            FILE,
        )


class _Sheets:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._bold = book.add_format({"bold": True})
        # With this, a cell stays text even after someone has clicked into it and pressed Enter.
        self._text = book.add_format({"quote_prefix": True})
        self.cut_cells = 0

    def add(self, name: str, header: Sequence[str], rows: Iterable[Cells]) -> None:
        """Goes on in a further sheet whenever one is full."""
        sheet = self._new_sheet(name, header)
        for number, cells in enumerate(rows):
            part, row = divmod(number, SHEET_ROWS - 1)
            if part and not row:
                sheet = self._new_sheet(f"{name} (part {part + 1})", header)
            for column, value in enumerate(cells):
                if value is None:
                    continue
                if isinstance(value, str):
                    self._write_text(sheet, row + 1, column, value)
                elif isinstance(value, bool):
                    sheet.write_boolean(row + 1, column, value)
                else:
                    sheet.write_number(row + 1, column, value)

    def _new_sheet(self, title: str, header: Sequence[str]) -> Any:
        sheet = self._book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(header):
            sheet.set_column(column, column, 60 if name in _WIDE else max(len(name) + 3, 16))
            sheet.write_string(0, column, name, self._bold)
        return sheet

    def _write_text(self, sheet: Any, row: int, column: int, text: str) -> None:
        if 2 * len(text) > CELL_UNITS:
            text = self._fitted(text)
        if "_x" in text and text.isprintable() and len(runs := _INSIDE_A_CODE.split(text)) > 1:
            sheet.write_rich_string(row, column, self._text, *runs, self._text)
        else:
            sheet.write_string(row, column, text, self._text)

    def _fitted(self, text: str) -> str:
        if len(units := text.encode("utf-16-le")) <= 2 * CELL_UNITS:
            return text
        self.cut_cells += 1
        return units[: 2 * (CELL_UNITS - len(CUT))].decode("utf-16-le", "ignore") + CUT


def _codebook(schema: Schema) -> Iterator[Cells]:
    for name, table in schema.items():
        for column in table.columns:
            yield name, column.name, column.type, column.description
