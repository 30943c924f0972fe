"""Guesses in which legacy encoding a spreadsheet saved a table."""

import re
from contextlib import suppress

from analysis.reading.words import JUDGED_HUMAN, fold

_WESTERN = ("Windows-1252", "MacRoman", "cp850")
_OTHERS = (
    *(f"Windows-{number}" for number in (1250, 1251, 1253, 1254, 1255, 1256)),
    *("cp932", "GB18030", "Big5", "cp949"),
)
# What Windows-1252 makes of the accents of a Mac or of DOS.
_GARBLED = re.compile(r"[a-z][‚ƒ„†‡ˆ‰Š‹ŒŽŸ˜]|[a-z][”•›][a-z]")
_ACCENT = re.compile("[äöüßéèêëàâçñáíóúãõôîï]")


def likeliest_code_page(data: bytes) -> str:
    """The one in which most cells are words for a verdict. Failing that, a western one."""
    readings = {}
    for code_page in (*_WESTERN, *_OTHERS):
        with suppress(UnicodeDecodeError):
            readings[code_page] = data.decode(code_page)
    is_windows = _WESTERN[0] in readings and not _GARBLED.search(readings[_WESTERN[0]])

    def fit(code_page: str) -> tuple[int, bool, int]:
        text = readings[code_page][:100_000]
        cells = (cell for cell in re.split(r'[,;\t|"\r\n]', text) if not cell.isascii())
        # Accents must not count as punctuation, or any garbled word could pass for a short one.
        known = sum(cell.strip().isalpha() and fold(cell) in JUDGED_HUMAN for cell in cells)
        accents = len(_ACCENT.findall(text)) if code_page in _WESTERN else -1
        return known, is_windows and code_page == _WESTERN[0], accents

    return max(readings, key=fit)
