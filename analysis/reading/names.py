"""One witness, typed in several ways."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Callable

import pandas as pd

from analysis.reading.words import fold

log = logging.getLogger(__name__)


def unify(names: "pd.Series[str]", *, typed: bool, noun: str = "witness") -> "pd.Series[str]":
    """Gives each `typed` name its commonest spelling, and warns of names that remain alike."""
    if typed:
        groups = _alike(names, _without_slips)
        for group in groups:
            log.warning("Counted %s as one %s.", " and ".join(map(repr, group)), noun)
        names = names.replace({name: group[0] for group in groups for name in group[1:]})
    # GPT-3.5 and GPT-35 may be two witnesses, so these are never merged.
    for group in _alike(names, fold):
        log.warning("Counted %s apart, though they look alike.", " and ".join(map(repr, group)))
    return names


def _alike(names: "pd.Series[str]", key: Callable[[str], str]) -> list[list[str]]:
    """Groups of spellings that share a key, each with the commonest first."""
    groups = defaultdict(list)
    for name in names.value_counts().index:
        groups[key(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _without_slips(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".,;:") or name
