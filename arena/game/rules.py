"""Decides what a command does to a game: some events, or a `Refusal`."""

from random import Random

from arena.game.commands import Command, Judge, Refusal, Say, Tick, Waive
from arena.game.events import ChatEnded, Closed, Ending, Event, Judged, Said, Waived
from arena.game.pacing.formulas import typing_delay_ms
from arena.game.state import Game, evolve, evolve_all
from arena.game.text import REASON_CHARS, check_text, shown_message


def decide(game: Game, command: Command, now: int, rng: Random) -> list[Event]:
    """A command that was already carried out gives no events."""
    due = _due(game, now)
    game = evolve_all(game, due)
    match command:
        case Say():
            return due + _say(game, command, now, rng)
        case Judge():
            return due + _judge(game, command, now)
        case Waive() if not game.is_over_for(command.seat):
            return [*due, Waived(command.seat), *_close_if_last(game, command.seat, now)]
        case Waive() | Tick():
            return due


def _due(game: Game, now: int) -> list[Event]:
    if game.closed or now < game.deadline_ms:
        return []
    if game.chat_end:
        return [Closed(game.deadline_ms)]
    ended = ChatEnded(Ending.TIME, game.deadline_ms)
    return [ended, *_due(evolve(game, ended), now)]


def _say(game: Game, say: Say, now: int, rng: Random) -> list[Event]:
    if any(
        said.command_id == say.id and said.seat == say.seat
        for transcript in game.transcripts
        for said in transcript
    ):
        return []
    if game.chat_end:
        raise Refusal("chat_over", "The chat has ended, so the message was not sent.")
    sides = game.format.sides[say.seat]
    if say.conversation not in sides:
        raise Refusal("unknown_conversation", f"The conversation must be {' or '.join(sides)}.")
    conversation = sides[say.conversation].conversation
    if game.speaker(conversation) != say.seat:
        raise Refusal("not_your_turn", "It is not your turn. Wait for the other side's message.")
    said = Said(
        n=game.message_count,
        conversation=conversation,
        seat=say.seat,
        command_id=say.id,
        text=say.text,
        shown_text=shown_message(say.text, game.study.message_chars),
        at_ms=now,
        typing_at_ms=now + typing_delay_ms(rng),
    )
    if said.n + 1 >= game.study.messages_per_game:
        return [said, ChatEnded(Ending.MESSAGE_LIMIT, now)]
    return [said]


def _judge(game: Game, judge: Judge, now: int) -> list[Event]:
    earlier = game.verdict_of(judge.seat)
    if earlier and earlier.command_id == judge.id:
        return []
    _check_verdict(game, judge)
    events: list[Event] = [] if game.chat_end else [ChatEnded(Ending.EARLY_VERDICT, now)]
    events.append(Judged(judge.seat, judge.id, judge.choice, judge.confidence, judge.reason, now))
    return events + _close_if_last(game, judge.seat, now)


def _close_if_last(game: Game, seat: int, now: int) -> list[Event]:
    others = (judge for judge in game.format.judges if judge != seat)
    return [Closed(now)] if all(map(game.is_over_for, others)) else []


def _check_verdict(game: Game, judge: Judge) -> None:
    if judge.seat not in game.format.judges:
        raise Refusal("not_a_judge", "Only the interrogator gives a verdict.")
    if game.verdict_of(judge.seat):
        raise Refusal("already_judged", "Your verdict is already in, and cannot be changed.")
    if game.is_over_for(judge.seat):
        raise Refusal("too_late", "The time for a verdict has run out.")
    if not (game.chat_end or game.format.early_verdict):
        raise Refusal("too_early", "In this game the verdict comes after the chat has ended.")
    choices = game.format.choices(judge.seat)
    if judge.choice not in choices:
        raise Refusal("invalid_choice", f"The choice must be {' or '.join(choices)}.")
    if not 0 <= judge.confidence <= 100:
        raise Refusal("invalid_confidence", "The confidence must be from 0 to 100.")
    check_text(judge.reason, "reason", REASON_CHARS)
