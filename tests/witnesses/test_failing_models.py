"""A model or a plug-in that fails is shown, and gets no games until it answers."""

from contextlib import closing
from dataclasses import dataclass, replace

import pytest

from arena.features.console.summary import summary
from arena.witnesses.permissions import Permissions
from arena.witnesses.plugins import Plugins
from bots import BotError, Reply
from bots.llm.bot import Llm
from tests.support import unruly_bot
from tests.support.online import QUEUE
from tests.support.refusals import refused

URL = "http://127.0.0.1:9/v1"
MODEL = {"model": {"bot": "llm", "endpoint": URL}}


@dataclass
class Model:
    """Takes the place of the endpoint, which is never called."""

    works: bool = False
    asked: int = 0
    meanwhile: object = None

    def reply(self, _text):
        self.asked += 1
        if self.meanwhile:
            self.meanwhile()
        if not self.works:
            raise BotError("The endpoint answered 500.")
        return Reply("hey")


@pytest.fixture
def model(world, monkeypatch):
    world.permissions, model = Permissions((), ((URL, None),)), Model()
    world.crash_and_restart(reconnect=False)
    monkeypatch.setattr(Llm, "reply", model.reply)
    return model


def play(world, room, games):
    """The witness of each of so many more games."""
    seen = []
    for _ in range(games):
        people = world.gather(room, 2)
        (live,) = room.games.values()
        seen.append(live.cast[1].name)
        people[0].say("hello").judge()
        people[1].leave()
    return seen


def test_its_games_go_to_other_bots_and_who_meets_a_person_stays_the_same(world, model):
    witnesses = {"human": {"weight": 2}, "echo": {}, **MODEL}
    room, twin = (world.open_room(witnesses, **QUEUE, seed=5) for _ in range(2))
    failing = play(world, room, 16)
    assert failing.count("model") == 1
    assert "model" in summary(room)["problem"]
    assert "500" in summary(room)["problem"]
    model.works = True
    working = play(world, twin, 16)
    assert working.count("model") == 4
    assert [x == "human" for x in failing] == [x == "human" for x in working]
    world.wait(1)
    assert "model" in play(world, room, 8)
    assert summary(room)["problem"] is None


def test_with_no_other_bot_a_queue_waits_whole_even_after_a_restart(world, model):
    room = world.open_room({"human": {}, **MODEL}, **QUEUE | {"wait_seconds": 300})
    while "model" not in play(world, room, 1):
        pass
    world.crash_and_restart(reconnect=False)
    people = world.gather(room, 4)
    world.wait(100)
    assert {each.phase for each in people} == {"waiting"}
    assert model.asked < 10
    model.works = True
    world.wait(32)
    assert people[0].phase != "waiting"


@pytest.mark.parametrize("others", [{}, {"echo": {"weight": 0.001}}])
def test_a_round_goes_on_with_the_other_bots_or_says_why_it_cannot(world, model, others):
    room, (judge,) = world.playing(1, MODEL | others)
    judge.say("hello").judge().ready()
    if others:
        world.start_round(room)
        assert judge.say("hello").my_turn
    else:
        with refused("bots_unavailable"):
            world.start_round(room)


@pytest.mark.parametrize("answers", [False, True])
def test_a_time_out_after_the_verdict_is_a_failure_and_frees_the_target(world, model, answers):
    witnesses = {"model": MODEL["model"] | {"target": 1}}
    room = world.open_room(witnesses, **QUEUE, exclude=["witness_fault"])
    judge, other = world.gather(room, 2)
    model.works = True
    judge.say("hello")

    def everyone_goes():
        judge.judge().disconnect()
        other.leave().disconnect()
        world.wait(100)

    model.works, model.meanwhile = answers, everyone_goes
    judge.say("still there?")
    world.wait()
    assert world.table("verdicts")[0]["witness_fault"] == (None if answers else "bot_failed")
    assert room.tally.targets_met is answers
    assert judge.connect().ready().view["exit"] == ("completed" if answers else "partner_left")


def test_a_plug_in_that_fails_twice_in_a_row_waits_until_its_own_process_answers(
    world, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(path := unruly_bot.install(tmp_path))
    monkeypatch.setenv("PYTHONPATH", path)
    with closing(Plugins(lambda work: work())) as plugins:
        world.rooms.services = replace(world.rooms.services, plugins=plugins)
        room = world.open_room({"unruly": {}}, pacing="none")
        monkeypatch.delattr("unruly_bot.Unruly.reply")  # only the child process can answer
        (judge,) = world.gather(room, 1)
        for text in ("raise", "hello", "raise", "raise"):
            world.start_round(room)
            judge.say(text).judge().ready()
        with refused("bots_unavailable"):
            world.start_round(room)
        world.wait(1)
        assert "unruly" in summary(room)["problem"]
        world.wait()
        assert summary(room)["problem"] is None
