import json
from types import SimpleNamespace

import pytest

from arena.game.commands import Refusal
from arena.live import control
from arena.web import children, numbers
from tests.support.studies import ELIZA


@pytest.fixture
def child(monkeypatch):
    """Stands in for `arena report`, and answers with how often it has been run."""
    stand_in = SimpleNamespace(runs=0, fails=False)

    def run(*_arguments, database):
        stand_in.runs += 1
        if stand_in.fails:
            raise Refusal("report_failed", "")
        return json.dumps({"run": stand_in.runs})

    monkeypatch.setattr(numbers, "run_module", run)
    monkeypatch.setattr(numbers, "site", lambda: SimpleNamespace(database=""))
    return stand_in


def test_numbers_are_counted_once_and_never_shown_for_other_games(world, child):
    room, (one, _) = world.playing(2, ELIZA)
    control.end_round(room)
    assert [numbers.at_hand(room), numbers.at_hand(room)] == [None, None]
    world.wait()
    assert numbers.at_hand(room) == numbers.current(room) == {"run": 1}
    one.judge()
    assert numbers.at_hand(room) is None
    world.wait()
    assert numbers.at_hand(room) == {"run": 2}


def test_the_chart_stays_up_while_second_ratings_are_counted(world, child):
    room, (one,) = world.playing(1, ELIZA, format="disclosed")
    control.end_round(room)
    one.answer("before", understood=6)
    numbers.current(room)
    one.answer("after", understood=2)
    assert numbers.at_hand(room) == {"run": 1}
    world.wait()
    assert numbers.at_hand(room) == {"run": 2}


def test_a_count_that_fails_is_tried_again_but_not_at_every_poll(world, child):
    room, child.fails = world.open_room(), True
    for _ in range(3):
        numbers.at_hand(room)
        world.wait(1)
    assert (child.runs, numbers.has_failed(room)) == (1, True)
    child.fails = False
    world.wait(numbers.RETRY_MS / 1000)
    numbers.at_hand(room)
    world.wait()
    assert (numbers.at_hand(room), numbers.has_failed(room)) == ({"run": 2}, False)


def test_numbers_are_counted_ahead_only_while_no_other_child_runs(world, child):
    room = world.open_room()
    with children._one_at_a_time:
        numbers.anticipate(room)
    world.wait()
    assert child.runs == 0
    numbers.anticipate(room)
    world.wait()
    assert child.runs == 1


def test_a_child_that_fails_is_logged_and_refused(caplog):
    with pytest.raises(Refusal, match="says why"):
        children.run_module("zipfile", "--no-such-option")
    assert "usage" in caplog.text
