"""Judges end a chat early because of its words, and that must not pass for a leak."""

import numpy as np
import pandas as pd

from analysis.audit.chats import Seen
from analysis.audit.concordance import concordance

_Z_95 = 1.96

ALLOWANCE = 0.05
"""What unlike stopping may still add to an AUC, after all corrections."""


def stopped_alike(seen: Seen) -> bool:
    """Whether chats were cut short as often, as soon and at the same point for both kinds."""
    chats = seen.chats
    early = chats["cut_short"]
    if not early.any():
        return True
    strata = chats["game_n" if seen.paired else "room_n"].to_numpy()
    for sign in (early, chats["chat_ms"].where(early, np.inf), early & chats["last_word"]):
        auc, variance = concordance(sign.to_numpy(float), chats, strata)
        if abs(auc - 0.5) > _Z_95 * variance**0.5 + 1e-9:
            return False
    return True


def seldom_stopped(seen: Seen) -> bool:
    """Whether too few chats were cut short to move any AUC by more than the allowance."""
    return bool(seen.chats.groupby("machine")["cut_short"].mean().max() <= 2 * ALLOWANCE)


def of_a_counterpart(values: "pd.Series[float]", chats: pd.DataFrame) -> "pd.Series[float]":
    """For each chat, the value of some chat of the other kind in its room.

    Cutting every chat at its counterpart's length leaves both kinds with the same lengths.
    """
    known = values.dropna()
    room, machine = chats["room_n"][known.index], chats["machine"][known.index]
    own, other = 2 * room + machine, 2 * room + ~machine
    place = known.groupby(own).cumcount()
    wanted = place % other.map(own.value_counts()).fillna(1).astype(int)
    found = known.set_axis([own, place]).reindex(pd.MultiIndex.from_arrays([other, wanted]))
    return found.set_axis(known.index).reindex(chats.index)
