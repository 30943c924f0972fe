"""Matches people as they arrive.

Nothing is drawn until two people are in line, so the wait tells nothing about the witness.
"""

from collections import deque
from collections.abc import Callable, Sequence
from random import Random

from arena.game.cast import Cast, Occupant, person
from arena.game.formats import Role
from arena.game.matching.candidate import Candidate
from arena.game.matching.casts import mutual_cast, three_party_cast
from arena.game.matching.shares import draw
from arena.study.model import HUMAN, Study

Line = deque[Candidate]


def deal_queue(waiting: Sequence[Candidate], study: Study, rng: Random) -> list[Cast]:
    line = deque(waiting)
    casts: list[Cast] = []
    while len(line) >= 2:
        casts += _DEALERS[study.format](line, study, rng)
    return casts


def deal_practice(waiting: Sequence[Candidate], study: Study, rng: Random) -> list[Cast]:
    """Everyone gets a bot at once, which is why practice is kept out of the rates."""
    return [(person(each.id), Occupant(draw(study.bot_weights, rng))) for each in waiting]


def _two_party(line: Line, study: Study, rng: Random) -> list[Cast]:
    interrogator, name = person(line.popleft().id), draw(study.weights, rng)
    return [(interrogator, person(line.popleft().id) if name == HUMAN else Occupant(name))]


def _three_party(line: Line, study: Study, rng: Random) -> list[Cast]:
    """The earlier one interrogates, unless they have done so more often."""
    pair = [line.popleft(), line.popleft()]
    pair.sort(key=lambda each: each.roles.count(Role.INTERROGATOR) - each.roles.count(Role.WITNESS))
    return [three_party_cast(pair[0].id, pair[1].id, draw(study.bot_weights, rng), rng)]


def _mutual(line: Line, study: Study, rng: Random) -> list[Cast]:
    """Both judge, so the later one may not be left in line: being kept waiting would tell."""
    one, other = person(line.popleft().id), person(line.popleft().id)
    name = draw(study.weights, rng)
    if name == HUMAN:
        return [mutual_cast(one, other, rng)]
    return [mutual_cast(each, Occupant(name), rng) for each in (one, other)]


_DEALERS: dict[str, Callable[[Line, Study, Random], list[Cast]]] = {
    "two-party": _two_party,
    "three-party": _three_party,
    "mutual": _mutual,
}
