"""The numbers that each channel gives about a chat: wait, delays, replies, silence, typography."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from analysis.audit.chats import Observed
from analysis.audit.curve import log_lengths, unexplained
from analysis.audit.ranks import centred, normal_scores
from analysis.audit.stopping import of_a_counterpart, with_awaited_replies, with_open_gaps


def length(seen: Observed) -> pd.DataFrame:
    """A bot that starts on a timer shows as a wait that is neither short nor long."""
    wait = normal_scores(seen.chats["wait_ms"], seen.chats["room_n"])
    return pd.DataFrame({"wait": wait, "extremity": wait.abs().round(9)})


class Level(NamedTuple):
    estimate: "pd.Series[float]"
    """A chat's mean score, shrunk toward its room's mean the fewer replies it has. Unlike a plain
    mean, this averages zero however the chats were stopped."""
    z: "pd.Series[float]"
    """The estimate in standard errors, so that it varies alike in short chats and long ones."""
    trust: "pd.Series[float]"
    """What the chat's mean was multiplied by, from 0 to 1."""
    noise: float
    """The variance within a chat, over that between chats."""


def level_of(scores: "pd.Series[float]", seen: Observed) -> Level:
    chat = seen.replies["chat"].to_numpy()[scores.index]
    freedom = len(chat) - len(np.unique(chat))
    squares = (centred(scores.to_numpy(), chat) ** 2).sum()
    within = float(np.clip(squares / freedom, 0.05, 0.95)) if freedom else 0.5
    count = seen.tally(scores).dropna()
    noise = within / (1 - within)
    trust = count / (count + noise)
    rooms = seen.chats["room_n"][count.index].to_numpy()
    offset = centred(seen.mean(scores).dropna().to_numpy(), rooms, trust)
    estimate, z = ((trust**power * offset).round(9).reindex(seen.chats.index) for power in (1, 0.5))
    return Level(estimate, z, trust.reindex(seen.chats.index), noise)


def rhythm(seen: Observed) -> pd.DataFrame:
    """A witness's delays, less what message lengths explain. None depends on the chat's length."""
    replies = seen.replies[seen.replies["chars"].notna()]
    chat, room = replies["chat"], replies["room_n"]
    lengths = log_lengths(replies)
    slowness = normal_scores(unexplained(replies["delay_ms"], seen), room)
    level = level_of(slowness, seen)
    slower = _change(slowness, chat)
    unevenness = normal_scores(slower.abs(), room)
    measures = {
        "level": level.estimate,
        "extremity": level.z.abs(),
        "spread": seen.sum(unevenness) / seen.tally(unevenness) ** 0.5,
    }
    for name in lengths:
        measures[f"{name}_length"] = _slope(slower, lengths[name], level, seen)
    return pd.DataFrame(measures)


def _slope(
    slower: "pd.Series[float]", length: "pd.Series[float]", level: Level, seen: Observed
) -> "pd.Series[float]":
    """How much more than the curve a chat's delays grow with length, in standard errors.

    This is the score test for a slope where each chat has a speed of its own. It varies alike for
    short messages and long ones, and a single reply is enough for it.
    """
    replies = seen.replies.loc[length.index]
    longer = _change(length, replies["chat"])
    mean = seen.mean(length - length.groupby(replies["room_n"]).transform("mean"))
    score = seen.sum(longer * slower).fillna(0)
    score += level.noise * mean * level.estimate
    scale = (seen.sum(longer**2).fillna(0) + level.noise * level.trust * mean**2) ** 0.5
    return (score / scale[scale > 1e-6]).round(9).reindex(seen.chats.index)


def _change(values: "pd.Series[float]", chat: "pd.Series[int]") -> "pd.Series[float]":
    """How far each value is from the chat's earlier ones, scaled to have one variance (Helmert)."""
    numbers, chats = values.to_numpy(), values.groupby(chat)
    earlier = chats.cumcount().to_numpy(float, copy=True)
    earlier[earlier == 0] = np.nan
    mean = (chats.cumsum().to_numpy() - numbers) / earlier
    return pd.Series(((numbers - mean) * (earlier / (earlier + 1)) ** 0.5).round(9), values.index)


_LONG_WAIT_QUANTILE = 0.98


def frequency(seen: Observed, use_length: bool) -> pd.DataFrame:
    """`use_length` allows measures that depend on when the chat was stopped."""
    chats = seen.chats
    if not use_length:
        seen = with_open_gaps(seen)
    replies = seen.replies
    measures = {}
    if seen.timed:
        gaps = unexplained(replies["gap_ms"], seen)
        pace = normal_scores(gaps, 2 * replies["room_n"] + (replies["turn"] == 0))
        measures["pace"] = level_of(pace, seen).estimate
    if use_length:
        measures["count"] = chats["replies"]
        measures["unusual_count"] = normal_scores(chats["replies"], chats["room_n"]).abs().round(9)
    if use_length and seen.timed and chats["end_known"].all():
        measures["rate"] = chats["replies"] / chats["chat_ms"].clip(lower=1)
    return pd.DataFrame(measures)


def silence(seen: Observed, use_length: bool) -> pd.DataFrame:
    """`use_length` allows measures that depend on when the chat was stopped."""
    chats = seen.chats
    mute = chats["replies"] == 0
    if not use_length:
        stalled = _stalled_first(with_awaited_replies(seen))
        # With no end on record, nothing says how long a witness who never spoke was waited for.
        return pd.DataFrame({"stalled": stalled | (mute & ~chats["end_known"])})
    return chats[["unanswered", "unanswered_ms"] if seen.timed else ["unanswered"]].assign(
        mute=mute
    )


def _stalled_first(seen: Observed) -> "pd.Series[bool]":
    """Whether a very long wait came within as many turns as a counterpart was watched for."""
    replies, chats = seen.replies, seen.chats
    long_ms = replies.groupby("room_n")["delay_ms"].quantile(_LONG_WAIT_QUANTILE)
    slow = replies["delay_ms"] > replies["room_n"].map(long_ms)
    at_the_end = chats["unanswered_ms"] > chats["room_n"].map(long_ms).fillna(0)
    stalled_at = (replies[slow].groupby("chat")["turn"].min() + 1).reindex(chats.index)
    stalled_at = stalled_at.fillna((chats["replies"] + 1).where(at_the_end))
    watched = stalled_at.fillna(seen.tally(replies["turn"])).fillna(0)
    return stalled_at <= of_a_counterpart(watched, chats).fillna(np.inf)


class Habit(NamedTuple):
    shown: str
    chance: str = ""
    """Matches the messages that could show the habit. A question cannot end in a full stop."""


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
    # Three stars are a filter's mask, which no judge sees.
    "markup": Habit(r"(?<!\*)\*\*(?!\*)|`|^#+ |^[-*•] "),
}


def habits(seen: Observed) -> pd.DataFrame:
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
