"""The rules that flag a verdict as excluded."""

from collections import Counter
from collections.abc import Callable, Container
from typing import NamedTuple

from arena.game.events import Ending
from arena.store.dataset.earlier import played_before
from arena.store.dataset.plays import Play, Seat
from arena.store.dataset.source import Source
from arena.study.model import Study

ALWAYS = "withdrawn"


class Case(NamedTuple):
    play: Play
    judge: Seat
    witnesses: list[Seat]
    game_number: int
    played_before: Container[str]


Rule = Callable[[Case], object]

RULES: dict[str, Rule] = {
    ALWAYS: lambda case: any(seat.erased for seat in case.play.seats),
    "interrupted": lambda case: case.judge.interrupted,
    "witness_silent": lambda case: not all(seat.spoke for seat in case.witnesses),
    "witness_fault": lambda case: any(seat.fault for seat in case.witnesses),
    "reported": lambda case: case.play.ending in (Ending.REPORTED, Ending.SAFETY),
    # These look at the judge alone: no bot pastes, so a witness's signals would drop only people.
    "pasted": lambda case: case.judge.pastes,
    "hidden_tab": lambda case: case.judge.hidden_tabs,
    "reconnected": lambda case: case.judge.reconnections,
    "played_before": lambda case: case.judge.player_id in case.played_before,
    "repeat_game": lambda case: case.game_number > 1,
}


def rules_of(study: Study) -> dict[str, Rule]:
    """In the order above, so that a reason does not depend on how a study lists them."""
    return {name: rule for name, rule in RULES.items() if name == ALWAYS or name in study.exclude}


class Exclusions:
    """Takes a room's games in order, since one rule counts each judge's."""

    def __init__(self, source: Source) -> None:
        self.asked: Counter[str | None] = Counter()
        self._rules = rules_of(source.study)
        self._veterans = played_before(source) if "played_before" in self._rules else set()

    def next_reason(self, play: Play, seat: int) -> str | None:
        judge = play.seats[seat]
        self.asked[judge.player_id] += 1
        case = Case(play, judge, play.partners(seat), self.asked[judge.player_id], self._veterans)
        return next((name for name, applies in self._rules.items() if applies(case)), None)
