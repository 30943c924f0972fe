"""What a seat can ask of a game, and what follows: some events, or a `Refusal`."""

from dataclasses import dataclass, replace
from random import Random

from arena.game.help import needs_help
from arena.game.pacing.delays import typing_delay_ms
from arena.game.state import (
    Alerted,
    ChatEnded,
    Closed,
    Concern,
    Ending,
    Event,
    Game,
    Judged,
    Said,
    SteppedOut,
    Waived,
    evolve,
    evolve_all,
)
from arena.refusal import Refusal
from arena.study.model import Study
from arena.text.filters import is_worrying, mask, without_masks
from arena.text.messages import REASON_CHARS, check_text, shown_message

CHIPS = ("style", "feelings", "knowledge", "speed", "gut")


@dataclass(frozen=True, slots=True)
class Say:
    seat: int
    id: str
    conversation: str
    text: str


@dataclass(frozen=True, slots=True)
class Judge:
    seat: int
    id: str
    choice: str
    confidence: int
    reason: str
    chips: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Waive:
    """A judge who will give no verdict says so, and the game need not wait for one."""

    seat: int


@dataclass(frozen=True, slots=True)
class Report:
    seat: int
    id: str
    reason: str


@dataclass(frozen=True, slots=True)
class StepOut:
    seat: int
    why: Ending


@dataclass(frozen=True, slots=True)
class Extend:
    """More time for the chat or, once that has ended, for the verdict."""

    ms: int


@dataclass(frozen=True, slots=True)
class EndChat:
    pass


@dataclass(frozen=True, slots=True)
class EndVerdicts:
    pass


@dataclass(frozen=True, slots=True)
class Tick:
    """Asks for nothing but the deadlines that are due."""


Command = Say | Judge | Waive | Report | StepOut | Extend | EndChat | EndVerdicts | Tick


def decide(game: Game, command: Command, now: int, rng: Random) -> list[Event]:
    """A command that was already carried out changes nothing more."""
    if due := _deadlines_due(game, now):
        return due + _decide(evolve_all(game, due), command, now, rng)
    return _decide(game, command, now, rng)


def alerts_of(study: Study, command: Say | Judge | Report, now: int) -> list[Alerted]:
    """What the host must hear of a command, even one that comes too late for its game."""
    if isinstance(command, Say):
        concern, text = Concern.WITHHELD, command.text
        shown_message(text, study.message_chars)
    else:
        concern = Concern.REPORTED if isinstance(command, Report) else Concern.REASON
        text = command.reason
        check_text(text, "reason", REASON_CHARS)
    if concern is Concern.REPORTED or needs_help(study, text):
        return [Alerted(command.seat, command.id, concern, text, now)]
    return []


def _decide(game: Game, command: Command, now: int, rng: Random) -> list[Event]:
    match command:
        case Say():
            return _say(game, command, now, rng)
        case Judge():
            return _judge(game, command, now)
        case Waive():
            return _waive(game, command.seat, now)
        case Report():
            return _report(game, command, now)
        case StepOut():
            return _step_out(game, command, now)
        case Extend() | EndChat() | EndVerdicts():
            return _change_deadline(game, command, now)
        case Tick():
            return []


def _say(game: Game, command: Say, now: int, rng: Random) -> list[Event]:
    seat, study = command.seat, game.study
    if game.has_said(seat, command.id):
        return []
    shown = shown_message(command.text, study.message_chars)
    if study.filters:
        masked = mask(shown, study.language)
        closed = without_masks(masked, study.language)
        # Before the turn and the deadline, so that a late call for help still raises an alert.
        if is_worrying(shown, study.language) or (
            closed != shown and is_worrying(closed, study.language)
        ):
            return [Alerted(seat, command.id, Concern.WITHHELD, command.text, now)]
        shown = masked
    said = Said(
        n=game.message_count,
        conversation=_open_conversation(game, command),
        seat=seat,
        command_id=command.id,
        text=command.text,
        shown_text=shown,
        at_ms=now,
        typing_at_ms=now + typing_delay_ms(rng),
    )
    if said.n + 1 >= study.messages_per_game:
        return [said, ChatEnded(Ending.MESSAGE_LIMIT, now)]
    return [said]


def _open_conversation(game: Game, command: Say) -> int:
    if game.chat_end or command.seat in game.stepped_out:
        raise Refusal("chat_over", "The chat has ended, so the message was not sent.")
    sides = game.format.sides[command.seat]
    if command.conversation not in sides:
        raise Refusal("unknown_conversation", f"The conversation must be {' or '.join(sides)}.")
    conversation = sides[command.conversation].conversation
    if game.speaker(conversation) != command.seat:
        raise Refusal("not_your_turn", "It is not your turn. Wait for the other side's message.")
    return conversation


def _judge(game: Game, command: Judge, now: int) -> list[Event]:
    seat, reason = command.seat, command.reason
    earlier = game.verdict_of(seat)
    if earlier and earlier.command_id == command.id:
        return []
    if game.is_over_for(seat) and (alerts := alerts_of(game.study, command, now)):
        return [*alerts]
    _check_verdict(game, command)
    chips = [chip for chip in CHIPS if chip in command.chips]
    events: list[Event] = [] if game.chat_end else [ChatEnded(Ending.EARLY_VERDICT, now)]
    events.append(Judged(seat, command.id, command.choice, command.confidence, reason, now, chips))
    if needs_help(game.study, reason):
        events.append(Alerted(seat, command.id, Concern.REASON, reason, now))
    return [*events, Closed(now)] if _is_last_judge(game, seat) else events


def _waive(game: Game, seat: int, now: int) -> list[Event]:
    if game.is_over_for(seat):
        return []
    return [Waived(seat), Closed(now)] if _is_last_judge(game, seat) else [Waived(seat)]


def _is_last_judge(game: Game, seat: int) -> bool:
    judges = game.format.judges
    return seat in judges and all(game.is_over_for(other) for other in judges if other != seat)


def _check_verdict(game: Game, command: Judge) -> None:
    choices = game.format.choices(command.seat)
    if not choices:
        raise Refusal("not_a_judge", "This game asks for a rating, not a verdict.")
    if command.seat not in game.format.judges:
        raise Refusal("not_a_judge", "Only the interrogator gives a verdict.")
    if game.verdict_of(command.seat):
        raise Refusal("already_judged", "Your verdict is already in, and cannot be changed.")
    if game.is_over_for(command.seat):
        raise Refusal("too_late", "The time for a verdict has run out.")
    if not (game.chat_end or game.format.early_verdict):
        raise Refusal("too_early", "In this game the verdict comes after the chat has ended.")
    if command.choice not in choices:
        raise Refusal("invalid_choice", f"The choice must be {' or '.join(choices)}.")
    if not 0 <= command.confidence <= 100:
        raise Refusal("invalid_confidence", "The confidence must be from 0 to 100.")
    if not set(command.chips) <= set(CHIPS):
        raise Refusal("invalid_chips", f"The chips must be among: {', '.join(CHIPS)}.")
    check_text(command.reason, "reason", REASON_CHARS)


def _report(game: Game, command: Report, now: int) -> list[Event]:
    alerts = alerts_of(game.study, command, now)
    return [*alerts, *_step_out(game, StepOut(command.seat, Ending.REPORTED), now)]


def _step_out(game: Game, command: StepOut, now: int) -> list[Event]:
    """While any judge remains, the game runs on: ending it would show that a person had left."""
    if game.is_over_for(command.seat):
        return []
    events: list[Event] = [SteppedOut(command.seat, command.why)]
    if not _is_last_judge(game, command.seat):
        return events
    if not game.chat_end:
        events.append(ChatEnded(command.why, now))
    return [*events, Closed(now)]


def _deadlines_due(game: Game, now: int) -> list[Event]:
    if game.closed or now < game.deadline_ms:
        return []
    if game.chat_end:
        return [Closed(game.deadline_ms)]
    ended = ChatEnded(Ending.TIME, game.deadline_ms)
    return [ended, *_deadlines_due(evolve(game, ended), now)]


def _change_deadline(game: Game, command: Extend | EndChat | EndVerdicts, now: int) -> list[Event]:
    if game.closed:
        return []
    match command:
        case Extend(ms) if game.chat_end:
            return [replace(game.extra, verdict_ms=game.extra.verdict_ms + ms)]
        case Extend(ms):
            return [replace(game.extra, chat_ms=game.extra.chat_ms + ms)]
        case EndChat():
            return [] if game.chat_end else [ChatEnded(Ending.HOST, now)]
        case EndVerdicts():
            return [Closed(now)] if game.chat_end else []
