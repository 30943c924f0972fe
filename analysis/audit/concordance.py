"""The AUC of a score, from comparing people with machines of the same stratum."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.audit.scores import centred, group_sums, ranks


class Concordance(NamedTuple):
    auc: float
    variance: float
    """Of the AUC, if the score says nothing of the kind."""


def concordance(score: np.ndarray, chats: pd.DataFrame, strata: np.ndarray) -> Concordance:
    """Van Elteren's stratified rank test, with what repeated games and people add to its variance.

    SciPy and statsmodels have no rank test with strata or with clusters.
    """
    size = np.bincount(strata)[strata]
    kind = centred(chats["machine"].to_numpy(float), strata)
    rank = (ranks(score, strata) - (size + 1) / 2) / (size + 1)
    pairs = kind**2 * size / (size + 1)
    if not pairs.sum():
        return Concordance(0.5, 0.0)
    excess = (kind * rank).sum() / pairs.sum()
    alone = (group_sums(kind**2, strata) / np.maximum(size - 1, 1) * rank**2).sum()
    variance = alone + _shared(kind * rank - excess * pairs, chats, strata)
    return Concordance(float(np.clip(0.5 + excess, 0, 1)), float(variance / pairs.sum() ** 2))


def _shared(influence: np.ndarray, chats: pd.DataFrame, strata: np.ndarray) -> float:
    """The covariance of chats that have a game or a person in common. Never a discount."""
    game = chats["game_n"].to_numpy()
    by_game = np.bincount(game, influence)
    # Where each game is a stratum, the rank test already allows for its two chats.
    in_games = 0 if np.array_equal(game, strata) else (by_game**2).sum() - (influence**2).sum()

    players = np.concatenate([chats["judge_n"], chats["witness_n"]])
    seats = np.unique((players * len(by_game) + np.tile(game, 2))[players >= 0])
    player, played = np.divmod(seats, len(by_game))
    in_people = (np.bincount(player, by_game[played]) ** 2).sum() - (by_game[played] ** 2).sum()
    people = len(np.unique(player))
    return float(max(in_games, 0) + max(in_people, 0) * people / max(people - 1, 1))
