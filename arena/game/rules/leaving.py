"""Reporting a chat, and being taken out of one."""

from arena.game.commands import Report, StepOut
from arena.game.events import Alerted, ChatEnded, Closed, Concern, Ending, Event, SteppedOut
from arena.game.rules.verdict import is_last_judge
from arena.game.state import Game
from arena.game.text import REASON_CHARS, check_text


def report(game: Game, command: Report, now: int) -> list[Event]:
    check_text(command.reason, "reason", REASON_CHARS)
    alert = Alerted(command.seat, command.id, Concern.REPORTED, command.reason, now)
    return [alert, *step_out(game, StepOut(command.seat, Ending.REPORTED), now)]


def step_out(game: Game, command: StepOut, now: int) -> list[Event]:
    """While a judge is left the game runs on in silence, since a bot would never have gone."""
    if game.is_over_for(command.seat):
        return []
    events: list[Event] = [SteppedOut(command.seat, command.why)]
    if not is_last_judge(game, command.seat):
        return events
    if not game.chat_end:
        events.append(ChatEnded(command.why, now))
    return [*events, Closed(now)]
