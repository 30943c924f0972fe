"""Chooses the verdicts that a report is about."""

import logging
from collections.abc import Collection

import pandas as pd

from analysis.errors import AnalysisError
from analysis.schema import MODES

log = logging.getLogger(__name__)

_MOST_ROOMS_LISTED = 10


def counted_modes(include: Collection[str]) -> set[str]:
    """Live games and the included modes; or simulated games, which are never pooled with real."""
    asked = {include} if isinstance(include, str) else set(include)
    if unknown := sorted(asked - set(MODES)):
        raise AnalysisError(f"There is no mode {unknown[0]!r}. Choose from {', '.join(MODES)}.")
    if "simulated" not in asked:
        return {"live", *asked}
    if real := sorted(asked - {"simulated"}):
        raise AnalysisError(
            f"Simulated games are never pooled with {' or '.join(real)} games. "
            "Include simulated alone."
        )
    return asked


def in_modes(verdicts: pd.DataFrame, include: Collection[str]) -> pd.DataFrame:
    """The rows of the modes that count, with a note on the others."""
    modes = counted_modes(include)
    counted = verdicts["mode"].isin(modes)
    for mode, rows in sorted(verdicts["mode"][~counted].value_counts().items()):
        cure = (
            "real games are never pooled with simulated ones"
            if "simulated" in modes
            else f"count with --include {mode}"
        )
        log.warning("Left out %d %s %s; %s.", rows, mode, "row" if rows == 1 else "rows", cure)
    return verdicts[counted]


def in_room(verdicts: pd.DataFrame, room: str) -> pd.DataFrame:
    """The verdicts of one room, whatever its mode."""
    rooms = sorted(set(verdicts["room"]) - {""})
    if not rooms:
        raise AnalysisError(f"The table names no rooms, so {room!r} cannot be picked from it.")
    matches = [code for code in rooms if code.casefold() == room.strip().casefold()]
    if not matches:
        listed = ", ".join(map(repr, rooms[:_MOST_ROOMS_LISTED]))
        more = " and more" if len(rooms) > _MOST_ROOMS_LISTED else ""
        raise AnalysisError(f"The table has no verdicts from room {room!r}. It has {listed}{more}.")
    return verdicts[verdicts["room"].isin(matches)]
