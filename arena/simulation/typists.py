"""How long a simulated person takes over each message, and how long the message is."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from math import exp
from random import Random
from typing import NamedTuple, Protocol

from arena.game.pacing.learning import length_effect
from arena.game.pacing.prior import BETWEEN, DEVIATIONS, PRIOR

LENGTH_SPREAD = 0.7


class Recorded(NamedTuple):
    seconds: float
    chars: int | None


class Typist(Protocol):
    def next_message(self, heard_chars: int) -> tuple[float, int]:
        """Its delay in seconds, and its length."""


class MadeUpTypist:
    """Somebody drawn from the figures that pacing starts with."""

    def __init__(self, rng: Random) -> None:
        self._rng, self._slowness = rng, rng.gauss(0, BETWEEN)

    def next_message(self, heard_chars: int) -> tuple[float, int]:
        chars = _some_length(self._rng)
        effect = self._slowness + length_effect(PRIOR, heard_chars, chars)
        return PRIOR.usual_seconds * exp(effect + self._rng.choice(DEVIATIONS)), chars


class ReplayingTypist:
    """One real person's replies in their order, from a random one onward."""

    def __init__(self, replies: Sequence[Recorded], rng: Random) -> None:
        self._rng = rng
        self._replies: Iterator[Recorded] = islice(
            cycle(replies), rng.randrange(len(replies)), None
        )

    def next_message(self, heard_chars: int) -> tuple[float, int]:
        seconds, chars = next(self._replies)
        if seconds.is_integer():
            # A clock that recorded whole seconds would itself tell these people from bots.
            seconds = abs(seconds + self._rng.uniform(-0.5, 0.5))
        return seconds, chars or _some_length(self._rng)


def _some_length(rng: Random) -> int:
    return max(1, round(PRIOR.usual_chars * rng.lognormvariate(0, LENGTH_SPREAD)))
