"""A worksheet's XML, a row at a time. A library's call for each cell is many times slower."""

import re
from collections.abc import Sequence

from xlsxwriter.utility import xl_col_to_name

CELL_UNITS = 32_767  # of UTF-16, so an emoji counts twice
CUT = "… [cut: the CSV has it all]"
STYLES = (
    {"bold": True},
    {"quote_prefix": True},  # stays text even after someone has clicked into it and pressed Enter
)
_HEADER, _TEXT = 1, 2  # places in `STYLES`, after the default
_WIDE = {"text", "shown_text", "reason", "answer", "meaning"}

_HEAD = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)
END = b"</sheetData></worksheet>"

_NOT_IN_XML = "\x00-\x08\x0b-\x1f\ufffe\uffff"
# The format writes those as _x0001_, so text that would read as such a code is escaped too.
_CODED = re.compile(f"[{_NOT_IN_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_IN_XML}])")


class SheetXml:
    def __init__(self, header: Sequence[str]) -> None:
        self._header = header
        self._letters = [xl_col_to_name(column) for column in range(len(header))]
        self.cut_cells = 0

    def start(self) -> bytes:
        """Everything up to the second row."""
        widths = (60 if name in _WIDE else max(len(name) + 3, 16) for name in self._header)
        columns = "".join(
            f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>'
            for n, width in enumerate(widths, start=1)
        )
        head = f"{_HEAD}<cols>{columns}</cols><sheetData>"
        return head.encode() + self.row(1, self._header, _HEADER)

    def row(self, number: int, cells: Sequence[object], style: int = _TEXT) -> bytes:
        n = str(number)
        as_text = f'{n}" s="{style}" t="inlineStr"><is><t xml:space="preserve">'
        parts = [f'<row r="{n}">']
        for letter, value in zip(self._letters, cells, strict=True):
            if isinstance(value, str):
                text = value if len(value) <= CELL_UNITS // 2 else self._fitted(value)
                if not text.isprintable() or "_x" in text:
                    text = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
                if "&" in text or "<" in text or ">" in text:
                    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                parts.append(f'<c r="{letter}{as_text}{text}</t></is></c>')
            elif value is True or value is False:
                parts.append(f'<c r="{letter}{n}" t="b"><v>{"1" if value else "0"}</v></c>')
            elif value is not None:
                parts.append(f'<c r="{letter}{n}"><v>{value}</v></c>')
        parts.append("</row>")
        return "".join(parts).encode()

    def _fitted(self, text: str) -> str:
        if len(units := text.encode("utf-16-le")) <= 2 * CELL_UNITS:
            return text
        self.cut_cells += 1
        return units[: 2 * (CELL_UNITS - len(CUT))].decode("utf-16-le", "ignore") + CUT
