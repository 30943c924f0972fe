"""Sums and ranks within groups, in NumPy: an audit takes hundreds, and pandas is slow to start."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri


def group_sums(values: ArrayLike, groups: np.ndarray) -> np.ndarray:
    """For each value, the sum of its group. Groups are numbered from 0."""
    return np.asarray(np.bincount(groups, np.asarray(values, dtype=float))[groups])


def centred(values: np.ndarray, groups: np.ndarray, weight: ArrayLike = 1) -> np.ndarray:
    """Each value less its group's mean."""
    weights = np.ones(len(groups)) * np.asarray(weight)
    return np.asarray(values - group_sums(values * weights, groups) / group_sums(weights, groups))


def ranks(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """From 1 in each group. Ties share their mean rank, and a missing value stays missing."""
    levels = np.unique(values, return_inverse=True)[1]
    first = groups * len(values)
    keys = np.sort(first + levels)
    below, through = (np.searchsorted(keys, first + levels, side) for side in ("left", "right"))
    rank = (below + through + 1) / 2 - np.searchsorted(keys, first)
    return np.where(np.isnan(values), np.nan, rank)


def normal_scores(values: "pd.Series[float]", groups: "pd.Series[int]") -> "pd.Series[float]":
    """Each value's rank in its group, as a standard normal quantile."""
    numbers, codes = values.to_numpy(float), groups.to_numpy(np.int64)
    share = (ranks(numbers, codes) - 0.5) / np.maximum(group_sums(~np.isnan(numbers), codes), 1)
    return pd.Series(ndtri(share), index=values.index)
