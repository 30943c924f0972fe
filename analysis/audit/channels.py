"""Tests whether each channel, such as delays or typography, predicts the witness's kind."""

from typing import NamedTuple

import pandas as pd

from analysis.audit import signals
from analysis.audit.chats import Observed
from analysis.audit.classifier import Estimate, cross_validate
from analysis.audit.stopping import ALLOWANCE, seldom_stopped, stopped_alike, with_awaited_replies

CHANNELS = ("wait", "delays", "replies", "silence", "typography")
FEWEST_OF_A_KIND = 20
FEWEST_PEOPLE = 5
_AFFECTED_BY_STOPPING = ("delays", "replies", "silence")


class ChannelResult(NamedTuple):
    n_human: int
    n_machine: int
    estimate: Estimate | None
    missing: str | None = None
    """The column that the channel needs, and that the tables lack."""


class ChannelResults(NamedTuple):
    channels: dict[str, ChannelResult]
    stopped_alike: bool


def check_channels(seen: Observed) -> ChannelResults:
    timed = _with_times(seen)
    few = min(seen.chats["machine"].sum(), (~seen.chats["machine"]).sum()) < FEWEST_OF_A_KIND
    alike = few or stopped_alike(timed)
    use_length = alike or seldom_stopped(timed)
    results = {}
    for name in CHANNELS:
        affected = name in _AFFECTED_BY_STOPPING
        shown = timed if affected else seen
        if missing := _missing(name, shown, use_length):
            results[name] = ChannelResult(0, 0, None, missing)
        else:
            chance = 0.5 + ALLOWANCE * (affected and not alike)
            results[name] = _check(name, shown, use_length, chance)
    return ChannelResults(results, alike)


def _with_times(seen: Observed) -> Observed:
    """The games that have times. If people or machines have none, all games, without times."""
    timed = seen.chats["timed"]
    if not (timed.all() or timed.groupby(seen.chats["machine"]).any().all()):
        return seen
    seen = seen.only(timed)
    # A chat whose end is not on record may have been stopped at its last message.
    cut_short = seen.chats["cut_short"] | ~seen.chats["end_known"]
    return seen._replace(chats=seen.chats.assign(cut_short=cut_short), timed=True)


def _missing(channel: str, seen: Observed, use_length: bool) -> str | None:
    if seen.chats.empty:
        return None
    if channel == "wait":
        return "wait_ms" if seen.chats["wait_ms"].isna().all() else None
    if not seen.chats["has_lines"].any():
        return "messages"
    # Only times can correct for early verdicts.
    needs_times = channel == "delays" or (channel in _AFFECTED_BY_STOPPING and not use_length)
    if needs_times and not seen.timed:
        return "at_ms"
    no_texts = len(seen.replies) and seen.replies["chars"].isna().all()
    return "text" if channel in ("delays", "typography") and no_texts else None


def _check(channel: str, seen: Observed, use_length: bool, chance: float) -> ChannelResult:
    if channel == "delays" and not use_length:
        seen = with_awaited_replies(seen)
    shows = _shows(channel, seen).to_numpy()
    n_machine = int(seen.chats["machine"].to_numpy()[shows].sum())
    counts = int(shows.sum()) - n_machine, n_machine
    if min(counts) < FEWEST_OF_A_KIND:
        return ChannelResult(*counts, None)
    chats = seen.chats[shows]
    # Only a room with both kinds, or a game with both, has anything to compare.
    both = chats.groupby("game_n" if seen.paired else "room_n")["machine"].transform("nunique")
    chats = chats[both == 2]
    people = chats.loc[~chats["machine"], "person"]
    fewest = min(len(people), len(chats) - len(people))
    if fewest < FEWEST_OF_A_KIND or people.nunique() < FEWEST_PEOPLE:
        return ChannelResult(*counts, None)

    values = _signals(channel, seen, use_length).loc[chats.index]
    estimate = cross_validate(values, chats, seen.paired, chance)
    return ChannelResult(len(people), len(chats) - len(people), estimate)


def _shows(channel: str, seen: Observed) -> "pd.Series[bool]":
    if channel == "wait":
        return seen.chats["wait_ms"].notna()
    if channel in ("delays", "typography"):
        return seen.tally(seen.replies["chars"]) > 0
    return pd.Series(True, index=seen.chats.index)


def _signals(channel: str, seen: Observed, use_length: bool) -> pd.DataFrame:
    match channel:
        case "wait":
            return signals.length(seen)
        case "delays":
            return signals.rhythm(seen)
        case "replies":
            return signals.frequency(seen, use_length)
        case "silence":
            return signals.silence(seen, use_length)
        case _:
            return signals.habits(seen)
