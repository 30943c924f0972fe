"""The console's SQL against the rules in memory, and against the export."""

import csv
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from arena.game.commands import Refusal
from arena.live import overview, payments
from tests.support.online import CODES, QUEUE, pair
from tests.support.refusals import refused
from tests.support.studies import PEOPLE

PAID = QUEUE | {"prolific": {"codes": CODES, "bonus_per_game": 0.1, "bonus_per_success": 1}}


def payment_rows(room):
    return list(csv.DictReader(payments.payment_list(room).lstrip("\ufeff").splitlines(True)))


def act_at_random(person, rng):
    actions = [
        *[lambda: person.say("hello", to=rng.choice("AAB"))] * 10,
        *[lambda: person.judge(rng.choice(["human", "machine", "A", "B"]))] * 4,
        *[lambda: person.answer("before", understood=3)] * 2,
        *[person.ready] * (4 if len(person.view["results"]) < 2 else 0),
    ]
    with suppress(Refusal):
        rng.choice([person.leave, person.report] if rng.random() < 0.01 else actions)()


@pytest.mark.parametrize("format", ["two-party", "three-party", "mutual", "disclosed"])
def test_counts_and_payments_agree_with_the_games_all_the_way(world, monkeypatch, format):
    monkeypatch.setattr(payments, "PAGE", 8)
    witnesses = {"human": {"target": 99}, "echo": {"target": 99}}
    timers = {"chat_seconds": 6, "verdict_seconds": 6, "games_per_player": 2}
    room, rng = world.open_room(witnesses, **PAID | timers, format=format), Random(format)
    people = {f"id{n}": world.join(room, f"id{n}").ready() for n in range(12)}
    for second in range(24):
        for person in [*people.values()] * 2:
            act_at_random(person, rng)
        world.wait(1)
        if second % 6 == 5:
            players = {key: person._place[1] for key, person in people.items()}
            exits = {
                k: x.standing.exit or x.record.earned_exit(room.study) for k, x in players.items()
            }
            assert {x["external_id"]: x["exit"] or None for x in payment_rows(room)} == exits
    seen = overview.overview(room)
    assert Counter(seen["exits"] | {None: seen["no_exit"]}) == Counter(exits.values())

    verdicts = world.table("verdicts")
    right = Counter(x[who] for x in verdicts if x["correct"] for who in ("judge_id", "witness_id"))
    for row in payment_rows(room):
        bonus = 0.1 * int(row["games"]) + right[people[row["external_id"]].id]
        assert row["bonus"] == f"{bonus:.2f}"
    world.crash_and_restart()
    assert room.tally.total() > 0
    assert world.rooms.get(room.code).tally == room.tally


def test_waits_and_finding_a_participant(world):
    room = world.open_room(PEOPLE, **QUEUE)
    first = world.join(room, "first").ready()
    world.wait(4.2)
    world.gather(room, 1)
    assert overview.overview(room)["waits"] == {"n": 2, "median_s": 0, "p90_s": 4, "max_s": 4}
    assert overview.find(room, "first")["player"] == first.id
    with refused("unknown_player"):
        overview.find(room, "firs%")


def test_the_intake_closes_at_the_target_and_stays_closed(world):
    room = world.open_room({"human": {"target": 1}}, **QUEUE)
    pair(world, room)[0].judge()
    judge, witness = pair(world, room)
    judge.say("the first game's witness never spoke")
    witness.say("so this one counts")
    judge.judge()
    for _ in range(2):
        with refused("room_locked"):
            world.join(room)
        world.crash_and_restart()


def test_an_external_id_is_no_formula_and_pays_nobody_else(world):
    room = world.open_room(PEOPLE, **PAID)
    pair(world, room, "=2+2", "5f1a")
    pair(world, room, "x,1\nfriend", "é;@SUM(1)")
    assert [row["external_id"] for row in payment_rows(room)] == [
        "5f1a",
        "'=2+2",
        "x,1\nfriend",
        "é;'@SUM(1)",
    ]
    assert payments.bonus_list(room) == "5f1a,0.10\n"
