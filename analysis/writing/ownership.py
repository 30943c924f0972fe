"""Tells an earlier export's files from a person's own, which an export never replaces."""

from pathlib import Path

from analysis.errors import AnalysisError
from analysis.writing import card, codebook, package, studies, workbook

_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def check_replaceable(folder: Path) -> None:
    hashes = package.listed_hashes(folder)
    if hashes is None and (folder / package.FILE).exists():
        raise _in_the_way(folder / package.FILE)
    known = hashes or {}
    common_names = (card.FILE, codebook.FILE, workbook.FILE, studies.FOLDER)
    for file in [*(folder / name for name in common_names), *(folder / studies.FOLDER).rglob("*")]:
        if not file.is_file() or file.name in _LITTER:
            continue
        listed = known.get(file.relative_to(folder).as_posix())
        # The card is the one file that a publisher is asked to write in.
        if listed is None or (file == folder / card.FILE and listed != package.hash_of(file)):
            raise _in_the_way(file)


def strangers(folder: Path) -> list[str]:
    """What else the folder holds, and would be published with it."""
    own = {path.split("/")[0] for path in package.listed_hashes(folder) or ()}
    own |= {package.FILE, ".git", ".gitattributes", *_LITTER}
    return sorted(each.name for each in folder.iterdir() if each.name not in own)


def _in_the_way(file: Path) -> AnalysisError:
    return AnalysisError(
        f"The export would replace {file}, which is not as an export left it. "
        "Move it away, or choose another folder."
    )
