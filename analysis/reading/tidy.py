"""Turns a table's cells into checked values. Files, databases and DataFrames all pass here."""

from collections.abc import Mapping

import pandas as pd

from analysis.errors import AnalysisError
from analysis.reading import words
from analysis.reading.headers import positions, require
from analysis.reading.names import unify
from analysis.schema import FORMATS, MODES

_OR_RENAME = "or rename the column if it means something else"
_VOCABULARIES: Mapping[str, tuple[Mapping[str, str], str]] = {
    "judged_human": (
        words.JUDGED_HUMAN,
        "Write true, false or unsure, or leave it empty. A row is one verdict, not a count",
    ),
    "verdict": (
        words.VERDICTS,
        "Write human, machine or unsure, or leave it empty. "
        "If the column says yes for human and no for machine, name it judged_human",
    ),
    "excluded": (words.FLAGS, "Write true or false, or leave it empty"),
    "format": (words.FORMAT_NAMES, f"Write one of {', '.join(FORMATS)}, {_OR_RENAME}"),
    "mode": (words.MODE_NAMES, f"Write one of {', '.join(MODES)}, {_OR_RENAME}"),
}
_COLUMNS = ("witness", "judge_id", "game_id", "room", "count", *_VOCABULARIES)


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """One checked row for each verdict. Tidying a tidy table changes nothing."""
    cells = _cells(table)
    _refuse(cells, cells["witness"] == "", "witness", "Name the witness in every row")
    recorded = (cells["game_id"] != "").any()  # by a program, where a tally is typed by a person
    if not recorded:
        _refuse_counts(cells)
    return pd.DataFrame(
        {
            "witness": unify(cells["witness"], typed=not recorded),
            "verdict": _verdicts(cells),
            "judge_id": cells["judge_id"],
            "game_id": cells["game_id"],
            "format": _with_default(cells, "format", "two-party"),
            "mode": _with_default(cells, "mode", "live"),
            "room": cells["room"],
            "excluded": _meanings(cells, "excluded") == "true",
        }
    )


def _cells(table: pd.DataFrame) -> pd.DataFrame:
    headers = list(table.columns)
    if not headers and table.empty:
        return pd.DataFrame(columns=list(_COLUMNS), dtype=object)
    require(headers)
    texts = {
        column: [words.as_text(value) for value in table.iloc[:, index].tolist()]
        for column, index in positions(headers).items()
    }
    blank = [""] * len(table)
    cells = pd.DataFrame(
        {column: texts.get(column, blank) for column in _COLUMNS}, index=table.index, dtype=object
    )
    return cells[(cells != "").any(axis="columns")]


def _refuse(cells: pd.DataFrame, wrong: "pd.Series[bool]", column: str, cure: str) -> None:
    if wrong.any():
        first = int(wrong.argmax())
        value = cells[column].iloc[first]
        found = f"{value[:60]!r} as its {column}" if value else f"no {column}"
        others = f" (the first of {wrong.sum()} such rows)" if wrong.sum() > 1 else ""
        raise AnalysisError(f"Row {cells.index[first]} has {found}{others}. {cure}.")


def _refuse_counts(cells: pd.DataFrame) -> None:
    """A table of frequencies would otherwise pass for a handful of verdicts."""
    if cells["count"].tolist() == [str(number + 1) for number in range(len(cells))]:
        return  # a column that only numbers the rows
    is_count = ~cells["count"].isin(["", "1"])
    if (
        is_count.any()
        and not cells.duplicated([name for name in _COLUMNS if name != "count"]).any()
    ):
        _refuse(cells, is_count, "count", f"Give each verdict a row of its own, {_OR_RENAME}")


def _meanings(cells: pd.DataFrame, column: str) -> "pd.Series[str]":
    vocabulary, cure = _VOCABULARIES[column]
    known = {text: vocabulary.get(words.fold(text)) for text in cells[column].unique()}
    meanings = cells[column].map(known)
    _refuse(cells, meanings.isna(), column, cure)
    return meanings.astype(object)


def _verdicts(cells: pd.DataFrame) -> "pd.Series[str]":
    flag, word = _meanings(cells, "judged_human"), _meanings(cells, "verdict")
    disagree = (flag != "") & (word != "") & (flag != word)
    _refuse(cells, disagree, "verdict", "Its judged_human says otherwise: correct one of the two")
    either = flag.where(flag != "", word)
    return either.where(either != "", "missing")


def _with_default(cells: pd.DataFrame, column: str, default: str) -> "pd.Series[str]":
    values = _meanings(cells, column)
    if others := sorted(set(values) - {"", default}):
        _refuse(cells, values == "", column, f"Other rows say {others[0]}, so fill in every row")
    return values.where(values != "", default)
