"""Keeps the audit of a large study quick."""

import numpy as np
import pandas as pd

MOST_GAMES = 4000
_BLOCK = 50


def scrambled(ids: "pd.Series[str]") -> np.ndarray:
    """A number for each id that looks random, and is the same on every run."""
    return pd.util.hash_array(ids.to_numpy(object), categorize=False)


def sample(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Whole games, in blocks from one room, since a game is compared only with its room's."""
    games = verdicts[["game_id", "room"]].drop_duplicates("game_id")
    if len(games) <= MOST_GAMES:
        return verdicts
    games = games.iloc[np.argsort(scrambled(games["game_id"]))]
    block = games.groupby("room").cumcount().to_numpy(np.uint64) // np.uint64(_BLOCK)
    order = np.argsort(pd.util.hash_array(scrambled(games["room"]) + block), kind="stable")
    return verdicts[verdicts["game_id"].isin(games["game_id"].iloc[order[:MOST_GAMES]])]
