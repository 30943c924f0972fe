"""docs/results.md stays true."""

import re

from analysis import summarize
from tests.support.needs import ROOT

MANUAL = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", MANUAL, re.MULTILINE | re.DOTALL)[1]


def test_every_number_is_documented():
    results = summarize([{"witness": name, "verdict": "human"} for name in "ab"])["formats"]
    keys = [*results["two-party"]["witnesses"]["a"], *results["two-party"]["contrasts"][0]]
    assert [key for key in keys if f"`{key}`" not in section("The numbers")] == []
