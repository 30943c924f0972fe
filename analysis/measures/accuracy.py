"""How often the judges were right."""

from typing import Any, TypedDict

import numpy as np
import pandas as pd

from analysis import inference
from analysis.inference import Share
from analysis.measures.verdicts import Verdicts

LAST_GAME_NUMBER = 10


class Accuracy(TypedDict):
    n: int
    correct: int
    accuracy: float | None
    wilson: list[float] | None


class Machines(TypedDict):
    n: int
    judged_human: int
    rate: float | None
    wilson: list[float] | None


class People(TypedDict):
    n: int
    judged_machine: int
    rate: float | None
    wilson: list[float] | None


class Overall(Accuracy):
    clustered: list[float] | None
    machines: Machines
    people: People


def accuracy(share: Share) -> Accuracy:
    return {
        "n": share.n,
        "correct": share.hits,
        "accuracy": share.rate,
        "wilson": inference.wilson(share),
    }


def accuracy_by(correct: "pd.Series[Any]", keys: "pd.Series[Any]") -> dict[Any, Accuracy]:
    """In the order of the keys. A row without a key is passed over."""
    groups = correct.groupby(keys, observed=True).agg(["sum", "size"])
    return {key: accuracy(Share(int(hits), int(n))) for key, hits, n in groups.itertuples()}


def overall(verdicts: Verdicts) -> Overall:
    rows = verdicts.scored
    wrong = ~rows["correct"]
    machines = Share.of(wrong[~rows["is_person"]])
    # With three parties, to pick the machine is to take the person for one.
    people = machines if verdicts.format == "three-party" else Share.of(wrong[rows["is_person"]])
    by_judge = inference.clustered(rows["correct"].to_numpy(), rows["judge"].to_numpy())
    return {
        **accuracy(Share.of(rows["correct"])),
        "clustered": by_judge.interval() if by_judge else None,
        "machines": {
            "n": machines.n,
            "judged_human": machines.hits,
            "rate": machines.rate,
            "wilson": inference.wilson(machines),
        },
        "people": {
            "n": people.n,
            "judged_machine": people.hits,
            "rate": people.rate,
            "wilson": inference.wilson(people),
        },
    }


def by_game_number(scored: pd.DataFrame) -> dict[str, Accuracy]:
    numbers = scored["judge_game_number"]
    found = accuracy_by(scored["correct"], numbers.clip(upper=LAST_GAME_NUMBER))
    plus = "+" if np.any(numbers > LAST_GAME_NUMBER) else ""
    return {f"{n:.0f}{plus * (n == LAST_GAME_NUMBER)}": each for n, each in found.items()}
