"""The end of a chat hides slow replies more often than quick ones. This puts them back."""

import numpy as np
import pandas as pd

from analysis.audit.chats import Seen

_IDLE_QUANTILE = 0.95


def with_awaited_replies(seen: Seen) -> Seen:
    """One more delay for each chat that ended on the witness's turn."""
    chats = seen.chats
    return _with_next_reply(seen, "delay_ms", chats["unanswered_ms"][chats["unanswered"]])


def with_open_gaps(seen: Seen) -> Seen:
    """One more gap between replies for each chat, unless its judge had stopped writing."""
    chats, replies = seen.chats, seen.replies
    open_ms = chats["chat_ms"] - seen.sum(replies["gap_ms"]).fillna(0)
    long_ms = chats["room_n"].map(replies.groupby("room_n")["gap_ms"].quantile(_IDLE_QUANTILE))
    return _with_next_reply(seen, "gap_ms", open_ms[chats["unanswered"] | (open_ms <= long_ms)])


def _with_next_reply(seen: Seen, column: str, waited_ms: "pd.Series[float]") -> Seen:
    """Gives each chat in `waited_ms` one more reply, whose `column` is longer than that wait.

    It is drawn from the replies of the same room and kind; failing that, it is their slowest.
    """
    chats, replies = seen.chats, seen.replies
    pool = (2 * chats["room_n"] + chats["machine"]).to_numpy()
    span = chats["chat_ms"].max() + 1
    keys = pool[replies["chat"]] * span + replies[column].to_numpy()
    order = np.argsort(keys, kind="stable")
    waiting = waited_ms[np.isin(pool[waited_ms.index], pool[replies["chat"]])]
    start = pool[waiting.index] * span
    stop = np.searchsorted(keys[order], start + span)
    first = np.minimum(np.searchsorted(keys[order], start + waiting, side="right"), stop - 1)
    drawn = replies.iloc[order[np.random.default_rng(0).integers(first, stop)]].assign(
        chat=waiting.index, turn=chats["replies"][waiting.index].to_numpy()
    )
    both = pd.concat([replies, drawn]).sort_values(["chat", "turn"], ignore_index=True)
    return seen._replace(replies=both)
