"""What happened in a game. Times are milliseconds on the room's clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Ending(StrEnum):
    TIME = "time"
    EARLY_VERDICT = "early_verdict"
    MESSAGE_LIMIT = "message_limit"
    HOST = "host"
    REPORTED = "reported"
    SAFETY = "safety"


class Concern(StrEnum):
    WITHHELD = "withheld"
    """A message that reached no partner."""
    REASON = "reason"
    """A verdict whose reason is worrying."""
    ANSWER = "answer"
    """A form with a worrying answer."""
    REPORTED = "reported"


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
    chips: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Waived:
    seat: int


@dataclass(frozen=True, slots=True)
class SteppedOut:
    seat: int
    why: Ending


@dataclass(frozen=True, slots=True)
class Extended:
    """All the extra time so far."""

    chat_ms: int
    verdict_ms: int


@dataclass(frozen=True, slots=True)
class Alerted:
    """For the host alone. It changes nothing in the game."""

    seat: int
    command_id: str
    concern: Concern
    text: str
    at_ms: int


@dataclass(frozen=True, slots=True)
class Closed:
    """Every verdict is in, or the time for them has run out."""

    at_ms: int


Event = Said | ChatEnded | Judged | Waived | SteppedOut | Extended | Alerted | Closed
