"""How well some measures predict the witness's kind, in games that the classifier has not seen."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import ridge_regression
from statsmodels.stats.proportion import proportion_confint

from analysis.audit.concordance import concordance
from analysis.audit.sample import scrambled
from analysis.audit.scores import normal_scores

FOLDS = 5
_PENALTY = 20.0
# Two games in different folds each help to score the other, which at worst doubles the variance.
_FOLD_OVERLAP = 2


class Estimate(NamedTuple):
    auc: float
    interval: list[float]
    p: float


BLIND = Estimate(0.5, [0.5, 0.5], 1.0)


def cross_validate(measures: pd.DataFrame, chats: pd.DataFrame, paired: bool) -> Estimate:
    folds = _folds(chats, paired)
    strata = _games(chats) if paired else chats["room_n"] * FOLDS + folds
    inputs = _inputs(measures, chats["room_n"])
    x = _centred(inputs, strata).to_numpy()
    y = _centred(chats[["machine"]].astype(float), strata).to_numpy().ravel()
    score = pd.Series(0.0, index=chats.index)
    for fold in folds.unique():
        held_out = (folds == fold).to_numpy()
        if not held_out.all():
            weights = ridge_regression(x[~held_out], y[~held_out], _PENALTY, solver="cholesky")
            score[held_out] = inputs[held_out].to_numpy() @ weights
    # Rounding keeps equal chats tied, whatever the order of the arithmetic.
    auc, variance = concordance(score.round(9), chats, strata)
    people = chats.loc[~chats["machine"], "person"].nunique()
    return _estimate(auc, _FOLD_OVERLAP * variance, people - 1) if variance else BLIND


def _games(chats: pd.DataFrame) -> "pd.Series[int]":
    return pd.Series(pd.factorize(chats["game_id"])[0], index=chats.index)


def _folds(chats: pd.DataFrame, paired: bool) -> "pd.Series[int]":
    """Deals out each room's witnesses, so that nobody is recognised from their other games."""
    owner = chats["person"].groupby(_games(chats)).transform("first")
    hands = pd.DataFrame({"room": chats["room_n"], "bot": chats["machine"] & (not paired)})
    hands = hands.assign(owner=owner, order=scrambled(owner))
    dealt = hands.drop_duplicates("owner").sort_values("order")
    fold = (dealt.groupby(["room", "bot"]).cumcount() + dealt["room"]) % FOLDS
    return owner.map(fold.set_axis(dealt["owner"])).astype(int)


def _inputs(measures: pd.DataFrame, rooms: "pd.Series[int]") -> pd.DataFrame:
    """A gap is filled from a random other chat, since having one may depend on the words."""
    rng = np.random.default_rng(0)
    columns = {}
    for name in measures:
        scores = normal_scores(measures[name].astype(float), rooms).to_numpy(copy=True)
        gaps = np.isnan(scores)
        scores[gaps] = 0 if gaps.all() else rng.choice(scores[~gaps], gaps.sum())
        columns[name] = scores
    return pd.DataFrame(columns, index=measures.index)


def _centred(table: pd.DataFrame, strata: "pd.Series[int]") -> pd.DataFrame:
    return table - table.groupby(strata).transform("mean")


def _estimate(auc: float, variance: float, freedom: int) -> Estimate:
    """Wilson's interval, for as many coin tosses as would give this variance."""
    tosses = 0.25 / variance
    alpha = 2 * stats.norm.sf(stats.t.isf(0.025, freedom))
    low, high = proportion_confint(auc * tosses, tosses, alpha, method="wilson")
    interval = [min(max(float(low), 0.0), auc), max(min(float(high), 1.0), auc)]
    return Estimate(auc, interval, float(stats.t.sf((auc - 0.5) / variance**0.5, freedom)))
