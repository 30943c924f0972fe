"""The AUC of a score, from comparing people with machines of the same stratum."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Concordance(NamedTuple):
    auc: float
    variance: float
    """Of the AUC, if the score says nothing of the kind."""


def concordance(
    score: "pd.Series[float]", chats: pd.DataFrame, strata: "pd.Series[int]"
) -> Concordance:
    """Van Elteren's stratified rank test, with what repeated games and people add to its variance.

    No library offers it with strata and crossed clusters together.
    """
    machine = chats["machine"].astype(float)
    size = machine.groupby(strata).transform("size")
    kind = machine - machine.groupby(strata).transform("mean")
    rank = (score.groupby(strata).rank() - (size + 1) / 2) / (size + 1)
    pairs = kind**2 * size / (size + 1)
    if not pairs.sum():
        return Concordance(0.5, 0.0)
    excess = (kind * rank).sum() / pairs.sum()
    spread = (kind**2).groupby(strata).transform("sum") / (size - 1).clip(lower=1)
    variance = (spread * rank**2).sum() + _shared(kind * rank - excess * pairs, chats, strata)
    return Concordance(float(np.clip(0.5 + excess, 0, 1)), float(variance / pairs.sum() ** 2))


def _shared(influence: "pd.Series[float]", chats: pd.DataFrame, strata: "pd.Series[int]") -> float:
    """The covariance of chats that have a game or a person in common. Never a discount."""
    game = pd.Series(pd.factorize(chats["game_id"])[0], index=chats.index)
    by_game = influence.groupby(game).sum()
    # The variance of a rank test already allows for the two chats of a three-party game.
    side_by_side = game.groupby(strata).nunique().max() == 1
    in_games = 0 if side_by_side else (by_game**2).sum() - (influence**2).sum()

    seats = pd.concat(
        pd.DataFrame({"game": game, "person": chats[role]}) for role in ("judge_id", "witness_id")
    )
    seats = seats[seats["person"] != ""].drop_duplicates()
    parts = pd.Series(by_game.to_numpy()[seats["game"]])
    by_person = parts.groupby(seats["person"].to_numpy()).sum()
    in_people = (by_person**2).sum() - (parts**2).sum()
    small_sample = len(by_person) / max(len(by_person) - 1, 1)
    return float(max(in_games, 0) + max(in_people, 0) * small_sample)
