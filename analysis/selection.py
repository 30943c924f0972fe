"""Chooses the verdicts that a report is about."""

import logging
from collections.abc import Collection

import pandas as pd

from analysis.errors import AnalysisError
from analysis.schema import MODES
from analysis.tables import Context

log = logging.getLogger(__name__)

_MOST_ROOMS_LISTED = 10


def counted_modes(include: Collection[str]) -> set[str]:
    """Live games and the included modes; or simulated games, which are never pooled with real."""
    asked = {include} if isinstance(include, str) else set(include or ())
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
    return verdicts[verdicts["room"].isin(_spellings(room, set(verdicts["room"])))]


def select(
    verdicts: pd.DataFrame, context: Context, include: Collection[str], room: str | None
) -> tuple[pd.DataFrame, Context]:
    """The same choice, made in the games and the rooms too."""
    games, rooms = context.games, context.rooms
    modes = counted_modes(include)
    if room is None:
        disclosed = games["format"] == "disclosed"  # these have no verdicts to be noted by
        in_modes(pd.concat([verdicts[["mode"]], games.loc[disclosed, ["mode"]]]), include)
        column, wanted = "mode", modes
    else:
        known = {code for table in (verdicts, games, rooms) for code in table["room"].unique()}
        column, wanted = "room", _spellings(room, known)
    verdicts, games, rooms = (each[each[column].isin(wanted)] for each in (verdicts, games, rooms))
    return verdicts, context._replace(games=games, rooms=rooms)


def in_format(verdicts: pd.DataFrame, context: Context, name: str) -> tuple[pd.DataFrame, Context]:
    """One format's rows. A room has one format, so its players go with it."""
    tables = verdicts, context.games, context.rooms
    verdicts, games, rooms = (each[each["format"] == name] for each in tables)
    codes = {code for table in (verdicts, games, rooms) for code in table["room"].unique()}
    players = context.players[context.players["room"].isin(codes)]
    return verdicts, context._replace(games=games, rooms=rooms, players=players)


def _spellings(room: str, known: set[str]) -> set[str]:
    rooms = sorted(known - {""})
    if not rooms:
        raise AnalysisError(f"The table names no rooms, so {room!r} cannot be picked from it.")
    matches = {code for code in rooms if code.casefold() == str(room).strip().casefold()}
    if not matches:
        listed = ", ".join(map(repr, rooms[:_MOST_ROOMS_LISTED]))
        more = " and more" if len(rooms) > _MOST_ROOMS_LISTED else ""
        raise AnalysisError(f"The table has no verdicts from room {room!r}. It has {listed}{more}.")
    return matches
