"""Chooses the verdicts that a report is about."""

import logging
from collections.abc import Collection

import pandas as pd

from analysis.errors import AnalysisError
from analysis.schema import MODES

log = logging.getLogger(__name__)

_MOST_ROOMS_LISTED = 10


def in_modes(verdicts: pd.DataFrame, include: Collection[str]) -> pd.DataFrame:
    """The live verdicts, and those of the included modes."""
    for mode in include:
        if mode not in MODES:
            raise AnalysisError(f"There is no mode {mode!r}. Choose from {', '.join(MODES)}.")
    counted = verdicts["mode"].isin(["live", *include])
    for left_out, rows in verdicts[~counted].groupby("mode"):
        noun = "row" if len(rows) == 1 else "rows"
        log.warning(
            "Left out %d %s %s; count with --include %s.", len(rows), left_out, noun, left_out
        )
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
