"""The disclosed format: how well a program seemed to understand, before and after its rules."""

from typing import Any, TypedDict

import numpy as np
import pandas as pd

from analysis import inference
from analysis.errors import AnalysisError

SCALE = range(1, 8)
FORMS = ("before", "after")


class Rating(TypedDict):
    n: int
    before: float | None
    after: float | None
    change: float | None
    interval: list[float] | None
    p: float | None
    fell: int
    same: int
    rose: int
    counts_before: list[int]
    counts_after: list[int]
    missing: int
    excluded: int


def ratings(games: pd.DataFrame, answers: pd.DataFrame) -> dict[str, Rating]:
    rows = games[["game_id", "witness", "ratings_excluded"]]
    asked = answers[(answers["question"] == "understood") & (answers["answer"] != "")]
    for form in FORMS:
        given = asked[asked["form"] == form].drop_duplicates("game_id").set_index("game_id")
        rows = rows.assign(**{form: rows["game_id"].map(_on_the_scale(given["answer"]))})
    players = asked.drop_duplicates("game_id").set_index("game_id")["player_id"]
    rows = rows.assign(player=rows["game_id"].map(players))
    # A release shuffles the games, but keeps each person's answers in their order.
    places = pd.Series(range(len(players)), index=players.index)
    rows = rows.assign(place=rows["game_id"].map(places)).sort_values("place")
    return {str(name): _rating(part) for name, part in rows.groupby("witness")}


def _on_the_scale(answers: "pd.Series[Any]") -> "pd.Series[float]":
    numbers = pd.to_numeric(answers, errors="coerce").astype(float)
    for game, answer in answers[~numbers.isin(SCALE)].items():
        raise AnalysisError(f"Game {game} has the rating {answer!r}. Ratings run from 1 to 7.")
    return numbers


def _rating(games: pd.DataFrame) -> Rating:
    kept = games[games["ratings_excluded"] == ""]
    complete = kept.dropna(subset=list(FORMS))
    # In a second game, the player has seen the rules already.
    first = complete.drop_duplicates("player")
    before, after = (first[form].to_numpy(dtype=int) for form in FORMS)
    change = after - before
    interval, p = inference.mean_test(change)
    return {
        "n": len(first),
        "before": _mean(before),
        "after": _mean(after),
        "change": _mean(change),
        "interval": interval,
        "p": p,
        "fell": int(np.sum(change < 0)),
        "same": int(np.sum(change == 0)),
        "rose": int(np.sum(change > 0)),
        "counts_before": [int(np.sum(before == point)) for point in SCALE],
        "counts_after": [int(np.sum(after == point)) for point in SCALE],
        "missing": len(kept) - len(complete),
        "excluded": len(games) - len(kept),
    }


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
