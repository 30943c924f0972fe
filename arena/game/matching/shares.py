"""Whole numbers that are close to their shares every time, and exact on average."""

from collections.abc import Mapping
from math import floor
from random import Random


def round_randomly(amount: float, rng: Random) -> int:
    return floor(amount + rng.random())


def apportion(count: int, weights: Mapping[str, float], rng: Random) -> list[str]:
    """`count` names in random order, each within one of its share (systematic sampling)."""
    total, start = sum(weights.values()), rng.random()
    names: list[str] = []
    reached = 0.0
    for name, weight in weights.items():
        reached += weight
        names += [name] * (floor(count * (reached / total) + start) - len(names))
    rng.shuffle(names)
    return names
