"""Streams the tables into one workbook, in which text is never taken for anything else."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedWriter, BytesIO
from itertools import chain
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

from analysis.schema import TABLES
from analysis.writing.sheet import END, STYLES, SheetXml

log = logging.getLogger(__name__)

FILE = "dataset.xlsx"
SHEET_ROWS = 1_048_576
SHEET_BYTES = 2_000_000_000  # a larger part needs ZIP64, which some spreadsheets cannot read
_SHEETS = "xl/worksheets/"
_COMPRESSION = 2  # the default is slower, for a file only a quarter smaller

Cells = Sequence[object]


class Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._titles: list[str] = []
        self.cut_cells = 0

    def add(self, name: str, header: Sequence[str], rows: Iterable[Cells]) -> int:
        """Goes on in a further sheet whenever one is full. Returns the number of rows."""
        xml, rest = SheetXml(header), iter(rows)
        count = self._fill(name, xml, rest)
        for part, first in enumerate(rest, start=2):
            count += self._fill(f"{name} (part {part})", xml, chain([first], rest))
        self.cut_cells += xml.cut_cells
        return count

    def _fill(self, title: str, xml: SheetXml, rows: Iterator[Cells]) -> int:
        """Takes as many rows as one sheet holds."""
        self._titles.append(title)
        part = self._archive.open(f"{_SHEETS}sheet{len(self._titles)}.xml", "w")
        with BufferedWriter(part, 2**18) as sheet:
            last, size = 1, sheet.write(xml.start())
            for last, cells in enumerate(rows, start=2):
                size += sheet.write(xml.row(last, cells))
                if last == SHEET_ROWS or size >= SHEET_BYTES:
                    break
            sheet.write(END)
        return last - 1

    def finish(self) -> None:
        """All but the sheets comes from a stand-in workbook, which has their titles and styles."""
        content = BytesIO()
        with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
            first, *_ = [book.add_worksheet(title) for title in self._titles]
            for row, style in enumerate(STYLES):
                first.write_blank(row, 0, None, book.add_format(style))
        with ZipFile(content) as parts:
            for name in parts.namelist():
                if not name.startswith(_SHEETS):
                    self._archive.writestr(name, parts.read(name))


@contextmanager
def workbook(folder: Path) -> Iterator[Workbook]:
    """Ends with a sheet that explains every column."""
    with ZipFile(folder / FILE, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        book = Workbook(archive)
        yield book
        book.add("codebook", ("table", "column", "type", "meaning"), _codebook())
        book.finish()
    if book.cut_cells:
        log.warning(
            "Cells too long for a workbook: %d. They are cut in %s, and whole in CSV and JSONL.",
            book.cut_cells,
            FILE,
        )


def _codebook() -> Iterator[tuple[str, ...]]:
    for name, table in TABLES.items():
        for column in table.columns:
            yield name, column.name, column.type, column.description
