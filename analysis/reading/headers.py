"""Finds the columns that a report reads, however their headers are spelled."""

import re
from collections.abc import Collection, Sequence

from analysis.errors import AnalysisError
from analysis.reading.words import as_text, fold

# For each column, its spellings in order of preference.
_SPELLINGS = {
    "witness": ("witness", "witnessname", "witnesses"),
    "judged_human": ("judgedhuman", "judgedashuman"),
    "verdict": ("verdict", "verdicts"),
    "judge_id": ("judgeid", "interrogatorid", "judge", "interrogator"),
    "game_id": ("gameid",),
    "format": ("format",),
    "mode": ("mode",),
    "room": ("room", "roomcode"),
    "excluded": ("excluded", "exclude", "isexcluded"),
    "count": ("count", "counts", "frequency", "freq", "tally", "votes", "total", "n"),
}
_REMARK = re.compile(r"\(.*\)|\[.*\]")  # as in "Judged human (yes/no)"


def locate(headers: Sequence[object]) -> dict[str, list[int]]:
    """The positions of each known column that is among `headers`."""
    folded = [fold(_REMARK.sub("", text) or text) for text in map(as_text, headers)]
    found = {}
    for column, spellings in _SPELLINGS.items():
        if spelling := next((each for each in spellings if each in folded), None):
            found[column] = [index for index, header in enumerate(folded) if header == spelling]
    return found


def positions(headers: Sequence[object]) -> dict[str, int]:
    """The one position of each known column. Two columns of one name are an error."""
    found = locate(headers)
    for column, indexes in found.items():
        if len(indexes) > 1 and column != "count":
            names = " and ".join(repr(as_text(headers[index])) for index in indexes)
            raise AnalysisError(f"The columns {names} both mean {column}. Rename or delete one.")
    return {column: indexes[0] for column, indexes in found.items()}


def lacking(columns: Collection[str]) -> list[str]:
    """Which of the two required columns are not among `columns`."""
    needs = (("witness",), ("judged_human", "verdict"))
    return [" or ".join(need) for need in needs if not any(name in columns for name in need)]


def require(headers: Sequence[object]) -> None:
    if absent := lacking(locate(headers)):
        seen = ", ".join(repr(as_text(header)[:30]) for header in headers[:20]) or "no columns"
        raise AnalysisError(
            f"The table has no column named {', and none named '.join(absent)}; found {seen}. "
            "It needs a header row such as witness,verdict and then one row for each verdict."
        )
