"""Accuracy by what the judges said of themselves."""

from typing import Any

import pandas as pd

from analysis.measures.accuracy import Accuracy, accuracy_by

MOST_ANSWERS = 12
LONGEST_CHOICE = 30
BANDS = 4


def by_survey(scored: pd.DataFrame, answers: pd.DataFrame) -> dict[str, dict[str, Accuracy]]:
    given = answers[(answers["form"] == "survey") & (answers["answer"] != "")]
    given = given[given["player_id"].isin(set(scored["judge_id"]))]
    found = {}
    for question, rows in given.groupby("question", sort=False):
        said = rows.drop_duplicates("player_id", keep="last").set_index("player_id")["answer"]
        groups = _groups(said.astype(str))
        if groups is not None:
            keys = groups.reindex(scored["judge_id"]).set_axis(scored.index)
            found[str(question)] = accuracy_by(scored["correct"], keys)
    return found


def _groups(said: "pd.Series[str]") -> "pd.Series[Any] | None":
    """Choices as they are, and many numbers in bands. Free text has no groups."""
    numbers = pd.to_numeric(said, errors="coerce")
    if said.str.len().max() > LONGEST_CHOICE and said.is_unique:
        return None
    if said.nunique() <= MOST_ANSWERS:
        order = pd.DataFrame({"number": numbers, "text": said}).sort_values(["number", "text"])
        return said.astype(pd.CategoricalDtype(order["text"].unique().tolist()))
    if said[numbers.isna()].nunique() > 1:  # one may be "prefer not to say"
        return None
    labels = said.astype(object)
    for _, band in numbers.groupby(pd.qcut(numbers, BANDS, duplicates="drop"), observed=True):
        low, high = band.min(), band.max()
        labels[band.index] = f"{low:g}" if low == high else f"{low:g} to {high:g}"
    return labels.astype(pd.CategoricalDtype(labels[numbers.sort_values().index].unique().tolist()))
