"""Deadlines, and what the host may do to them."""

from dataclasses import replace

from arena.game.commands import EndChat, EndVerdicts, Extend
from arena.game.events import ChatEnded, Closed, Ending, Event
from arena.game.state import Game, evolve


def due(game: Game, now: int) -> list[Event]:
    if game.closed or now < game.deadline_ms:
        return []
    if game.chat_end:
        return [Closed(game.deadline_ms)]
    ended = ChatEnded(Ending.TIME, game.deadline_ms)
    return [ended, *due(evolve(game, ended), now)]


def change(game: Game, command: Extend | EndChat | EndVerdicts, now: int) -> list[Event]:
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
