"""Opens a verdict table, whatever its encoding and kind."""

import codecs
import logging
import re
from os import PathLike
from pathlib import Path

import pandas as pd

from analysis.errors import AnalysisError
from analysis.reading.delimited import from_delimited
from analysis.reading.records import from_records, json_records
from analysis.reading.tidy import tidy

log = logging.getLogger(__name__)

_SAVE_AS_CSV = "Save it as CSV (in Excel: File, Save As, CSV UTF-8), and use that file."
_NOT_TEXT = {
    b"PK\x03\x04": f"This is a workbook or a zip archive. {_SAVE_AS_CSV}",
    b"\xd0\xcf\x11\xe0": f"This is an Excel workbook. {_SAVE_AS_CSV}",
    b"\x1f\x8b": "This file is compressed. Unpack it first.",
    b"SQLite format 3\0": "This is a database, not a table. Give it to arena report with --db.",
}
_JSON = re.compile(r'(?:```\w*)?[\s\[]*\{\s*"')


def read_verdicts(path: str | PathLike[str]) -> pd.DataFrame:
    """Read a CSV, TSV or JSONL table of verdicts, or an export folder.

    The result has the columns witness, verdict (human, machine, unsure or missing), judge_id,
    game_id, format, mode, room and excluded, and is indexed by the file's row numbers.
    Raises `AnalysisError`, naming the row and value, for anything wrong or ambiguous.
    """
    file = Path(path)
    try:
        file = _in_export(file) if file.is_dir() else file
        text = _decode(file.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
        is_json = _JSON.match(text) or file.suffix.lower() in (".jsonl", ".ndjson", ".json")
        return tidy(from_records(json_records(text)) if is_json else from_delimited(text))
    except OSError as error:
        raise AnalysisError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except AnalysisError as error:
        raise AnalysisError(f"{file}: {error}") from None


def _in_export(folder: Path) -> Path:
    # CSV comes first, as it is the copy in which someone would have flagged further rows.
    for name in ("verdicts.csv", "verdicts.jsonl"):
        if (folder / name).is_file():
            return folder / name
    raise AnalysisError(
        "This folder has no verdicts.csv or verdicts.jsonl. Name an export's folder, or a table."
    )


def _decode(data: bytes) -> str:
    for signature, message in _NOT_TEXT.items():
        if data.startswith(signature):
            raise AnalysisError(message)
    unreadable = f"This is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AS_CSV}"
    try:
        text = data.decode(wide) if (wide := _wide_encoding(data)) else _decode_narrow(data)
    except UnicodeDecodeError as error:
        raise AnalysisError(unreadable) from error
    text = text.lstrip("\ufeff").rstrip("\0\x1a")  # DOS tools end a file with Ctrl-Z
    if "\0" in text.partition("\n")[0]:
        raise AnalysisError(unreadable)
    return text


def _wide_encoding(data: bytes) -> str | None:
    # Every table has a line break, whose zero bytes give the width and order even without a mark.
    if b"\0" not in data[:1000].rstrip(b"\0"):
        return None
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if "\n" in data.decode(encoding, "replace").replace("\r", "\n") or data.startswith(
            "\ufeff".encode(encoding)
        ):
            return encoding
    return None


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Line by line, because rows may have been added in another editor.
        lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
        text = "".join(map(_decode_line, lines))
    log.warning("The file is not UTF-8, so it was read as Windows-1252. Check the accents.")
    return text


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252")
