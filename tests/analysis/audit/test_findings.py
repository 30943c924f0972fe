"""Quick, seeded versions of tests/bench/audit.py."""

import pytest

from analysis import audit_blinding
from tests.support.audit_leaks import CLEAN, LEAKS
from tests.support.audit_studies import alarms, changed, joined, study


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("start on a timer", "mutual"),
        ("more regular", "two-party"),
        ("more tied to length", "three-party"),
        ("chats that dry up", "two-party"),
        ("people who never speak", "three-party"),
        ("long dashes", "mutual"),
    ],
)
def test_a_planted_leak_is_found(name, format):
    leak = LEAKS[name]
    audit = audit_blinding(*study(1, format, human=leak.human, machine=leak.machine))
    found = audit["formats"][format]["channels"][leak.channel]
    assert found["finding"] == "leak"
    assert 0.5 < found["interval"][0] < found["auc"] < found["interval"][1] < 0.9
    assert f"picks the machine {found['auc']:.0%} of the time" in found["sentence"]


@pytest.mark.parametrize(
    "name", ["bot judged after a few replies", "bot judged after a short time"]
)
def test_early_verdicts_are_no_leak(name):
    audit = audit_blinding(*study(1, games=500, **CLEAN[name]))
    results = audit["formats"]["two-party"]
    assert alarms(audit) == []
    assert max(channel["auc"] for channel in results["channels"].values()) < 0.6
    assert "ended early" in results["notes"][0]


def test_a_judge_who_sits_out_the_clock_is_no_leak():
    verdicts, messages, games = study(1, machine=changed(early=0.9))
    assert alarms(audit_blinding(verdicts, [m for m in messages if m["n"] <= 4], games)) == []


def test_early_verdicts_hide_no_leak():
    tables = study(1, human=changed(mute=0.5), machine=changed(early=0.7, judge_slowness=-2))
    assert {"replies", "silence"} <= set(alarms(audit_blinding(*tables)))


def test_long_messages_and_questions_are_words():
    wordy = changed(wordiness=1.2, questions=0.9)
    audit = audit_blinding(*study(1, machine=wordy))
    assert not {"delays", "typography"} & set(alarms(audit))


def test_rooms_that_differ_are_no_leak():
    slow = changed(slowness=1, wait=1.5, capitals=0.9)
    tables = joined(
        study(1, games=150, room="SLOW", bots=0.8, human=slow, machine=slow),
        study(2, games=150, room="FAST", bots=0.2),
    )
    assert alarms(audit_blinding(*tables)) == []


def test_repeated_people_widen_the_interval():
    def width(verdicts):
        channels = audit_blinding(verdicts, messages, games)["formats"]["two-party"]["channels"]
        low, high = channels["typography"]["interval"]
        return high - low

    verdicts, messages, games = study(1, people=8)
    unnamed = [row | {"judge_id": None, "witness_id": None} for row in verdicts]
    assert width(verdicts) > 1.5 * width(unnamed)


def test_holm_corrects_for_every_format_together():
    tables = joined(
        study(1, games=80, machine=changed(wait=3)),
        study(2, "three-party", games=40, room="TRIO"),
        study(3, "disclosed", games=40, room="TOLD"),
    )
    formats = audit_blinding(*tables)["formats"]
    assert list(formats) == ["two-party", "three-party"]
    wait, shared = (each["channels"]["wait"] for each in formats.values())
    assert wait["p_holm"] == pytest.approx(9 * wait["p"])
    assert (shared["auc"], shared["finding"]) == (0.5, "no_leak_found")
    assert "waits once" in shared["sentence"]
