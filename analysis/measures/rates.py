"""How often a witness was judged human."""

from typing import NamedTuple, TypedDict

import pandas as pd

from analysis import inference
from analysis.inference import LogOdds, Share


class Rate(TypedDict):
    n: int
    judged_human: int
    rate: float | None
    wilson: list[float] | None
    clustered: list[float] | None
    z: float | None
    p: float | None
    p_exact: float | None


class Evidence(NamedTuple):
    share: Share
    by_judge: LogOdds | None
    """The clustered fit, where judges repeat."""

    @classmethod
    def of(cls, counted: pd.DataFrame) -> "Evidence":
        fit = inference.clustered(counted["human"].to_numpy(), counted["judge"].to_numpy())
        return cls(Share.of(counted["human"]), fit)


def rate(evidence: Evidence) -> Rate:
    share, by_judge = evidence
    z, p = inference.against_chance(share)
    return {
        "n": share.n,
        "judged_human": share.hits,
        "rate": share.rate,
        "wilson": inference.wilson(share),
        "clustered": by_judge.interval() if by_judge else None,
        "z": z,
        "p": p,
        "p_exact": inference.exact_against_chance(share),
    }
