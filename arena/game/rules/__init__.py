"""Decides what a command does to a game: some events, or a `Refusal`."""

from random import Random

from arena.game.commands import (
    Command,
    EndChat,
    EndVerdicts,
    Extend,
    Judge,
    Report,
    Say,
    StepOut,
    Tick,
    Waive,
)
from arena.game.events import Event
from arena.game.rules import chat, leaving, timing, verdict
from arena.game.state import Game, evolve_all


def decide(game: Game, command: Command, now: int, rng: Random) -> list[Event]:
    """A command that was already carried out changes nothing more."""
    due = timing.due(game, now)
    return due + _decide(evolve_all(game, due), command, now, rng)


def _decide(game: Game, command: Command, now: int, rng: Random) -> list[Event]:
    match command:
        case Say():
            return chat.say(game, command, now, rng)
        case Judge():
            return verdict.judge(game, command, now)
        case Waive():
            return verdict.waive(game, command.seat, now)
        case Report():
            return leaving.report(game, command, now)
        case StepOut():
            return leaving.step_out(game, command, now)
        case Extend() | EndChat() | EndVerdicts():
            return timing.change(game, command, now)
        case Tick():
            return []
