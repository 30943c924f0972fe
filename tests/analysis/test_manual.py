"""docs/results.md stays true."""

import re

import pytest

from analysis import summarize, write_dataset
from analysis.schema import TABLES
from tests.support.needs import ROOT

MANUAL = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", MANUAL, re.MULTILINE | re.DOTALL)[1]


@pytest.mark.parametrize("table", TABLES)
def test_every_column_is_documented_as_the_schema_has_it(table):
    documented = [line for line in section(table).splitlines() if line.startswith("| `")]
    assert documented == [f"| `{c.name}` | {c.type} | {c.description} |" for c in TABLES[table]]


def test_every_number_is_documented():
    results = summarize([{"witness": name, "verdict": "human"} for name in "ab"])["formats"]
    keys = [*results["two-party"]["witnesses"]["a"], *results["two-party"]["contrasts"][0]]
    assert [key for key in keys if f"`{key}`" not in section("The numbers")] == []


def test_the_pandas_lines_lose_nothing(tmp_path, monkeypatch):
    texts = ["NA", "null", "007", "12e45678", "=2+2", " “I’m” 👋 ", "a\rb\r\nc\u2028d", "true"]
    messages = [{"text": text, "at_ms": 5, "flagged": False} for text in texts] + [{"n": 1}]
    write_dataset(tmp_path / "results", dict.fromkeys(TABLES, ()) | {"messages": messages})
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", section("Opening the files"), re.DOTALL)[1], names)
    loaded = names["messages"]
    assert loaded["text"].dropna().tolist() == texts
    assert (loaded["at_ms"].sum(), loaded["flagged"].isna().sum()) == (40, 1)
    assert not loaded["flagged"].any()
