"""Puts numbers of any scale on one footing."""

import pandas as pd
from scipy.special import ndtri


def normal_scores(values: "pd.Series[float]", groups: "pd.Series[int]") -> "pd.Series[float]":
    """Each value's rank in its group, as a standard normal quantile."""
    grouped = values.groupby(groups)
    return pd.Series(ndtri((grouped.rank() - 0.5) / grouped.transform("count")))
