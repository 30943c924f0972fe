import json
import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import AnalysisError, read_verdicts, summarize, write_dataset

pytestmark = pytest.mark.filterwarnings("error")

VERDICTS = {"h": "human", "m": "machine", "u": "unsure", "-": None}


def rows(witness, verdicts, **columns):
    return [{"witness": witness, "verdict": VERDICTS[letter], **columns} for letter in verdicts]


def judged_by(**judges):
    return [row for judge, said in judges.items() for row in rows("echo", said, judge_id=judge)]


def two_party(verdicts, **options):
    return summarize(verdicts, **options)["formats"]["two-party"]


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


@settings(max_examples=20)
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
