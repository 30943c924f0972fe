"""The one way out: what a player may see, field by field."""

from dataclasses import dataclass, field

from arena.game.cast import Outcome
from arena.game.formats import Role
from arena.game.forms import Form
from arena.game.standing import Exit, Phase
from arena.game.state import Game


@dataclass(frozen=True, slots=True)
class Completion:
    reason: Exit
    code: str | None
    url: str | None


# These are not frozen, since several are made for each message, and that is three times as slow.


@dataclass(slots=True)
class Situation:
    """All that a view is made from. It says who sat where only for games already revealed."""

    phase: Phase
    game: Game | None = None
    seat: int = 0
    paused: bool = False
    wait_ends_ms: int | None = None
    form: Form | None = None
    reveal: Outcome | None = None
    results: tuple[Outcome, ...] = ()
    exit: Exit | None = None
    completion: Completion | None = None
    withdrawn: bool = False


@dataclass(slots=True)
class Message:
    mine: bool
    text: str
    at_ms: int


@dataclass(slots=True)
class Conversation:
    label: str
    my_turn: bool
    typing_at_ms: int | None
    length: int
    fresh: tuple[Message, ...] = field(compare=False)
    """The messages that the previous view did not have."""


@dataclass(slots=True)
class View:
    """Times are absolute, so two views are equal unless the player has news."""

    phase: Phase
    role: Role | None = None
    game: str | None = None
    ends_at_ms: int | None = None
    conversations: tuple[Conversation, ...] = ()
    voted: bool = False
    paused: bool = False
    form: Form | None = None
    reveal: Outcome | None = None
    results: tuple[Outcome, ...] = ()
    exit: Exit | None = None
    completion: Completion | None = None
    withdrawn: bool = False


def view(situation: Situation, previous: View | None = None) -> View:
    game, seat = situation.game, situation.seat
    playing = game and not game.is_over_for(seat)
    return View(
        phase=situation.phase,
        role=game.format.seats[seat] if game else None,
        game=game.id if game else None,
        ends_at_ms=game.deadline_ms if game and playing else situation.wait_ends_ms,
        conversations=_conversations(game, seat, previous) if game else (),
        voted=bool(game and game.verdict_of(seat)),
        paused=situation.paused,
        form=situation.form,
        reveal=situation.reveal,
        results=situation.results,
        exit=situation.exit,
        completion=situation.completion,
        withdrawn=situation.withdrawn,
    )


def _conversations(game: Game, seat: int, previous: View | None) -> tuple[Conversation, ...]:
    if seat in game.stepped_out:
        return ()
    seen = previous.conversations if previous and previous.game == game.id else ()
    offsets = {each.label: each.length for each in seen}
    return tuple(
        _conversation(game, seat, label, offsets.get(label, 0)) for label in game.format.sides[seat]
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
