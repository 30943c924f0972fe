"""Where a player stands in a room, between games and during them."""

from dataclasses import dataclass, replace
from enum import StrEnum

from arena.study.model import Study, milliseconds


class Phase(StrEnum):
    CONSENT = "consent"
    IDLE = "idle"
    WAITING = "waiting"
    CHAT = "chat"
    VERDICT = "verdict"
    HELD = "held"
    REVEAL = "reveal"
    SURVEY = "survey"
    DONE = "done"


class Exit(StrEnum):
    COMPLETED = "completed"
    NO_CONSENT = "no_consent"
    FAILED_CHECK = "failed_check"
    NO_PARTNER = "no_partner"
    PARTNER_LEFT = "partner_left"
    LEFT = "left"
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class Standing:
    game: str | None = None
    """The latest game, until the player has seen its answer and waits for another."""
    waiting_since_ms: int | None = None
    exit: Exit | None = None


def wait_ends_ms(standing: Standing, study: Study) -> int | None:
    if standing.waiting_since_ms is None or study.matching != "queue":
        return None
    return standing.waiting_since_ms + milliseconds(study.wait_seconds)


def after_exit(standing: Standing, reason: Exit) -> Standing:
    return standing if standing.exit else replace(standing, waiting_since_ms=None, exit=reason)
