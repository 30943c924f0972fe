"""The list of published texts that a person should read first. It stays outside the release."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

from analysis.errors import AnalysisError
from analysis.release.consent import one_line
from analysis.release.personal import personal_details

_MARK = "#> "
_RETELLS = "shares a word with a partner who did not consent"
_HEAD = f"""{_MARK}PRIVATE: do not publish this list.
{_MARK}These texts are in the release, and may hold personal details. The search misses some.
{_MARK}To drop texts: save a copy, keep only their lines, and export again with --withhold COPY.
"""


def review_path(folder: Path) -> Path:
    folder = folder.resolve()
    return folder.parent / f"{folder.name}-private-review.txt"


class Review:
    def __init__(self, path: Path) -> None:
        if path.exists() and not _is_review(path):
            raise AnalysisError(
                f"The list of texts to review would replace {path}. Move it away first."
            )
        self._path = path
        self._entries = TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115

    def look(self, place: str, text: object, *, retells: bool) -> None:
        line = one_line(text) if isinstance(text, str) else ""
        if found := personal_details(line) + [_RETELLS] * retells:
            self._entries.write(f"\n{_MARK}{one_line(place)}: {', '.join(found)}\n  {line}\n")

    def save(self) -> None:
        self._entries.seek(0)
        try:
            with self._path.open("w", encoding="utf-8") as file:
                file.write(_HEAD)
                shutil.copyfileobj(self._entries, file)
        except OSError as error:
            raise AnalysisError(
                f"Cannot write the list of texts to review, {self._path}: {error.strerror}. "
                "It goes beside the release, so choose a folder within one that you may write to."
            ) from error

    def close(self) -> None:
        self._entries.close()


def entries(path: Path) -> Iterator[tuple[str, str]]:
    """Each place and its text."""
    with path.open(encoding="utf-8") as file:
        place = ""
        for line in file:
            if line.startswith(_MARK):
                place = line.removeprefix(_MARK).strip()
            elif line.strip():
                yield place, line.strip()


def read_phrases(file: Path, folder: Path) -> list[str]:
    """From a list of one phrase a line, such as what is left of the review of `folder`."""
    from analysis.reading.encodings import decode  # which loads pandas

    if file.resolve() == review_path(folder) or folder.resolve() in file.resolve().parents:
        raise AnalysisError(
            f"{file} would be replaced or published with the release. "
            "Save it under another name, outside the release's folder."
        )
    try:
        lines = decode(file.read_bytes()).splitlines()
    except (OSError, AnalysisError) as error:
        raise AnalysisError(f"Cannot read {file}. Save it as plain text, in UTF-8.") from error
    return [line for line in lines if line.strip() and not line.startswith(_MARK)]


def clear_review(path: Path) -> None:
    if _is_review(path):
        path.unlink()


def _is_review(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline() == _HEAD.splitlines(keepends=True)[0]
