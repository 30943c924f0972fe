"""Intervals and tests. Each gives None where the data cannot support it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from statsmodels.discrete.discrete_model import Logit
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint, test_proportions_2indep


class Share(NamedTuple):
    judged_human: int
    n: int

    @property
    def has_odds(self) -> bool:
        """At 0 of n and n of n the log-odds are infinite, and no logistic model fits."""
        return 0 < self.judged_human < self.n


class Significance(NamedTuple):
    z: float | None = None
    p: float | None = None


def wilson(share: Share) -> list[float] | None:
    if share.n == 0:
        return None
    low, high = proportion_confint(share.judged_human, share.n, method="wilson")
    # Rounding would otherwise leave a rate of 0 or 1 just outside its own interval.
    rate = share.judged_human / share.n
    return [min(max(float(low), 0.0), rate), max(min(float(high), 1.0), rate)]


def against_chance(share: Share) -> Significance:
    """Wald's test of the intercept of a logistic model, which is zero at 50%."""
    if not share.has_odds:
        return Significance()
    fit = _fit_intercept(np.arange(share.n) < share.judged_human)
    return Significance(float(fit.tvalues[0]), float(fit.pvalues[0]))


def clustered(judged_human: "pd.Series[bool]", judges: "pd.Series[str]") -> list[float] | None:
    """The same model's 95% interval for the rate, with errors clustered by judge."""
    groups = pd.factorize(judges)[0]
    unnamed = (judges == "").to_numpy()
    groups[unnamed] = len(groups) + np.arange(unnamed.sum())
    by_judge = judged_human.groupby(groups).mean()
    # With one judge, or judges whose rates are all equal, the interval would have no width.
    if len(by_judge) == len(judges) or by_judge.nunique() == 1:
        return None
    fit = _fit_intercept(judged_human.to_numpy(), cov_type="cluster", cov_kwds={"groups": groups})
    return [float(bound) for bound in expit(fit.conf_int()[0])]


def difference(a: Share, b: Share) -> Significance:
    """Wald's test of the log odds ratio: the slope of a logistic model of the two witnesses."""
    if not (a.has_odds and b.has_odds):
        return Significance()
    result = test_proportions_2indep(*a, *b, compare="odds-ratio", method="logit")
    return Significance(float(result.statistic), float(result.pvalue))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusted for the number of tests that could be made."""
    made = [p for p in p_values if p is not None]
    adjusted = iter(multipletests(made, method="holm")[1] if made else ())
    return [None if p is None else float(next(adjusted)) for p in p_values]


def _fit_intercept(outcomes: np.ndarray, **covariance: object) -> Any:
    model = Logit(outcomes.astype(float), np.ones(len(outcomes)))
    return model.fit(start_params=[logit(outcomes.mean())], disp=False, **covariance)
