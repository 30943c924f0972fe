"""How many verdicts a question needs, by the usual approximation and by the report's own test."""

import math
from typing import NamedTuple

import numpy as np
from scipy import stats
from statsmodels.stats.power import TTestPower, normal_sample_size_one_tail
from statsmodels.stats.proportion import samplesize_proportions_2indep_onetail

from analysis import inference
from analysis.inference import ALPHA, CHANCE, Share
from analysis.measures.passing import HIGH, LOW, MARGIN

_NEGLIGIBLE = 1e-9
_FINEST_STEP = 300  # a third of a percent is near enough, and keeps a search among thousands short


class Size(NamedTuple):
    """Verdicts on each witness."""

    approximate: int
    power_at_approximate: float
    """What the report's test really has at that size."""
    needed: int
    power: float


def against_chance(rate: float, power: float) -> Size:
    """For the exact binomial test, counting only a finding on the true side of 50%."""
    spread = math.sqrt(rate * (1 - rate))
    guess = normal_sample_size_one_tail(abs(rate - CHANCE), power, ALPHA / 2, CHANCE, spread)
    sizes = _up_to_twice(guess)
    most = stats.binom.ppf(ALPHA / 2, sizes, CHANCE) - 1
    return _lasting(guess, stats.binom.cdf(most, sizes, min(rate, 1 - rate)), power)


def equivalence(power: float) -> Size:
    """For two one-sided exact tests, where the true rate is 50%."""
    spread = math.sqrt(LOW * HIGH)
    guess = normal_sample_size_one_tail(MARGIN, (1 + power) / 2, ALPHA, spread, CHANCE)
    sizes = _up_to_twice(guess)
    most = stats.binom.ppf(ALPHA, sizes, HIGH) - 1
    # The bounds are symmetrical about 50%, so the two tails are equal.
    return _lasting(guess, np.maximum(0, 1 - 2 * stats.binom.sf(most, sizes, CHANCE)), power)


def between(a: float, b: float, power: float) -> Size:
    """For one contrast, before Holm's correction."""
    low, high = sorted((a, b))
    guess = math.ceil(samplesize_proportions_2indep_onetail(high - low, low, power, alpha=ALPHA))
    needed, found = guess, (at_guess := _contrast_power(high, low, guess))
    while found < power:
        needed += max(1, needed // _FINEST_STEP)
        found = _contrast_power(high, low, needed)
    return Size(guess, at_guess, needed, found)


def paired(effect: float, power: float) -> Size:
    """For a paired t-test of a change of `effect` standard deviations."""
    test = TTestPower()
    guess = math.ceil(normal_sample_size_one_tail(effect, power, ALPHA / 2, 1, 1))
    needed = math.ceil(test.solve_power(effect, alpha=ALPHA, power=power))
    at_guess, found = (float(test.power(effect, n, ALPHA)) for n in (guess, needed))
    return Size(guess, at_guess, needed, found)


def _up_to_twice(guess: float) -> np.ndarray:
    return np.arange(1, 2 * math.ceil(guess) + 30)


def _lasting(guess: float, powers: np.ndarray, wanted: float) -> Size:
    """An exact test's power rises like a saw. This is the size from which it stays high enough."""
    approximate = max(1, math.ceil(guess))
    needed = int(np.flatnonzero(powers < wanted)[-1]) + 2
    return Size(approximate, float(powers[approximate - 1]), needed, float(powers[needed - 1]))


def _contrast_power(high: float, low: float, n: int) -> float:
    """Sums the chances of every pair of counts in which the report finds the difference."""

    def is_found(hits: int, other: int) -> bool:
        p = inference.difference(Share(hits, n), Share(other, n)).p
        return other < hits and p is not None and p < ALPHA

    first, last = map(int, stats.binom.interval(1 - _NEGLIGIBLE, n, high))
    # The other witness's count must be under a bound, which moves little at each step.
    bounds, bound = [], first
    for hits in range(first, last + 1):
        while bound > 0 and not is_found(hits, bound - 1):
            bound -= 1
        while is_found(hits, bound):
            bound += 1
        bounds.append(bound)
    chances = stats.binom.pmf(np.arange(first, last + 1), n, high)
    return float(chances @ stats.binom.cdf(np.array(bounds) - 1, n, low))
