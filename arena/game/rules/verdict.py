"""Giving a verdict, or giving none."""

from arena.game.commands import Judge, Refusal
from arena.game.events import Alerted, ChatEnded, Closed, Concern, Ending, Event, Judged, Waived
from arena.game.help import needs_help
from arena.game.state import Game
from arena.game.text import REASON_CHARS, check_text

CHIPS = ("style", "feelings", "knowledge", "speed", "gut")


def judge(game: Game, command: Judge, now: int) -> list[Event]:
    seat, reason = command.seat, command.reason
    earlier = game.verdict_of(seat)
    if earlier and earlier.command_id == command.id:
        return []
    _check(game, command)
    chips = [chip for chip in CHIPS if chip in command.chips]
    events: list[Event] = [] if game.chat_end else [ChatEnded(Ending.EARLY_VERDICT, now)]
    events.append(Judged(seat, command.id, command.choice, command.confidence, reason, now, chips))
    if needs_help(game.study, reason):
        events.append(Alerted(seat, command.id, Concern.REASON, reason, now))
    return [*events, Closed(now)] if is_last_judge(game, seat) else events


def waive(game: Game, seat: int, now: int) -> list[Event]:
    if game.is_over_for(seat):
        return []
    return [Waived(seat), Closed(now)] if is_last_judge(game, seat) else [Waived(seat)]


def is_last_judge(game: Game, seat: int) -> bool:
    judges = game.format.judges
    return seat in judges and all(game.is_over_for(other) for other in judges if other != seat)


def _check(game: Game, command: Judge) -> None:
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
