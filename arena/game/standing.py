"""Where a player stands in a room, between games and during them."""

from dataclasses import dataclass, replace
from enum import StrEnum

from arena.game.commands import Refusal
from arena.game.state import Game
from arena.study.model import Study, milliseconds


class Phase(StrEnum):
    IDLE = "idle"
    WAITING = "waiting"
    CHAT = "chat"
    VERDICT = "verdict"
    HELD = "held"
    REVEAL = "reveal"
    DONE = "done"


class Exit(StrEnum):
    COMPLETED = "completed"
    NO_PARTNER = "no_partner"
    LEFT = "left"


@dataclass(frozen=True, slots=True)
class Standing:
    game: str | None = None
    """The latest game, until the player has seen its answer and moved on."""
    waiting_since_ms: int | None = None
    exit: Exit | None = None


def phase_of(standing: Standing, game: Game | None, seat: int, *, revealed: bool) -> Phase:
    if standing.exit:
        return Phase.DONE
    if standing.waiting_since_ms is not None:
        return Phase.WAITING
    if game is None:
        return Phase.IDLE
    if game.is_over_for(seat):
        return Phase.REVEAL if revealed else Phase.HELD
    return Phase.VERDICT if game.chat_end else Phase.CHAT


def has_completed(study: Study, games_finished: int) -> bool:
    return study.matching == "queue" and games_finished >= study.games_per_player


def is_revealed(study: Study, *, by_host: bool, player_finished: bool) -> bool:
    """Whether a player may know the answer to a game that is over for them."""
    return {
        "verdict": True,
        "host": by_host,
        "end": by_host or player_finished,
        "never": False,
    }[study.reveal]


def wait_ends_ms(standing: Standing, study: Study) -> int | None:
    if standing.waiting_since_ms is None or study.matching != "queue":
        return None
    return standing.waiting_since_ms + milliseconds(study.wait_seconds)


def after_ready(standing: Standing, phase: Phase, now: int, *, completed: bool) -> Standing:
    if phase is Phase.WAITING:
        return standing
    if phase is Phase.DONE:
        raise Refusal("done", "You have finished in this room.")
    if phase in (Phase.CHAT, Phase.VERDICT):
        raise Refusal("in_game", "You are in a game. Finish it first.")
    # An answer that is still held stays with the player, to be shown when it is released.
    game = standing.game if phase is Phase.HELD else None
    return Standing(game, exit=Exit.COMPLETED) if completed else Standing(game, now)


def after_exit(standing: Standing, reason: Exit) -> Standing:
    return standing if standing.exit else replace(standing, waiting_since_ms=None, exit=reason)
