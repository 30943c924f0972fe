"""How a witness's messages are set, whatever they say."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from analysis.audit.chats import Seen
from analysis.audit.stopping import of_a_counterpart


class Habit(NamedTuple):
    shown: str
    chance: str = ""
    """Only messages that match count: asking a question is no habit of leaving out full stops."""


HABITS = {
    "capital_first": Habit(r"^\P{L}*+\p{Lu}", chance=r"^\P{L}*+[\p{Lu}\p{Ll}]"),
    "all_capitals": Habit(r"^\P{Ll}*+$", chance=r"\p{LC}{2}"),
    "small_i": Habit(r"\bi\b", chance=r"\b[iI]\b"),
    "full_stop": Habit(r"(?r)[.。।۔]$", chance=r"(?r)[^?!？！؟]$"),
    "curly_quotes": Habit("[‘’‚“”„«»]", chance="['\"‘’‚“”„«»]"),
    "long_dash": Habit("[\u2010-\u2015\u2212]"),
    "ellipsis": Habit("…"),
    "odd_spacing": Habit(r"[^\S ]|  | [,.?!]|^ | $"),
    # Joiners and tags belong to emoji and to some scripts, so they count as words.
    "invisible": Habit("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"),
    "markup": Habit(r"\*\*|`|^#+ |^[-*•] "),
}


def habits(seen: Seen) -> pd.DataFrame:
    """The share of messages that show each habit."""
    replies = seen.replies[seen.replies["chars"].notna()]
    # More messages give a rare mark more chances, so both kinds are read equally far.
    limit = of_a_counterpart(seen.tally(replies["chars"]), seen.chats)
    replies = replies[~(replies.groupby("chat").cumcount() >= replies["chat"].map(limit))]
    codes, distinct = pd.factorize(replies["text"])
    texts = distinct.tolist()

    def matches(pattern: str) -> np.ndarray:
        search = regex.compile(pattern).search
        return np.fromiter(map(bool, map(search, texts)), bool, len(texts))[codes]

    shares = {}
    for name, habit in HABITS.items():
        shown = pd.Series(matches(habit.shown), index=replies.index, dtype=float)
        shares[name] = seen.mean(shown[matches(habit.chance)] if habit.chance else shown)
    return pd.DataFrame(shares)
