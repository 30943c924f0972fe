"""A witness's rhythm, apart from what the length of the messages explains."""

import numpy as np
import pandas as pd
from sklearn.linear_model import ridge_regression
from sklearn.preprocessing import SplineTransformer

from analysis.audit.chats import Seen
from analysis.audit.scores import normal_scores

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
    level = seen.per_chat(slowness)
    measures = {
        "level": level,
        "extremity": level.abs() / _error_of_level(slowness, change, seen),
        "spread": seen.per_chat(normal_scores(change.abs(), room)),
    }
    for name in lengths:
        longer = _change(lengths[name], chat)
        scale = seen.per_chat(longer**2, "sum") ** 0.5
        measures[f"{name}_length"] = seen.per_chat(longer * change, "sum") / scale[scale > 1e-6]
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

    def within_rooms(values: np.ndarray) -> np.ndarray:
        sums = pd.DataFrame(values * weight[:, None]).groupby(room).transform("sum")
        return np.asarray(values - sums.to_numpy() / np.bincount(room, weight)[room, None])

    x = within_rooms(basis)

    def residuals(values: np.ndarray) -> np.ndarray:
        y = within_rooms(values[:, None]).ravel()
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


def _error_of_level(
    slowness: "pd.Series[float]", change: "pd.Series[float]", seen: Seen
) -> "pd.Series[float]":
    """A mean of few replies strays further than a mean of many."""
    within = float(np.clip(np.nan_to_num((change**2).mean(), nan=1), 0.01, 1))
    return (1 - within + within / seen.per_chat(slowness, "count")) ** 0.5
