"""When a witness seems to type, and when a bot's reply arrives."""

from collections.abc import Callable
from random import Random

from arena.study.model import milliseconds


def typing_delay_ms(rng: Random) -> int:
    """The indicator is synthetic for everyone, since a bot has no keystrokes to report."""
    return milliseconds(2 + rng.uniform(0, 3))


def reply_delay_ms(pacing: str, heard: str, reply: str, rng: Random) -> int:
    return milliseconds(_PACINGS[pacing](len(heard), len(reply), rng))


def _jones_bergen(heard_chars: int, reply_chars: int, rng: Random) -> float:
    typing = rng.gauss(0.3, 0.03) * reply_chars
    reading = rng.gauss(0.03, 0.003) * heard_chars
    # The paper leaves open whether 0.25 is a scale or a rate. Here it is the scale.
    thinking = rng.gammavariate(2.5, 0.25)
    return 1 + typing + reading + thinking


_PACINGS: dict[str, Callable[[int, int, Random], float]] = {
    "jones-bergen": _jones_bergen,
    "none": lambda heard_chars, reply_chars, rng: 0,
}
