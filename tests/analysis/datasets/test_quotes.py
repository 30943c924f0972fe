"""The words of someone who did not consent, in the mouth of someone who did."""

import pytest

from analysis.release.review import entries
from tests.support.datasets import Sample, all_text, jsonl_rows

PRIVATE = "I don’t like my quokka Wilbur at all"


def published(sample, tmp_path):
    folder = sample.write(tmp_path / "data", release=True)
    tables = {"messages": "text", "verdicts": "reason", "answers": "answer"}
    found = {row[x] for name, x in tables.items() for row in jsonl_rows(folder / f"{name}.jsonl")}
    return found - {""}


@pytest.mark.parametrize(
    ("private", "quote"),
    [
        (PRIVATE, "why I DONT like my... what?"),
        (PRIVATE, "who's “Wilbur”?"),
        (PRIVATE, "it's odd to say 'at all' so"),
        (PRIVATE, 'not jokin\' he said "quokka Wilbur"'),
        ("Wilbur Postlethwaite", "hello wilbur postlethwaite!"),
        ("我住在北京的胡同里", "你说住在北京吗"),
    ],
)
def test_a_quotation_goes_wherever_it_stands(tmp_path, caplog, private, quote):
    sample = Sample(ada=True, shy=False).game("ada", "shy", "hi", private, quote, reason=quote)
    sample.game("ada", None, quote, reason="kept").answer("ada", "comments", quote)
    assert published(sample, tmp_path) == {"hi", "kept", None}
    assert "Of those, 4 quoted a player who did not consent." in caplog.text


def test_what_is_no_quotation_stays(tmp_path):
    said = ["what did you have today", "what did you have today", "ok, how are you", "how are you"]
    sample = Sample(ada=True, ben=True, shy=False).game("ada", "shy", *said, "how are you")
    sample.game("ben", "ada", reason="what did you have today?")
    assert published(sample, tmp_path) == {*said, "what did you have today?", None}


def test_no_bot_passes_a_quotation_on(tmp_path):
    sample = Sample(ada=True, ben=True, cat=True, shy=False).game("shy", None, PRIVATE)
    sample.game("ada", None, "hi", (PRIVATE, [{"data": {"author": "p_shy"}}]), reason=PRIVATE)
    sample.game("ada", None, f"so {PRIVATE}", ("Your Wilbur?", [{"data": {}}]))
    sample.game("ben", None, "hey", (f"so {PRIVATE}", [{"data": {"author": "p_ada"}}]))
    sample.game("cat", None, "yo", ("Go on", [{"data": {}}]))
    assert published(sample, tmp_path) == {"hi", "hey", "yo", "Go on", None}
    assert "Wilbur" not in all_text(tmp_path / "data")


def test_what_may_be_a_retelling_is_listed_for_review(tmp_path):
    sample = Sample(ada=True, shy=False)
    sample.game("ada", "shy", "a quokka?", PRIVATE, "I like it", reason="hates poor wilbur")
    assert "hates poor wilbur" in published(sample, tmp_path)
    ((place, text),) = entries(tmp_path / "data-private-review.txt")
    assert text == "hates poor wilbur"
    assert place.endswith("shares a word with a partner who did not consent")
