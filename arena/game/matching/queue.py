"""Matches people as they arrive."""

from collections import deque
from collections.abc import Mapping, Sequence
from random import Random

from arena.game.cast import Cast, Occupant, person
from arena.study.model import HUMAN


def deal_queue(waiting: Sequence[str], weights: Mapping[str, float], rng: Random) -> list[Cast]:
    """A witness is drawn only while a second person is in line, so the wait tells nothing."""
    line = deque(waiting)
    casts: list[Cast] = []
    while len(line) >= 2:
        interrogator = person(line.popleft())
        name = _draw(weights, rng)
        casts.append((interrogator, person(line.popleft()) if name == HUMAN else Occupant(name)))
    return casts


def deal_practice(waiting: Sequence[str], weights: Mapping[str, float], rng: Random) -> list[Cast]:
    """Everyone gets a bot at once, which is why practice is kept out of the rates."""
    return [(person(player), Occupant(_draw(weights, rng))) for player in waiting]


def _draw(weights: Mapping[str, float], rng: Random) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]
