"""Reads text as people save it."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CASCADE_RULE_FIRST = re.compile(r"(?:\s|#.*+)*+[sS]/.*/")


def is_cascade(text: str) -> bool:
    """Whether the first line that is no comment is an s/pattern/template/ rule."""
    return _CASCADE_RULE_FIRST.match(text) is not None


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with LF line ends.

    Raises `UnicodeDecodeError` if it is none of these.
    """
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        if _encoding(data) != "utf-8":
            raise
        text = data.decode("cp1252")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero byte beside each ASCII character.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) * 4 > len(data):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
