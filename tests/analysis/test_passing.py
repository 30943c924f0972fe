import pytest

from tests.support.results import counts, room, rows, two_party

pytestmark = pytest.mark.filterwarnings("error")

WEAK_ELIZA = counts("ELIZA", 22, 100)


def model(verdicts):
    return two_party(verdicts)["witnesses"]["model"]


@pytest.mark.parametrize(
    ("judged_human", "n", "eliza", "result", "words"),
    [
        (40, 100, WEAK_ELIZA, "passed", "while ELIZA's is"),
        (39, 100, WEAK_ELIZA, "failed", "39.0% is significantly below 50%"),
        (73, 100, WEAK_ELIZA, "passed", "73.0%"),
        (0, 6, WEAK_ELIZA, "failed", "0.0%"),
        (0, 5, WEAK_ELIZA, "undecided", "could not fail"),
        (50, 100, counts("ELIZA", 3, 10), "undecided", "neither is ELIZA's"),
        (50, 100, counts("ELIZA", 90, 100), "undecided", "neither is ELIZA's"),
        (50, 100, [], "undecided", "no ELIZA"),
        (10, 100, [], "failed", "below 50%"),
    ],
)
def test_the_pass_rule(judged_human, n, eliza, result, words):
    found = model(counts("model", judged_human, n) + eliza)["pass_rule"]
    assert found["result"] == result
    assert words in found["sentence"]


@pytest.mark.parametrize(
    ("judged_human", "n", "result", "words"),
    [
        (150, 300, "equivalent", "shown to lie within 10 points"),
        (5, 10, "inconclusive", "inconclusive"),
        (400, 1000, "inconclusive", "inconclusive"),
        (22, 100, "different", "more than 10 points below"),
        (20, 20, "different", "more than 10 points above"),
    ],
)
def test_equivalence(judged_human, n, result, words):
    found = model(counts("model", judged_human, n))["equivalence"]
    assert (found["result"], found["p"] < 0.05) == (result, result == "equivalent")
    assert words in found["sentence"]


@pytest.mark.parametrize(
    ("trusting", "key", "independent", "repeated"),
    [(3, "pass_rule", "failed", "undecided"), (5, "equivalence", "equivalent", "inconclusive")],
)
def test_ten_judges_are_not_three_hundred(trusting, key, independent, repeated):
    said = ["h" * 30] * trusting + ["m" * 30] * (10 - trusting)
    named = [row for judge, each in enumerate(said) for row in rows("model", each, judge_id=judge)]
    assert model(rows("model", "".join(said)))[key]["result"] == independent
    assert model(named)[key]["result"] == repeated


def test_people_and_witnesses_without_verdicts_are_not_on_trial():
    witnesses = two_party(rows("human", "hm") + rows("model", "-"))["witnesses"].values()
    assert [(each["pass_rule"], each["equivalence"]) for each in witnesses] == [(None, None)] * 2


@pytest.mark.parametrize(
    ("person", "eliza", "echo"),
    [
        ("Human", "ELIZA", "Echo Bot"),
        ("HUMANS", "Eliza (1966)", "echo-bot"),
        ("Real person", "ElizaBot", "EchoBot"),
        ("Human 2", "ＥＬＩＺＡ", "the_echo"),
    ],
)
def test_the_special_witnesses_are_found_in_any_spelling(person, eliza, echo):
    others = ["Elizabeth", "Echoes", "human-like model"]
    results = two_party([row for name in (person, eliza, echo, *others) for row in rows(name, "h")])
    witnesses = results["witnesses"]
    assert results["eliza_check"]["witness"] == eliza
    assert [name for name, each in witnesses.items() if each["kind"] == "human"] == [person]
    assert [name for name, each in witnesses.items() if not each["gap_to_echo"]] == [echo]


def test_the_studys_bots_count_for_more_than_names():
    bots = {"doctor": {"bot": "eliza"}, "parrot": {"bot": "echo"}, "eliza": {"bot": "llm"}}
    verdicts = [row for name in bots for row in rows(name, "hm", room="BCDF")]
    results = two_party(verdicts, rooms=[room(witnesses=bots)])
    assert results["eliza_check"]["witness"] == "doctor"
    assert [n for n, each in results["witnesses"].items() if not each["gap_to_echo"]] == ["parrot"]
