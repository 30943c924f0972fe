"""How often a witness was judged human, and how it differs from other witnesses."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple, TypedDict

import pandas as pd
from scipy.special import ndtri

from analysis import inference
from analysis.inference import Judged, LogOdds, Share


class Intervals(TypedDict):
    interval: list[float] | None
    """The one to show: the clustered interval where it is wider, and otherwise Wilson's."""
    wilson: list[float] | None
    clustered: list[float] | None


class Rate(Intervals):
    n: int
    judged_human: int
    rate: float | None
    z: float | None
    p: float | None
    p_exact: float | None


class Evidence(NamedTuple):
    share: Share
    by_judge: LogOdds | None
    """The clustered fit, where judges repeat."""
    judged: Judged

    @classmethod
    def of(cls, counted: pd.DataFrame, outcome: str = "human") -> "Evidence":
        judged = Judged.of(counted[outcome].to_numpy(), counted["judge"].to_numpy())
        return cls(judged.share, inference.clustered(judged), judged)

    @property
    def effective(self) -> Share:
        """The independent verdicts that would be worth as much as these."""
        if self.by_judge and (fit := inference.log_odds(self.share)):
            return self.share.scaled_to(self.share.n * min(1, fit.error / self.by_judge.error) ** 2)
        if (judges := len(self.judged.judges)) > 1 and not self.share.has_odds:
            # Unanimous verdicts cannot show how much judges differ, so each judge counts once.
            return self.share.scaled_to(judges)
        return self.share

    @property
    def interval(self) -> list[float] | None:
        if not (self.by_judge and (wilson := inference.wilson(self.share))):
            return inference.wilson(self.effective)
        # Judges whose rates are alike by chance would make the rate seem surer than it is.
        return max(wilson, self.by_judge.interval(), key=lambda bounds: bounds[1] - bounds[0])

    def intervals(self) -> Intervals:
        return {
            "interval": self.interval,
            "wilson": inference.wilson(self.share),
            "clustered": self.by_judge.interval() if self.by_judge else None,
        }


def evidence_by(counted: pd.DataFrame, keys: "pd.Series[Any]") -> dict[str, Evidence]:
    groups = counted[["human", "judge"]].groupby(keys, observed=True)
    return {str(key): Evidence.of(rows) for key, rows in groups}


def rate(evidence: Evidence) -> Rate:
    share = evidence.share
    z, p = inference.against_chance(share)
    return {
        "n": share.n,
        "judged_human": share.hits,
        "rate": share.rate,
        **evidence.intervals(),
        "z": z,
        "p": p,
        "p_exact": inference.exact_against_chance(share),
    }


class Contrast(TypedDict):
    a: str
    b: str
    odds_ratio: float | None
    interval: list[float] | None
    z: float | None
    p: float
    p_holm: float
    by_judge: bool
    z_independent: float | None
    p_independent: float | None


class Gap(TypedDict):
    difference: float
    interval: list[float]


def contrasts(evidence: Mapping[str, Evidence]) -> list[Contrast]:
    """Each pair with verdicts, the higher rate first."""
    judged = [name for name, each in evidence.items() if each.share.n]
    ranked = sorted(judged, key=lambda name: (-(evidence[name].share.rate or 0), name))
    found = [_contrast(a, b, evidence[a], evidence[b]) for a, b in combinations(ranked, 2)]
    correct_together(found)
    return found


def correct_together(family: Sequence[Contrast]) -> None:
    for each, p_holm in zip(family, inference.holm([x["p"] for x in family]), strict=True):
        each["p_holm"] = p_holm


def _contrast(a: str, b: str, one: Evidence, other: Evidence) -> Contrast:
    independent = inference.difference(one.share, other.share)
    ratio, interval = None, None
    if fit := inference.odds_ratio(one.share, other.share):
        clustered = inference.clustered_odds_ratio(one.judged, other.judged)
        fit, by_judge = clustered or fit, clustered is not None
        ratio, *interval = fit.ratios()
        z, p = fit.against_zero()
    else:
        worth = one.effective, other.effective
        z, p, by_judge = None, inference.fisher(*worth), worth != (one.share, other.share)
    assert p is not None
    return {
        "a": a,
        "b": b,
        "odds_ratio": ratio,
        "interval": interval,
        "z": z,
        "p": p,
        "p_holm": p,
        "by_judge": by_judge,
        "z_independent": independent.z,
        "p_independent": independent.p,
    }


def gap(one: Evidence, baseline: Evidence) -> Gap | None:
    """With Newcombe's interval, which squares and adds the reaches of the two rates' intervals."""
    a, b, of_a, of_b = one.share.rate, baseline.share.rate, one.interval, baseline.interval
    if a is None or b is None or of_a is None or of_b is None:
        return None
    below, above = math.hypot(a - of_a[0], of_b[1] - b), math.hypot(of_a[1] - a, b - of_b[0])
    return {"difference": a - b, "interval": [a - b - below, a - b + above]}


def detection(machine: Share, people: Share) -> tuple[float | None, float | None]:
    """d' and the criterion, where a hit is a person who was judged human."""
    if not (machine.n and people.n):
        return None, None
    hit, false_alarm = _z_scores(people, machine)
    return hit - false_alarm, -(hit + false_alarm) / 2


def forced_choice(machine: Share) -> float | None:
    """d' where the judge picks one of two. No criterion enters such a choice."""
    return -math.sqrt(2) * _z_scores(machine)[0] if machine.n else None


def _z_scores(*shares: Share) -> list[float]:
    """A rate of 0 or 1 has no z-score. Then half a verdict is added each way, to every rate."""
    half = 0 if all(share.has_odds for share in shares) else 0.5
    return [float(ndtri((share.hits + half) / (share.n + 2 * half))) for share in shares]
