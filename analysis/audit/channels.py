"""Tries each channel of one format."""

from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from analysis.audit.censoring import with_awaited_replies
from analysis.audit.chats import Seen
from analysis.audit.results import CHANNELS
from analysis.audit.stopping import ALLOWANCE, seldom_stopped, stopped_alike

if TYPE_CHECKING:
    from analysis.audit.classifier import Estimate

FEWEST_OF_A_KIND = 20
FEWEST_PEOPLE = 5
_SWAYED_BY_STOPPING = ("delays", "replies", "silence")


class Trial(NamedTuple):
    n_human: int
    n_machine: int
    estimate: "Estimate | None"


class Trials(NamedTuple):
    channels: dict[str, Trial]
    stopped_alike: bool


def try_channels(seen: Seen) -> Trials:
    alike = stopped_alike(seen)
    whole = alike or seldom_stopped(seen)
    chance = {} if alike else dict.fromkeys(_SWAYED_BY_STOPPING, 0.5 + ALLOWANCE)
    return Trials(
        {name: _try(name, seen, whole, chance.get(name, 0.5)) for name in CHANNELS}, alike
    )


def _try(channel: str, seen: Seen, whole: bool, chance: float) -> Trial:
    if channel == "delays" and not whole:
        seen = with_awaited_replies(seen)
    chats = seen.chats[_shows(channel, seen)]
    n_machine = int(chats["machine"].sum())
    counts = len(chats) - n_machine, n_machine
    # Only a room with both kinds, or a game with both, has anything to compare.
    both = chats.groupby("game_n" if seen.paired else "room_n")["machine"].transform("nunique")
    chats = chats[both == 2]
    people = chats.loc[~chats["machine"], "person"]
    fewest = min(len(people), len(chats) - len(people))
    if fewest < FEWEST_OF_A_KIND or people.nunique() < FEWEST_PEOPLE:
        return Trial(*counts, None)

    # scikit-learn takes a second to import, and a class's first rounds do not need it.
    from analysis.audit.classifier import cross_validate

    measures = _measures(channel, seen, whole).loc[chats.index]
    estimate = cross_validate(measures, chats, seen.paired, chance)
    return Trial(len(people), len(chats) - len(people), estimate)


def _shows(channel: str, seen: Seen) -> "pd.Series[bool]":
    if channel == "wait":
        return seen.chats["wait_ms"].notna()
    if channel in ("delays", "typography"):
        return seen.tally(seen.replies["chars"]) > 0
    return pd.Series(True, index=seen.chats.index)


def _measures(channel: str, seen: Seen, whole: bool) -> pd.DataFrame:
    from analysis.audit import delays, turns, typography, wait

    match channel:
        case "wait":
            return wait.length(seen)
        case "delays":
            return delays.rhythm(seen)
        case "replies":
            return turns.frequency(seen, whole)
        case "silence":
            return turns.silence(seen, whole)
        case _:
            return typography.habits(seen)
