"""How often a witness replies, and whether it falls silent."""

import numpy as np
import pandas as pd

from analysis.audit.censoring import with_awaited_replies, with_open_gaps
from analysis.audit.chats import Seen
from analysis.audit.level import level_of
from analysis.audit.scores import normal_scores
from analysis.audit.stopping import of_a_counterpart

_LONG_WAIT_QUANTILE = 0.98


def frequency(seen: Seen, whole: bool) -> pd.DataFrame:
    """`whole` allows measures that depend on when the chat was stopped."""
    chats = seen.chats
    if not whole:
        seen = with_open_gaps(seen)
    replies = seen.replies
    pace = normal_scores(replies["gap_ms"], 2 * replies["room_n"] + (replies["turn"] == 0))
    measures = {"pace": level_of(pace, seen).estimate}
    if whole:
        measures["count"] = chats["replies"]
        measures["unusual_count"] = normal_scores(chats["replies"], chats["room_n"]).abs().round(9)
        measures["rate"] = chats["replies"] / chats["chat_ms"].clip(lower=1)
    return pd.DataFrame(measures)


def silence(seen: Seen, whole: bool) -> pd.DataFrame:
    """`whole` allows measures that depend on when the chat was stopped."""
    chats = seen.chats
    if not whole:
        return pd.DataFrame({"stalled": _stalled_first(with_awaited_replies(seen))})
    return chats[["unanswered", "unanswered_ms"]].assign(mute=chats["replies"] == 0)


def _stalled_first(seen: Seen) -> "pd.Series[bool]":
    """Whether a very long wait came within as many turns as a counterpart was watched for."""
    replies, chats = seen.replies, seen.chats
    long_ms = replies.groupby("room_n")["delay_ms"].quantile(_LONG_WAIT_QUANTILE)
    slow = replies["delay_ms"] > replies["room_n"].map(long_ms)
    at_the_end = chats["unanswered_ms"] > chats["room_n"].map(long_ms).fillna(0)
    stalled_at = (replies[slow].groupby("chat")["turn"].min() + 1).reindex(chats.index)
    stalled_at = stalled_at.fillna((chats["replies"] + 1).where(at_the_end))
    watched = stalled_at.fillna(seen.tally(replies["turn"])).fillna(0)
    return stalled_at <= of_a_counterpart(watched, chats).fillna(np.inf)
