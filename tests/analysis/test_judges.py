"""Accuracy, confidence, reasons and survey answers."""

import pytest

from analysis import summarize
from tests.support.results import counts, room, rows, two_party

pytestmark = pytest.mark.filterwarnings("error")


def right(groups):
    return [(name, each["correct"], each["n"]) for name, each in groups.items()]


def survey(question, answers, **settings):
    verdicts = [{"witness": "echo", "verdict": "bot", "judge_id": f"p{n}"} for n in range(20)]
    given = [
        {"player_id": f"p{n}", "form": "survey", "question": question, "answer": answer}
        for n, answer in enumerate(answers)
    ]
    return two_party(
        verdicts, answers=given, rooms=[room(survey={"questions": [{"id": question, **settings}]})]
    )["by_survey"]


def test_overall():
    found = two_party(counts("human", 7, 10) + counts("echo", 1, 5) + rows("echo", "u-"))["overall"]
    assert (found["correct"], found["n"]) == (11, 15)
    assert (found["machines"]["judged_human"], found["machines"]["n"]) == (1, 5)
    assert (found["people"]["judged_machine"], found["people"]["rate"]) == (3, 0.3)


def test_with_three_parties_each_mistake_is_about_a_person_too():
    summary = summarize(counts("echo", 1, 5, format="three-party"))
    found = summary["formats"]["three-party"]["overall"]
    assert (found["accuracy"], found["people"]["rate"], found["people"]["n"]) == (0.8, 0.2, 5)


def test_calibration_takes_no_confidence_for_a_coin_toss():
    said = [("m", 0), ("h", 19.5), ("m", 20), ("m", 100), ("h", 80), ("m", None)]
    results = two_party([row for v, sure in said for row in rows("echo", v, confidence=sure)])
    found = results["calibration"]
    assert found["brier"] == pytest.approx((0.5**2 + 0.5975**2 + 0.4**2 + 0 + 0.9**2) / 5)
    assert [(b["low"], b["correct"], b["n"], b["mean_confidence"]) for b in found["bins"]] == [
        (0, 1, 2, 9.75),
        (20, 1, 1, 20),
        (40, 0, 0, None),
        (60, 0, 0, None),
        (80, 1, 2, 90),
    ]
    assert found["bins"][-1]["expected"] == 0.95
    means = results["witnesses"]["echo"]["confidence"]
    assert (means["human"]["mean"], means["machine"]["mean"]) == (49.75, 40)


def test_accuracy_by_game_number_pools_the_long_tail():
    played = [(2, "mm"), (1, "hm"), (10, "m"), (37, "h"), (None, "m")]
    verdicts = [row for n, said in played for row in rows("echo", said, judge_game_number=n)]
    assert right(two_party(verdicts)["by_game_number"]) == [("1", 1, 2), ("2", 2, 2), ("10+", 1, 2)]


def test_a_verdict_counts_once_for_each_of_its_chips():
    verdicts = (
        rows("echo", "mh", chips=["style", "speed"])
        + rows("human", "h", chips=["style"])
        + rows("echo", "m", chips=[])
        + rows("echo", "m", chips=["gut"], excluded=True)
    )
    assert right(two_party(verdicts)["chips"]) == [("style", 2, 3), ("speed", 1, 2)]


def test_tags_are_on_one_judge_or_on_the_whole_game(caplog):
    verdicts = [
        *rows("human", "h", game_id="g", judge_id="a"),
        *rows("human", "m", game_id="g", judge_id="b"),
    ]
    tags = [
        {"game_id": "g", "kind": "strategy", "tag": "maths"},
        {"game_id": "g", "kind": "strategy", "tag": "maths", "judge_id": "a"},
        {"game_id": "g", "kind": "reason", "tag": "typos", "judge_id": "b"},
        {"game_id": "typo", "kind": "reason", "tag": "typos"},
    ]
    found = two_party(verdicts, tags=tags)["tags"]
    assert right(found["strategy"]) == [("maths", 1, 2)]
    assert right(found["reason"]) == [("typos", 0, 1)]
    assert "1 of 4 tags match no verdict in this report; the first is on game 'typo'" in caplog.text


def test_survey_choices_are_groups_and_numbers_sort_as_numbers():
    found = survey("score", ["10", "9", "9", "NA", None])
    assert right(found["score"]) == [("9", 2, 2), ("10", 1, 1), ("NA", 1, 1)]


def test_many_numbers_make_bands():
    found = survey("age", [*map(str, range(20, 36)), "rather not say"])["age"]
    assert list(found) == ["20 to 23", "24 to 27", "28 to 31", "32 to 35", "rather not say"]
    assert [each["n"] for each in found.values()] == [4, 4, 4, 4, 1]


def test_choices_keep_the_studys_order():
    found = survey(
        "use", ["never", "daily", "weekly"], choices=["never", "rarely", "weekly", "daily"]
    )
    assert list(found["use"]) == ["never", "weekly", "daily"]


@pytest.mark.parametrize(
    ("answers", "settings"),
    [(["Ada", "Ben"], {}), ([*"abcdefghijklmn", "a"], {}), (["0171", "0171"], {"type": "text"})],
)
def test_free_text_stays_out_of_the_report(answers, settings):
    assert survey("remarks", answers, **settings) == {}
