"""The tables of a dataset: their keys, and their columns in order, with types and meanings."""

from collections.abc import Mapping

from analysis.schema.columns import (
    CHIPS,
    EXCLUSIONS,
    EXITS,
    FORMATS,
    MODES,
    STAGES,
    Column,
    Row,
    Table,
)
from analysis.schema.people import ANSWERS, PLAYERS, ROOMS
from analysis.schema.play import GAMES, MESSAGES, VERDICTS

__all__ = [
    "CHIPS",
    "EXCLUSIONS",
    "EXITS",
    "FORMATS",
    "MODES",
    "STAGES",
    "TABLES",
    "Column",
    "Row",
    "Table",
]

TABLES: Mapping[str, Table] = {
    "verdicts": VERDICTS,
    "messages": MESSAGES,
    "games": GAMES,
    "players": PLAYERS,
    "answers": ANSWERS,
    "rooms": ROOMS,
}
