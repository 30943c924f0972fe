"""What happened in a game. Times are milliseconds on the room's clock."""

from dataclasses import dataclass
from enum import StrEnum


class Ending(StrEnum):
    TIME = "time"
    EARLY_VERDICT = "early_verdict"
    MESSAGE_LIMIT = "message_limit"


@dataclass(frozen=True, slots=True)
class Said:
    n: int
    """Its place among all of the game's messages, from 0."""
    conversation: int
    seat: int
    command_id: str
    text: str
    shown_text: str
    at_ms: int
    typing_at_ms: int
    """When the sender starts to see the partner 'typing', whoever the partner is."""


@dataclass(frozen=True, slots=True)
class ChatEnded:
    ending: Ending
    at_ms: int


@dataclass(frozen=True, slots=True)
class Judged:
    seat: int
    command_id: str
    choice: str
    confidence: int
    reason: str
    at_ms: int


@dataclass(frozen=True, slots=True)
class Waived:
    seat: int


@dataclass(frozen=True, slots=True)
class Closed:
    """Every verdict is in, or the time for them has run out."""

    at_ms: int


Event = Said | ChatEnded | Judged | Waived | Closed
