"""Takes out of a reply's time what its length, and that of the message before it, explain."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import chdtri

from analysis.audit.chats import Observed
from analysis.audit.ranks import centred, ridge

_AN_INSTANT_MS = 200
_MACHINE_WEIGHTS = 0.5 ** np.arange(12)
_OWN_BENDS = [1, 2]  # the columns of the basis that bend with the length of the reply itself


def log_lengths(replies: pd.DataFrame) -> pd.DataFrame:
    """Of each reply, and of the message that it answers. An erased text counts as a usual one."""
    own, heard = (np.log1p(replies[name].astype(float)) for name in ("chars", "heard_chars"))
    logs = pd.DataFrame({"own": own, "heard": heard})
    return logs.fillna(logs.median()).fillna(0) if np.isnan([own, heard]).any() else logs


def unexplained(times_ms: "pd.Series[float]", seen: Observed) -> "pd.Series[float]":
    """Log times around one curve for both kinds, in units of the spread at that length.

    `times_ms` is indexed like the replies.
    """
    replies = seen.replies.loc[times_ms.index]
    lengths = log_lengths(replies)
    by_person = ~seen.chats["machine"].to_numpy()[replies["chat"]]
    if not by_person.any():
        return times_ms
    own, heard = (_spline(values, by_person) for values in lengths.to_numpy().T)
    columns = [*own, *heard, (replies["turn"] == 0).to_numpy(float)]
    # Chats weigh the same, or witnesses who reply often would decide the curve.
    weight = 1 / replies.groupby("chat")["chat"].transform("size").to_numpy()
    basis, room = np.column_stack(columns), replies["room_n"].to_numpy()
    log_time = np.log(times_ms.to_numpy() + _AN_INSTANT_MS)
    curve = _curve(basis, log_time, room, weight, by_person)
    residual = centred(log_time - basis @ curve, room, weight)
    # A delay within 5% of the curve counts as on it: nobody notices that, and the fit is not exact.
    residual[np.abs(residual) < 0.05] = 0
    size = np.abs(residual)
    unusual = centred(size - basis @ _fit(basis, size, room, weight), room, weight)
    usual = np.maximum(size - unusual, max(size.mean() / 4, 1e-9))
    return pd.Series(residual / usual, index=replies.index)


def _spline(values: np.ndarray, by_person: np.ndarray) -> list[np.ndarray]:
    """A line and two bends over the lengths that people wrote. Past those, it goes straight on."""
    known = values[by_person] if np.ptp(values[by_person]) else values
    if not np.ptp(known):
        return [np.zeros(len(values))] * 3
    place = (values - known.min()) / np.ptp(known)
    bends = (np.clip(place, knot, 1) - knot for knot in (0, 0.5))
    return [place, *(bend * (bend + 2 * np.maximum(place - 1, 0)) for bend in bends)]


def _curve(
    basis: np.ndarray, y: np.ndarray, room: np.ndarray, weight: np.ndarray, by_person: np.ndarray
) -> np.ndarray:
    """The curve that is kindest to the machines, of those that the people's replies allow.

    Fitted to people alone, its error at rare lengths would count against every wordy machine.
    Fitted to both kinds alike, it would bend to suit a wordy machine that is much too fast.
    """
    own_basis, own_y, own_room, own_weight = (x[by_person] for x in (basis, y, room, weight))

    def misfit(curve: np.ndarray) -> float:
        return float(own_weight @ centred(own_y - own_basis @ curve, own_room, own_weight) ** 2)

    # The people's 95% confidence region, for as many replies as their weights are worth.
    replies = own_weight.sum() ** 2 / (own_weight**2).sum()
    best = misfit(_fit(own_basis, own_y, own_room, own_weight))
    allowed = best * (1 + chdtri(basis.shape[1], 0.05) / replies)
    allowed += own_weight.sum() * 0.02**2  # exact delays still leave room for the spline's error
    # Each further character takes time, so the curve flattens out only if the people's does.
    for fit, share in product((_fit_without_flattening, _fit), _MACHINE_WEIGHTS):
        curve = fit(basis, y, room, np.where(by_person, weight, share * weight))
        if misfit(curve) <= allowed:
            break
    return np.asarray(curve)


def _fit_without_flattening(
    basis: np.ndarray, y: np.ndarray, room: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    used = np.ones(basis.shape[1])
    while (curve := _fit(basis * used, y, room, weight))[_OWN_BENDS].min() < -1e-9:
        used[_OWN_BENDS[curve[_OWN_BENDS].argmin()]] = 0
    return curve


def _fit(basis: np.ndarray, y: np.ndarray, room: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Least squares, with a level for each room."""
    x = np.column_stack([centred(column, room, weight) for column in basis.T])
    return ridge(x, centred(y, room, weight), 1e-4, weight)
