"""Matches people as they arrive.

Nothing is drawn until two who could meet are in line, so the wait tells nothing about the witness.
"""

from collections.abc import Callable, Sequence
from random import Random

from arena.game.cast import Cast, Occupant, person
from arena.game.formats import Role
from arena.game.matching.candidate import Candidate
from arena.game.matching.casts import mutual_cast, three_party_cast
from arena.game.matching.draws import Draws
from arena.study.model import HUMAN, Study


def deal_queue(waiting: Sequence[Candidate], study: Study, draws: Draws, rng: Random) -> list[Cast]:
    if study.format == "disclosed":
        return deal_bots(waiting, study, draws, rng)
    casts: list[Cast] = []
    line: list[Candidate] = []
    for newcomer in waiting:
        line.append(newcomer)
        while two := _find_two(line, study):
            dealt = _DEALERS[study.format](two[0].id, two[1].id, draws, rng)
            seated = {each.player for cast in dealt for each in cast}
            line = [each for each in line if each.id not in seated]
            casts += dealt
    return casts


def deal_bots(waiting: Sequence[Candidate], study: Study, draws: Draws, rng: Random) -> list[Cast]:
    """Everyone gets a bot at once, which only suits those who are told so."""
    return [(person(each.id), Occupant(draws.next())) for each in waiting]


def _find_two(line: Sequence[Candidate], study: Study) -> tuple[Candidate, Candidate] | None:
    """The interrogator first: the earlier one, unless they have had that role more often."""
    for place, later in enumerate(line):
        for earlier in line[:place]:
            two = (later, earlier) if earlier.lead > later.lead else (earlier, later)
            if study.meet_again or later.id not in earlier.met:
                for interrogator, witness in (two, two[::-1]):
                    if _keeps_balance(interrogator, witness, study):
                        return interrogator, witness
    return None


def _keeps_balance(interrogator: Candidate, witness: Candidate, study: Study) -> bool:
    """With three parties, half of everyone's games are in each role."""
    most = (study.games_per_player + 1) // 2
    return study.format != "three-party" or (
        interrogator.roles.count(Role.INTERROGATOR) < most
        and witness.roles.count(Role.WITNESS) < most
    )


def _two_party(interrogator: str, other: str, draws: Draws, _rng: Random) -> list[Cast]:
    name = draws.next()
    return [(person(interrogator), person(other) if name == HUMAN else Occupant(name))]


def _three_party(interrogator: str, other: str, draws: Draws, rng: Random) -> list[Cast]:
    return [three_party_cast(interrogator, other, draws.next(), rng)]


def _mutual(one: str, other: str, draws: Draws, rng: Random) -> list[Cast]:
    """Both judge, so the later one may not be left in line: being kept waiting would tell."""
    name = draws.next(verdicts=2)
    if name == HUMAN:
        return [mutual_cast(person(one), person(other), rng)]
    return [mutual_cast(person(each), Occupant(name), rng) for each in (one, other)]


_DEALERS: dict[str, Callable[[str, str, Draws, Random], list[Cast]]] = {
    "two-party": _two_party,
    "three-party": _three_party,
    "mutual": _mutual,
}
