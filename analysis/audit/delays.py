"""A witness's rhythm, apart from what the length of the messages explains."""

import numpy as np
import pandas as pd
from sklearn.linear_model import ridge_regression
from sklearn.preprocessing import SplineTransformer

from analysis.audit.chats import Seen
from analysis.audit.level import level_of
from analysis.audit.scores import centred, normal_scores

_AN_INSTANT_MS = 200


def rhythm(seen: Seen) -> pd.DataFrame:
    """Each measure is centred alike in short chats and long ones."""
    replies = seen.replies[seen.replies["chars"].notna()]
    chat, room = replies["chat"], replies["room_n"]
    heard = np.log1p(replies["heard_chars"])
    lengths = pd.DataFrame(
        {"own": np.log1p(replies["chars"]), "heard": heard.fillna(heard.median()).fillna(0)}
    )
    slowness = normal_scores(_unexplained(replies, lengths), room)
    change = _change(slowness, chat)
    level = level_of(slowness, seen)
    unevenness = normal_scores(change.abs(), room)
    measures = {
        "level": level.estimate,
        "extremity": level.z.abs(),
        "spread": seen.sum(unevenness) / seen.tally(unevenness) ** 0.5,
    }
    for name in lengths:
        longer = _change(lengths[name], chat)
        scale = seen.sum(longer**2) ** 0.5
        measures[f"{name}_length"] = seen.sum(longer * change) / scale[scale > 1e-6]
    return pd.DataFrame(measures)


def _unexplained(replies: pd.DataFrame, lengths: pd.DataFrame) -> "pd.Series[float]":
    """Log delays around one curve for both kinds, in units of the spread at that length."""
    spline = SplineTransformer(n_knots=5, degree=2)
    curves = [
        spline.fit_transform(lengths[[name]]) for name in lengths if lengths[name].nunique() > 1
    ]
    basis = np.column_stack([*curves, replies["turn"] == 0])
    # Each chat has one vote, or quick witnesses would set the curve.
    weight = 1 / replies.groupby("chat")["chat"].transform("size").to_numpy()
    room = replies["room_n"].to_numpy()
    x = np.column_stack([centred(column, room, weight) for column in basis.T])

    def residuals(values: np.ndarray) -> np.ndarray:
        y = centred(values, room, weight)
        return np.asarray(y - x @ ridge_regression(x, y, 1e-3, sample_weight=weight))

    residual = residuals(np.log(replies["delay_ms"].to_numpy() + _AN_INSTANT_MS))
    # Nobody notices a twentieth, and it may be no more than the curve's own error.
    residual[np.abs(residual) < 0.05] = 0
    size = np.abs(residual)
    usual = np.maximum(size - residuals(size), max(size.mean() / 4, 1e-9))
    return pd.Series(residual / usual, index=replies.index)


def _change(values: "pd.Series[float]", chat: "pd.Series[int]") -> "pd.Series[float]":
    """How far each value is from the chat's earlier ones, scaled to have one variance (Helmert)."""
    earlier = values.groupby(chat).cumcount()
    earlier = earlier.where(earlier > 0)
    mean = (values.groupby(chat).cumsum() - values) / earlier
    return ((values - mean) * (earlier / (earlier + 1)) ** 0.5).round(9)
