"""Streams the tables into one workbook, in which text is never taken for anything else."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from analysis.schema import TABLES

log = logging.getLogger(__name__)

FILE = "dataset.xlsx"
SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767  # of UTF-16, so an emoji counts twice
CUT = "… [cut: the CSV has it all]"
_WIDE = {"text", "shown_text", "reason", "answer", "meaning"}


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._bold = book.add_format({"bold": True})
        # Keeps a cell text even after someone has clicked into it and pressed Enter.
        self._text = book.add_format({"quote_prefix": True})
        self.cut_cells = 0

    def add(self, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
        """Goes on in a further sheet whenever one is full. Returns the number of rows."""
        sheet, count = self._sheet(name, header), 0
        for count, cells in enumerate(rows, start=1):
            part, place = divmod(count - 1, SHEET_ROWS - 1)
            if part and not place:
                sheet = self._sheet(f"{name} (part {part + 1})", header)
            for column, value in enumerate(cells):
                if isinstance(value, str):
                    self._write_text(sheet, place + 1, column, value)
                elif isinstance(value, bool):
                    sheet.write_boolean(place + 1, column, value)
                elif value is not None:
                    sheet.write_number(place + 1, column, value)
        return count

    def _sheet(self, title: str, header: Sequence[str]) -> Any:
        sheet = self._book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(header):
            sheet.set_column(column, column, 60 if name in _WIDE else max(len(name) + 3, 16))
            sheet.write_string(0, column, name, self._bold)
        return sheet

    def _write_text(self, sheet: Any, row: int, column: int, text: str) -> None:
        if len(text) > CELL_UNITS // 2 and len(units := text.encode("utf-16-le")) > 2 * CELL_UNITS:
            text = units[: 2 * (CELL_UNITS - len(CUT))].decode("utf-16-le", "ignore") + CUT
            self.cut_cells += 1
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and write it unescaped.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], self._text)
        else:
            sheet.write_string(row, column, text, self._text)


@contextmanager
def workbook(folder: Path) -> Iterator[Workbook]:
    """Ends with a sheet that explains every column."""
    # Beside the export, because the system's temporary folder may be small, or held in memory.
    with TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(folder / FILE, options)
        sheets = Workbook(book)
        try:
            yield sheets
            sheets.add("codebook", ("table", "column", "type", "meaning"), _codebook())
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()  # or Windows could not delete it after a failure
    if sheets.cut_cells:
        log.warning(
            "Cells too long for a workbook: %d. They are cut in %s, and whole in CSV and JSONL.",
            sheets.cut_cells,
            FILE,
        )


def _codebook() -> Iterator[tuple[str, ...]]:
    for name, table in TABLES.items():
        for column in table.columns:
            yield name, column.name, column.type, column.description
