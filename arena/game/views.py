"""The one way out: what a player may see, field by field."""

from dataclasses import dataclass, field
from typing import Any

from arena.game.cast import Outcome
from arena.game.formats import Role
from arena.game.standing import Exit, Phase, Standing, phase_of
from arena.game.state import Game

_AT_TABLE = (Phase.CHAT, Phase.VERDICT, Phase.HELD, Phase.REVEAL)


@dataclass(frozen=True, slots=True)
class Situation:
    """All that a view is made from. It says who sat where only for games already revealed."""

    standing: Standing
    game: Game | None = None
    seat: int = 0
    revealed: tuple[Outcome, ...] = ()
    wait_ends_ms: int | None = None


@dataclass(frozen=True, slots=True)
class Message:
    mine: bool
    text: str
    at_ms: int


@dataclass(frozen=True, slots=True)
class Conversation:
    label: str
    my_turn: bool
    typing_at_ms: int | None
    length: int
    fresh: tuple[Message, ...] = field(compare=False)
    """The messages that the previous view did not have."""


@dataclass(frozen=True, slots=True)
class View:
    """Times are absolute, so two views are equal unless the player has news."""

    phase: Phase
    role: Role | None = None
    game: str | None = None
    ends_at_ms: int | None = None
    conversations: tuple[Conversation, ...] = ()
    voted: bool = False
    reveal: Outcome | None = None
    results: tuple[Outcome, ...] = ()
    exit: Exit | None = None


def view(situation: Situation, previous: View | None = None) -> View:
    standing, game, seat = situation.standing, situation.game, situation.seat
    reveal = next((each for each in situation.revealed if each.game == standing.game), None)
    results = situation.revealed if reveal else ()
    phase = phase_of(standing, game, seat, revealed=reveal is not None)
    if game is None or phase not in _AT_TABLE:
        ends_at_ms = situation.wait_ends_ms
        return View(
            phase, ends_at_ms=ends_at_ms, reveal=reveal, results=results, exit=standing.exit
        )
    seen = previous.conversations if previous and previous.game == game.id else ()
    offsets = {each.label: each.length for each in seen}
    return View(
        phase=phase,
        role=game.format.seats[seat],
        game=game.id,
        ends_at_ms=None if game.is_over_for(seat) else game.deadline_ms,
        conversations=tuple(
            _conversation(game, seat, label, offsets.get(label, 0))
            for label in game.format.sides[seat]
        ),
        voted=game.verdict_of(seat) is not None,
        reveal=reveal,
        results=results,
    )


def _conversation(game: Game, seat: int, label: str, offset: int) -> Conversation:
    number = game.format.sides[seat][label].conversation
    transcript = game.transcripts[number]
    chatting = game.chat_end is None
    my_turn = chatting and game.speaker(number) == seat
    awaiting_reply = chatting and transcript and not my_turn
    return Conversation(
        label=label,
        my_turn=my_turn,
        typing_at_ms=transcript[-1].typing_at_ms if awaiting_reply else None,
        length=len(transcript),
        fresh=tuple(
            Message(said.seat == seat, said.shown_text, said.at_ms) for said in transcript[offset:]
        ),
    )


def frame(seen: View, seq: int, now: int) -> dict[str, Any]:
    """A view as it goes over the wire."""

    def from_now(at_ms: int | None) -> int | None:
        return None if at_ms is None else max(0, at_ms - now)

    return {
        "seq": seq,
        "phase": seen.phase,
        "role": seen.role,
        "game": seen.game,
        "ends_in_ms": from_now(seen.ends_at_ms),
        "conversations": [
            {
                "label": each.label,
                "my_turn": each.my_turn,
                "typing_in_ms": from_now(each.typing_at_ms),
                "offset": each.length - len(each.fresh),
                "messages": [{"mine": said.mine, "text": said.text} for said in each.fresh],
            }
            for each in seen.conversations
        ],
        "voted": seen.voted,
        "reveal": _reveal(seen.reveal) if seen.reveal else None,
        "results": [_result(each) for each in seen.results],
        "exit": seen.exit,
    }


def _reveal(outcome: Outcome) -> dict[str, Any]:
    partners = outcome.partners.items()
    witnesses = {label: {"kind": each.kind, "name": each.name} for label, each in partners}
    return {"correct": outcome.correct, "witnesses": witnesses}


def _result(outcome: Outcome) -> dict[str, Any]:
    return {
        "game": outcome.game,
        "role": outcome.role,
        "judged_human": outcome.judged_human,
        "confidence": outcome.confidence,
        **_reveal(outcome),
    }
