"""The delays of Jones and Bergen 2024."""

from random import Random

from arena.study.model import milliseconds


def typing_delay_ms(rng: Random) -> int:
    """The indicator is synthetic for everyone, since a bot has no keystrokes to report."""
    return milliseconds(2 + rng.uniform(0, 3))


def jones_bergen_seconds(heard_chars: int, chars: int, rng: Random) -> float:
    typing = rng.gauss(0.3, 0.03) * chars
    reading = rng.gauss(0.03, 0.003) * heard_chars
    # The paper leaves open whether 0.25 is a scale or a rate. Here it is the scale.
    thinking = rng.gammavariate(2.5, 0.25)
    return 1 + typing + reading + thinking
