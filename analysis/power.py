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
        needed += 1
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
    first, last = stats.binom.interval(1 - _NEGLIGIBLE, n, high)
    total = 0.0
    for hits in range(int(first), int(last) + 1):
        # The other witness's count must be under some bound, which bisection finds.
        under, over = 0, hits
        while under < over:
            middle = (under + over) // 2
            p = inference.difference(Share(hits, n), Share(middle, n)).p
            under, over = (middle + 1, over) if p is not None and p < ALPHA else (under, middle)
        total += float(stats.binom.pmf(hits, n, high) * stats.binom.cdf(under - 1, n, low))
    return total
