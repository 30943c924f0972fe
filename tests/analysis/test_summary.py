import json
import math
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import AnalysisError, read_verdicts, summarize, write_dataset
from tests.support.results import counts, rows, two_party

pytestmark = pytest.mark.filterwarnings("error")


def judged_by(**judges):
    return [row for judge, said in judges.items() for row in rows("echo", said, judge_id=judge)]


def echo(verdicts, **options):
    return two_party(verdicts, **options)["witnesses"]["echo"]


@pytest.mark.parametrize(
    "nothing", [[], pd.DataFrame(), pd.DataFrame({"witness": [], "verdict": []})]
)
def test_no_games(nothing):
    assert summarize(nothing) == {"formats": {}}


@pytest.mark.parametrize(
    ("verdicts", "rate", "wilson"), [("m" * 10, 0, [0, 0.27753]), ("h" * 10, 1, [0.72247, 1])]
)
def test_a_unanimous_witness_has_an_interval_but_no_z(verdicts, rate, wilson):
    found = echo(judged_by(a=verdicts[:5], b=verdicts[5:]))
    assert found["wilson"] == pytest.approx(wilson, abs=1e-5)
    assert (found["rate"], found["z"], found["p"], found["clustered"]) == (rate, None, None, None)


def test_unsure_missing_and_excluded_are_counted_once_each_and_outside_n():
    found = echo(rows("echo", "uu-") + rows("echo", "hmu-", excluded=True))
    expected = {
        **dict.fromkeys(["rate", "wilson", "clustered", "z", "p"]),
        "n": 0,
        "judged_human": 0,
        "unsure": 2,
        "missing": 1,
        "excluded": 4,
    }
    assert {key: found[key] for key in expected} == expected


def test_the_clustered_interval_is_the_sandwich_estimate():
    # 6 of 10, so the judges' residuals sum to 1.2, -1.8, 0.2 and 0.4.
    error = math.sqrt(4 / 3 * (1.2**2 + 1.8**2 + 0.2**2 + 0.4**2)) / (10 * 0.6 * 0.4)
    bounds = [1 / (1 + math.exp(sign * 1.959964 * error) / 1.5) for sign in (1, -1)]
    assert echo(judged_by(a="hhh", b="mmm", c="hhm", d="h"))["clustered"] == pytest.approx(bounds)


@pytest.mark.parametrize(
    "verdicts",
    [
        pytest.param(judged_by(a="hhm"), id="one judge"),
        pytest.param(judged_by(a="h", b="m", c="h"), id="nobody repeats"),
        pytest.param(judged_by(a="hu", b="m-", c="h"), id="repeats that do not count"),
        pytest.param(judged_by(a="hm", b="hhmm"), id="judges who do not differ"),
        pytest.param(judged_by(a="h") + rows("echo", "hmm"), id="unnamed judges"),
    ],
)
def test_no_clustered_interval(verdicts):
    found = echo(verdicts)
    assert found["clustered"] is None
    assert found["z"] is not None


def test_a_unanimous_witness_is_contrasted_by_fishers_test():
    verdicts = rows("echo", "mmm") + rows("eliza", "hmm") + rows("human", "hhm") + rows("tiny", "-")
    wald, *exact = two_party(verdicts)["contrasts"]
    assert (wald["a"], wald["b"]) == ("human", "eliza")
    assert wald["z"] == pytest.approx(math.log(4) / math.sqrt(3))
    assert [(c["a"], c["b"], c["z"], c["p"]) for c in exact] == [
        ("human", "echo", None, pytest.approx(2 * 3 / 15)),
        ("eliza", "echo", None, pytest.approx(1)),
    ]


def test_formats_are_never_pooled():
    verdicts = rows("echo", "hm", format="two-party") + rows("echo", "mmm", format="Three party")
    formats = summarize(verdicts)["formats"]
    sizes = {name: results["witnesses"]["echo"]["n"] for name, results in formats.items()}
    assert sizes == {"two-party": 2, "three-party": 3}


def test_a_three_party_game_is_one_observation(caplog):
    game = {"format": "three-party", "game_id": "g_1"}
    verdicts = rows("echo", "h", **game) + rows("human", "m", **game)
    results = summarize(verdicts)["formats"]["three-party"]
    assert (list(results["witnesses"]), results["overall"]["n"]) == (["echo"], 1)
    assert "counts once" in caplog.text


def test_first_games_and_games_without_faults_are_tested_afresh():
    verdicts = (
        counts("eliza", 0, 8, judge_game_number=1)
        + counts("echo", 4, 8, judge_game_number=1)
        + counts("echo", 0, 20, judge_game_number=2, witness_fault="bot_failed")
        + counts("echo", 1, 1, judge_game_number=3)
    )
    found = echo(verdicts)
    subsets = [found, found["first_games"], found["without_faults"]]
    assert [(each["judged_human"], each["n"], each["pass_rule"]["result"]) for each in subsets] == [
        (5, 29, "failed"),
        (4, 8, "passed"),
        (5, 9, "passed"),
    ]
    assert found["faults"] == {"bot_failed": 20}


def test_the_order_of_rows_is_not_taken_for_the_order_of_play():
    assert echo(judged_by(a="hm", b="mm"))["first_games"] is None


def test_d_prime_stays_finite_when_nobody_errs():
    found = echo(counts("human", 9, 9) + counts("echo", 0, 9))
    assert (found["d_prime"], found["criterion"]) == pytest.approx((2 * 1.644854, 0), abs=1e-5)


def test_d_prime_with_three_parties_is_that_of_a_forced_choice():
    verdicts = counts("echo", 24, 100, format="three-party")
    found = summarize(verdicts)["formats"]["three-party"]["witnesses"]["echo"]
    assert found["d_prime"] == pytest.approx(1, abs=0.002)  # 76% right is the textbook's d' of 1
    assert (found["criterion"], found["gap_to_human"]) == (None, None)


def test_the_gap_has_newcombes_interval():
    gap = two_party(counts("x", 56, 70) + counts("echo", 48, 80))["witnesses"]["x"]["gap_to_echo"]
    assert [gap["difference"], *gap["interval"]] == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


def test_a_witness_of_two_kinds_is_refused():
    with pytest.raises(AnalysisError, match="'Sam' is human in some rows"):
        summarize(rows("Sam", "h", witness_kind="human") + rows("Sam", "h", witness_kind="bot"))


def test_an_unknown_mode_is_refused():
    with pytest.raises(AnalysisError, match="no mode 'pilots'"):
        summarize(rows("echo", "h"), include=["pilots"])


@pytest.mark.parametrize("dtype", [object, float, "boolean", "Int64", "string", "category"])
def test_a_dataframe_of_any_dtype_is_read_and_left_alone(dtype):
    frame = pd.DataFrame({"Witness": [7.0, 7.0, 7.0], "Judged human": [1, 0, None]}, dtype=object)
    frame = frame.astype({"Judged human": dtype}).set_axis([5, 5, 2])
    before = frame.copy()
    found = two_party(frame)["witnesses"]["7"]
    assert (found["judged_human"], found["n"], found["missing"]) == (1, 2, 1)
    pd.testing.assert_frame_equal(frame, before)


stored_rows = st.fixed_dictionaries(
    {
        "game_id": st.just("g_1"),
        "witness": st.sampled_from(["human", "NA", "na", "007", "Total"]),
        "judge_id": st.sampled_from(["p_a", "p_A", "p_b"]),
        "judged_human": st.sampled_from([True, False, None]),
        "excluded": st.sampled_from([False, False, True]),
        "reason": st.text(),
    }
)


@settings(max_examples=5)
@given(st.lists(stored_rows, max_size=25))
def test_rows_and_both_exported_files_give_one_finite_summary(tmp_path_factory, verdicts):
    summary = summarize(verdicts)
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
    witnesses = [
        w for results in summary["formats"].values() for w in results["witnesses"].values()
    ]
    assert sum(w["n"] + w["missing"] + w["excluded"] for w in witnesses) == len(verdicts)

    folder = tmp_path_factory.mktemp("export")
    write_dataset(folder, {"verdicts": verdicts, "messages": [], "games": [], "players": []})
    assert summarize(read_verdicts(folder)) == summary
    assert summarize(read_verdicts(folder / "verdicts.jsonl")) == summary


@pytest.mark.parametrize("index", [["judge_id"], ["witness", "judge_id"]])
def test_a_named_index_counts_as_a_column(index):
    table = pd.DataFrame(rows("echo", "hhm", judge_id="a") + rows("echo", "mm", judge_id="b"))
    found = summarize(table.set_index(index))
    assert found == summarize(table)
    assert found["formats"]["two-party"]["witnesses"]["echo"]["clustered"]


@pytest.mark.parametrize("wrong", ["a.csv", Path("a.csv"), {"witness": ["a"]}, [("a", True)], 7])
def test_what_is_no_table_is_refused_with_the_cure(wrong):
    with pytest.raises(AnalysisError, match="For a file use read_verdicts"):
        summarize(wrong)
    with pytest.raises(AnalysisError, match="For a file use read_verdicts"):
        summarize(rows("echo", "h"), games=wrong)


def test_every_share_has_the_interval_that_allows_for_repeated_judges():
    said = {"a": "hhhh", "b": "mmmm", "c": "hhhh", "d": "mmmh"}
    verdicts = [row | {"confidence": 90, "chips": ["gut"]} for row in judged_by(**said)]
    found = two_party(verdicts)
    witness, overall = found["witnesses"]["echo"], found["overall"]
    assert witness["interval"] == witness["clustered"] != witness["wilson"]
    assert overall["machines"]["interval"] == witness["clustered"]
    mirrored = [1 - bound for bound in reversed(witness["clustered"])]
    for right in (overall, found["calibration"]["bins"][-1], found["chips"]["gut"]):
        assert right["interval"] == pytest.approx(mirrored)
    once_each = echo(rows("echo", "hhm"))
    assert once_each["interval"] == once_each["wilson"]


def test_judges_who_happen_to_have_like_rates_do_not_narrow_the_interval():
    found = echo(judged_by(a="hhhmm", b="hhhhmmm", c="hhhmmm"))
    (low, high), (lower, higher) = found["clustered"], found["wilson"]
    assert lower < 0.45 < low < high < 0.65 < higher
    assert found["interval"] == found["wilson"]


@pytest.mark.parametrize(("said", "interval"), [(False, [0, 0.3903]), (True, [0.6097, 1])])
def test_six_judges_who_always_agree_are_not_24_independent_verdicts(said, interval):
    rows = [{"witness": "eliza", "judged_human": said, "judge_id": f"j{n % 6}"} for n in range(24)]
    witness = two_party(rows)["witnesses"]["eliza"]
    assert witness["interval"] == pytest.approx(interval, abs=1e-4)
    assert witness["wilson"][1] - witness["wilson"][0] == pytest.approx(0.1380, abs=1e-4)
