"""One witness, judge or tag, typed in several ways."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable

import pandas as pd

from analysis.reading.words import fold

log = logging.getLogger(__name__)


def unify(names: "pd.Series[str]", *, typed: bool, noun: str = "witness") -> "pd.Series[str]":
    """Gives each `typed` name its commonest spelling, and warns of names that remain alike."""
    if typed:
        names = merge_slips(names, noun)
    # GPT-3.5 and GPT-35 may be two witnesses, so these are never merged.
    for group in _alike(names, fold):
        log.warning("Counted %s apart, though they look alike.", " and ".join(map(repr, group)))
    return names


def merge_slips(names: "pd.Series[str]", noun: str) -> "pd.Series[str]":
    usual = {}
    for group in _alike(names, lambda name: _without_slips(name).casefold()):
        log.warning("Counted %s as one %s.", " and ".join(map(repr, group)), noun)
        usual.update(dict.fromkeys(group, group[0]))
    return names.map(lambda name: usual.get(name, name)).astype(object) if usual else names


def _alike(names: "pd.Series[str]", key: Callable[[str], str]) -> list[list[str]]:
    """Groups of spellings that share a key, each with the commonest first, or else the cleanest."""
    uses = Counter(names.tolist())
    groups = defaultdict(list)
    for name in sorted(uses, key=lambda name: (-uses[name], name != _without_slips(name))):
        groups[key(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _without_slips(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).rstrip(".,;:") or name
    return re.sub(r"^(\d+)[.,]0+$", r"\1", plain)
