"""A message's checks, the same for people and bots."""

from random import Random

from arena.game.commands import Refusal, Say
from arena.game.events import Alerted, ChatEnded, Concern, Ending, Event, Said
from arena.game.pacing.formulas import typing_delay_ms
from arena.game.safety import is_worrying, mask
from arena.game.state import Game
from arena.game.text import shown_message


def say(game: Game, command: Say, now: int, rng: Random) -> list[Event]:
    seat, study = command.seat, game.study
    if game.has_said(seat, command.id):
        return []
    shown = shown_message(command.text, study.message_chars)
    # Before the turn and the clock, so that a call for help is heard even if it comes too late.
    if study.filters and is_worrying(shown, study.language):
        return [Alerted(seat, command.id, Concern.WITHHELD, command.text, now)]
    said = Said(
        n=game.message_count,
        conversation=_open_conversation(game, command),
        seat=seat,
        command_id=command.id,
        text=command.text,
        shown_text=mask(shown, study.language) if study.filters else shown,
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
