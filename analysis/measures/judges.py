"""How often the judges were right: overall, and by confidence, reason and survey answer."""

import logging
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from analysis import inference
from analysis.inference import CHANCE
from analysis.measures.rates import Evidence, Intervals
from analysis.measures.verdicts import Verdicts
from analysis.tables import Context, Settings

log = logging.getLogger(__name__)


LAST_GAME_NUMBER = 10


class Accuracy(Intervals):
    n: int
    correct: int
    accuracy: float | None


class Machines(Intervals):
    n: int
    judged_human: int
    rate: float | None


class People(Intervals):
    n: int
    judged_machine: int
    rate: float | None


class Overall(Accuracy):
    machines: Machines
    people: People


def accuracy(scored: pd.DataFrame) -> Accuracy:
    """`scored` needs the columns `correct` and `judge`."""
    found = Evidence.of(scored, "correct")
    share = found.share
    return {"n": share.n, "correct": share.hits, "accuracy": share.rate, **found.intervals()}


def accuracy_by(scored: pd.DataFrame, keys: "pd.Series[Any]") -> dict[Any, Accuracy]:
    """In the order of the keys. A row without a key is passed over."""
    groups = scored[["correct", "judge"]].groupby(keys, observed=True)
    return {key: accuracy(rows) for key, rows in groups}


def overall(verdicts: Verdicts) -> Overall:
    rows = verdicts.scored[["correct", "judge", "is_person"]]
    rows = rows.assign(wrong=~rows["correct"])
    machines = people = Evidence.of(rows[~rows["is_person"]], "wrong")
    # In a paired game, a judge who takes the machine for a person takes the person for a machine.
    if not verdicts.format.paired:
        people = Evidence.of(rows[rows["is_person"]], "wrong")
    return {
        **accuracy(rows),
        "machines": {
            "n": machines.share.n,
            "judged_human": machines.share.hits,
            "rate": machines.share.rate,
            **machines.intervals(),
        },
        "people": {
            "n": people.share.n,
            "judged_machine": people.share.hits,
            "rate": people.share.rate,
            **people.intervals(),
        },
    }


def by_game_number(scored: pd.DataFrame) -> dict[str, Accuracy]:
    numbers = scored["judge_game_number"]
    found = accuracy_by(scored, numbers.clip(upper=LAST_GAME_NUMBER))
    plus = "+" if np.any(numbers > LAST_GAME_NUMBER) else ""
    return {f"{n:.0f}{plus * (n == LAST_GAME_NUMBER)}": each for n, each in found.items()}


BINS = ((0, 19), (20, 39), (40, 59), (60, 79), (80, 100))


class Mean(TypedDict):
    n: int
    mean: float | None
    interval: list[float] | None


class ByVerdict(TypedDict):
    human: Mean
    machine: Mean


class Bin(Accuracy):
    low: int
    high: int
    mean_confidence: float | None
    expected: float | None


class Calibration(TypedDict):
    n: int
    brier: float | None
    bins: list[Bin]


def _probability(confidence: Any) -> Any:
    """The chance of being right. The slider runs from "just guessing" to "certain"."""
    return CHANCE + (1 - CHANCE) * confidence / 100


def by_verdict(counted: pd.DataFrame) -> ByVerdict:
    confidence, human = counted["confidence"], counted["human"]
    return {"human": _mean(confidence[human]), "machine": _mean(confidence[~human])}


def calibration(scored: pd.DataFrame) -> Calibration:
    rows = scored[["confidence", "correct", "judge"]].dropna()
    errors = _probability(rows["confidence"].to_numpy()) - rows["correct"].to_numpy()
    return {
        "n": len(rows),
        "brier": float(np.mean(errors**2)) if len(rows) else None,
        "bins": [_bin(rows, low, high) for low, high in BINS],
    }


def _bin(rows: pd.DataFrame, low: int, high: int) -> Bin:
    inside = rows[rows["confidence"].between(low, high + 1, inclusive="left")]
    mean = float(inside["confidence"].mean()) if len(inside) else None
    return {
        "low": low,
        "high": high,
        **accuracy(inside),
        "mean_confidence": mean,
        "expected": None if mean is None else _probability(mean),
    }


def _mean(confidence: "pd.Series[float]") -> Mean:
    values = confidence.dropna().to_numpy()
    interval, _ = inference.mean_test(values)
    return {
        "n": len(values),
        "mean": float(values.mean()) if len(values) else None,
        "interval": interval and [max(interval[0], 0.0), min(interval[1], 100.0)],
    }


KINDS = ("strategy", "reason")


def chips(scored: pd.DataFrame) -> dict[str, Accuracy]:
    rows = scored[["correct", "judge", "chips"]].explode("chips").reset_index()
    return _commonest_first(rows, "chips")


def tags(scored: pd.DataFrame, given: pd.DataFrame) -> dict[str, dict[str, Accuracy]]:
    """A tag that names no judge is on every verdict of its game."""
    if given.empty:
        return {kind: {} for kind in KINDS}
    verdicts = scored[["game_id", "judge_id", "judge", "correct"]].reset_index()
    rows = verdicts.merge(given.rename(columns={"judge_id": "tagged"}), on="game_id")
    rows = rows[(rows["tagged"] == "") | (rows["tagged"] == rows["judge_id"])]
    return {kind: _commonest_first(rows[rows["kind"] == kind], "tag") for kind in KINDS}


def warn_of_unmatched_tags(given: pd.DataFrame, verdicts: pd.DataFrame) -> None:
    """Warns of tags that match no verdict, since a mistyped id would shrink the counts unseen."""
    if given.empty:
        return
    games, judges = verdicts["game_id"], verdicts["judge_id"]
    known = {*zip(games, judges, strict=True), *((game, "") for game in games)}
    pairs = zip(given["game_id"], given["judge_id"], strict=True)
    if unmatched := [game for game, judge in pairs if (game, judge) not in known]:
        log.warning(
            "%d of %d tags match no verdict in this report; the first is on game %r.",
            len(unmatched),
            len(given),
            unmatched[0],
        )


def _commonest_first(rows: pd.DataFrame, column: str) -> dict[str, Accuracy]:
    once = rows.drop_duplicates(["index", column])
    found = accuracy_by(once, once[column])
    return {str(tag): each for tag, each in sorted(found.items(), key=lambda item: -item[1]["n"])}


MOST_ANSWERS = 12
BANDS = 4


def by_survey(scored: pd.DataFrame, context: Context) -> dict[str, dict[str, Accuracy]]:
    questions = {
        question["id"]: question
        for study in context.rooms["settings"]
        for question in (study.get("survey") or {}).get("questions", ())
    }
    answers = context.answers
    free = [name for name, question in questions.items() if question.get("type") == "text"]
    given = answers[answers["form"].isin(["survey"]) & ~answers["question"].isin(free)]
    given = given[given["answer"] != ""]
    given = given[given["player_id"].isin(set(scored["judge_id"].unique()))]
    asked = {str(name): rows for name, rows in given.groupby("question", sort=False)}
    found = {}
    for name in (each for each in questions | asked if each in asked):
        said = (
            asked[name].drop_duplicates("player_id", keep="last").set_index("player_id")["answer"]
        )
        groups = _groups(said.astype(str), questions.get(name, {}))
        if groups is not None:
            keys = groups.reindex(scored["judge_id"]).set_axis(scored.index)
            found[name] = accuracy_by(scored, keys)
    return found


def _groups(said: "pd.Series[str]", question: Settings) -> "pd.Series[Any] | None":
    """Each answer's choice, or a band of numbers. None for free text, which is private."""
    if choices := question.get("choices"):
        return _ordered(said, [*choices, *sorted(said.unique())])
    numbers = pd.to_numeric(said, errors="coerce")
    words = said[numbers.isna()]
    # Without the study, words are taken for choices if they are few and some of them agree.
    if words.nunique() > MOST_ANSWERS or (len(words) > 1 and words.is_unique):
        return None
    labels = said.astype(object)
    if numbers.nunique() > MOST_ANSWERS:
        for _, band in numbers.groupby(pd.qcut(numbers, BANDS, duplicates="drop"), observed=True):
            low, high = band.min(), band.max()
            labels[band.index] = f"{low:g}" if low == high else f"{low:g} to {high:g}"
    order = pd.DataFrame({"number": numbers, "label": labels}).sort_values(["number", "label"])
    return _ordered(labels, order["label"].unique().tolist())


def _ordered(labels: "pd.Series[Any]", order: Sequence[str]) -> "pd.Series[Any]":
    return labels.astype(pd.CategoricalDtype(list(dict.fromkeys(order))))
