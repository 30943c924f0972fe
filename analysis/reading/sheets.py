"""The cells of an xlsx workbook, as the text that a person sees in them."""

import re
import warnings
from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

from analysis.errors import AnalysisError
from analysis.reading.encodings import SAVE_AS_CSV
from analysis.reading.grid import Row
from analysis.reading.words import as_text

MAX_BYTES = 2_000_000_000
MAX_ROWS = 1_048_576

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_FORMULA_WITHOUT_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


class Sheet(NamedTuple):
    title: str
    rows: list[Row]


def read_sheets(data: bytes, is_preferred: Callable[[str], bool]) -> list[Sheet]:
    """The visible sheets with a preferred title or, if there is none, all visible ones."""
    from openpyxl import load_workbook

    try:
        with ZipFile(BytesIO(data)) as archive:
            check_size(sum(each.file_size for each in archive.infolist()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions that it passes over
            book = load_workbook(BytesIO(data), read_only=True, data_only=True)
            formulas = (
                load_workbook(BytesIO(data), read_only=True) if _lacks_results(data) else book
            )
            titles = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
            chosen = list(filter(is_preferred, titles)) or titles
            return [Sheet(title, _rows(book[title], formulas[title])) for title in chosen]
    except AnalysisError:
        raise
    except Exception as error:  # a damaged file raises whatever the zip or XML reader does
        raise AnalysisError(
            f"This is not an xlsx workbook, or is damaged. {SAVE_AS_CSV}"
        ) from error


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise AnalysisError("The table is larger than 2 GB. Split it, or drop unused columns.")


def _lacks_results(data: bytes) -> bool:
    """A script saves formulas without results, which would pass for missing verdicts."""
    with ZipFile(BytesIO(data)) as archive:
        sheets = (name for name in archive.namelist() if "worksheets/" in name)
        return any(_FORMULA_WITHOUT_RESULT.search(archive.read(name)) for name in sheets)


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    # Some programs state a sheet's size wrongly, which would cut rows off.
    sheet.reset_dimensions()
    formulas.reset_dimensions()
    as_typed = None if formulas is sheet else formulas.iter_rows(values_only=True)
    rows = []
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        if number > MAX_ROWS:
            raise AnalysisError(f"A sheet may have at most {MAX_ROWS:,} rows. {SAVE_AS_CSV}")
        typed = next(as_typed) if as_typed else [None] * len(cells)
        texts = [_text(cell, formula) for cell, formula in zip(cells, typed, strict=True)]
        while texts and not texts[-1].strip():
            texts.pop()
        if texts:
            rows.append(Row(number, texts))
    return rows


def _text(cell: Any, formula: object) -> str:
    value = formula if cell.value is None and cell.data_type == "n" else cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) in (int, float) and cell.number_format.endswith("%"):
        return f"{cell.value * 100:g}%"
    return as_text(value)
