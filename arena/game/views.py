"""All that a player may see, field by field, and the frame that carries it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from arena.formats import Role
from arena.game.cast import Outcome
from arena.game.forms import Form, FormId, rating_form
from arena.game.names import receipt
from arena.game.participant import (
    FINISHED,
    Exit,
    Phase,
    Record,
    Status,
    after_exit,
    due_form,
    phase_of,
    revealed,
    wait_ends_ms,
)
from arena.game.state import Ending, Game, Said
from arena.study.model import Study
from arena.text.filters import without_masks
from arena.text.markdown import as_html

_QUESTION_FIELDS = {"id", "text", "type", "choices", "min", "max", "labels", "required"}


@dataclass(frozen=True, slots=True)
class Completion:
    reason: Exit
    code: str | None
    url: str | None


# The classes below are not frozen: each message makes several, and frozen ones are much slower.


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
    texts: dict[str, str] = field(default_factory=dict)
    """Those of the study's texts that are due now, in Markdown."""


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
    reading: bool = False
    voted: bool = False
    stepped_out: Ending | None = None
    paused: bool = False
    form: Form | None = None
    reveal: Outcome | None = None
    results: tuple[Outcome, ...] = ()
    exit: Exit | None = None
    completion: Completion | None = None
    withdrawn: bool = False
    texts: dict[str, str] = field(default_factory=dict)
    has_new_texts: bool = field(default=False, compare=False)


def view(situation: Situation, previous: View | None = None) -> View:
    game, seat = situation.game, situation.seat
    playing = game and not game.is_over_for(seat)
    return View(
        phase=situation.phase,
        role=game.format.seats[seat] if game else None,
        game=game.id if game else None,
        ends_at_ms=game.deadline_ms if game and playing else situation.wait_ends_ms,
        conversations=_conversations(game, seat, previous) if game else (),
        reading=bool(game and game.format.is_read),
        voted=bool(game and game.verdict_of(seat)),
        stepped_out=game.stepped_out.get(seat) if game else None,
        paused=situation.paused,
        form=situation.form,
        reveal=situation.reveal,
        results=situation.results,
        exit=situation.exit,
        completion=situation.completion,
        withdrawn=situation.withdrawn,
        texts=situation.texts,
        has_new_texts=not previous or previous.texts != situation.texts,
    )


def _conversations(game: Game, seat: int, previous: View | None) -> tuple[Conversation, ...]:
    if seat in game.stepped_out:
        return ()
    seen = previous.conversations if previous and previous.game == game.id else ()
    conversations = []
    for place, (label, side) in enumerate(game.format.sides[seat].items()):
        transcript = game.transcripts[side.conversation]
        my_turn = not game.chat_end and game.speaker(side.conversation) == seat
        awaits_reply = transcript and not (my_turn or game.chat_end)
        typing_at_ms = transcript[-1].typing_at_ms if awaits_reply else None
        unseen = transcript[seen[place].length :] if seen else transcript
        fresh = tuple([_message(game, seat, said) for said in unseen])
        conversations.append(Conversation(label, my_turn, typing_at_ms, len(transcript), fresh))
    return tuple(conversations)


def _message(game: Game, seat: int, said: Said) -> Message:
    mine, text = said.seat == seat, said.shown_text
    if not mine and game.study.filters and seat in game.format.judges and not game.format.is_read:
        # People swear and bots hardly do, so a mask would tell the judge which this is.
        text = without_masks(text, game.study.language)
    return Message(mine, text, said.at_ms)


def situation_of(
    study: Study, status: Status, record: Record, game: Game | None, seat: int, *, paused: bool
) -> Situation:
    if game and not status.exit and game.id not in record.outcomes:
        return situation_in_game(game, seat, paused=paused)
    if study.reveal == "never" and (earned := record.earned_exit(study)):
        # With no reveal to wait for, a player who has finished is done without pressing a button.
        status = after_exit(status, earned)
    known = revealed(study, status, record)
    reveal = next((each for each in known if each.game == status.game), None)
    form = due_form(study, status, record, reveal)
    phase = phase_of(status, form, reveal)
    return Situation(
        phase=phase,
        game=game if phase in (Phase.HELD, Phase.REVEAL) else None,
        seat=seat,
        paused=paused,
        wait_ends_ms=wait_ends_ms(status, study),
        form=form,
        reveal=reveal,
        results=known if reveal else (),
        exit=status.exit if phase is Phase.DONE else None,
        completion=_completion(study, status.exit, record) if phase is Phase.DONE else None,
        withdrawn=record.erased,
        texts=_texts(study, status, record, phase, form, has_answers=bool(known)),
    )


def _texts(
    study: Study,
    status: Status,
    record: Record,
    phase: Phase,
    form: Form | None,
    *,
    has_answers: bool,
) -> dict[str, str]:
    texts = {form.id.value: form.text} if form else {}
    if phase is Phase.IDLE and study.instructions:
        texts["instructions"] = study.instructions.text
    if phase is Phase.IDLE and record.condition:
        texts["condition"] = study.conditions[record.condition].instructions
    if phase is Phase.DONE:
        consented = not study.consent or record.passed(FormId.CONSENT)
        is_debriefed = consented and status.exit not in (Exit.FAILED_CHECK, Exit.REMOVED)
    else:
        # Rounds have no last page.
        is_debriefed = study.matching == "rounds" and has_answers and not form
    if study.debrief and is_debriefed:
        texts["debrief"] = study.debrief.text
    return {name: text for name, text in texts.items() if text}


def situation_in_game(game: Game, seat: int, *, paused: bool = False) -> Situation:
    """For a seat whose game is not over."""
    role, told = game.format.seats[seat], game.study.instructions
    texts = {role.value: text} if told and (text := getattr(told, role)) else {}
    if not game.chat_end:
        return Situation(Phase.CHAT, game, seat, paused, texts=texts)
    rates = game.format.is_rated and seat in game.format.judges
    form = rating_form(FormId.BEFORE, game.id) if rates else None
    return Situation(Phase.VERDICT, game, seat, paused, form=form, texts=texts)


def _completion(study: Study, reason: Exit | None, record: Record) -> Completion | None:
    if study.homework and reason and reason in FINISHED:
        return Completion(reason, receipt(next(iter(record.outcomes))), None)
    if not (study.prolific and reason):
        return None
    url = study.prolific.url(reason, record.external_id or "")
    return Completion(reason, study.prolific.code(reason), url)


def frame(seen: View, seq: int, now: int) -> dict[str, Any]:
    def from_now(at_ms: int | None) -> int | None:
        return None if at_ms is None else max(0, at_ms - now)

    return {
        "seq": seq,
        "phase": str(seen.phase),  # an enum takes several times as long to encode
        "role": seen.role and str(seen.role),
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
        "reading": seen.reading,
        "voted": seen.voted,
        "stepped_out": seen.stepped_out,
        "paused": seen.paused,
        "form": _form(seen.form) if seen.form else None,
        "reveal": _reveal(seen.reveal) if seen.reveal else None,
        "results": [_result(each) for each in seen.results],
        "exit": seen.exit,
        "completion": asdict(seen.completion) if seen.completion else None,
        "withdrawn": seen.withdrawn,
        "texts": {name: as_html(x) for name, x in seen.texts.items()} if seen.has_new_texts else {},
    }


def _form(form: Form) -> dict[str, Any]:
    return {
        "id": form.id,
        "text": form.text,
        "questions": [each.model_dump(include=_QUESTION_FIELDS) for each in form.questions],
        "game": form.game,
        "attempts_left": form.attempts_left,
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
        "reading": outcome.was_read,
        "stepped_out": outcome.stepped_out,
        "partner_judged_human": outcome.partner_judged_human,
        **_reveal(outcome),
    }
