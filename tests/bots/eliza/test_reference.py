"""Conversations and scripts recorded from other people's interpreters."""

import json

import pytest

from bots import BotError, Context
from bots.eliza import Eliza
from tests.support.eliza import eliza
from tests.support.needs import reference


def records(name):
    lines = reference(f"eliza/{name}").read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def start(script, **context):
    return Eliza(Context(**context), script=str(reference(f"eliza/scripts/{script}")))


def test_every_turn_of_the_1966_conversations_matches():
    played = []
    for record in records("conversations-1966.jsonl"):
        bot = start(record["script"])
        assert [[text, bot.reply(text).text] for text, _ in record["turns"]] == record["turns"]
        played += record["turns"]
    assert len(played) == 580


@pytest.mark.parametrize("seed", range(3))
def test_every_turn_of_the_keyed_conversations_matches(seed):
    turns = 0
    for record in records("conversations-keyed.jsonl"):
        bot, stored = start(record["script"], seed=seed), []
        for text, expected in record["turns"]:
            reply = bot.reply(text)
            stored += [step.data["text"] for step in reply.trace if step.kind == "store"]
            if expected is None:
                stored.remove(reply.text)
            else:
                assert reply.text == expected
            turns += 1
    assert turns == 265


def test_every_small_script_is_judged_rightly():
    for record in records("script-errors.jsonl"):
        if record["valid"]:
            assert eliza(record["source"]).reply("a").text == "OK"
        else:
            with pytest.raises(BotError, match=r"line 1, column \d+: "):
                eliza(record["source"])


def test_tape_102_is_refused():
    with pytest.raises(BotError, match="line 48, column 8: 'YOU' cannot stand here"):
        start("tape102-1965-malformed.txt")


@pytest.mark.parametrize("number", [1, 2])
def test_a_machine_that_never_halts_is_stopped(number):
    reply = start(f"tm-turing{number}-nonhalting.txt").reply(f"EX{number}")
    assert (reply.text, reply.trace[-1].kind) == ("HMMM", "bound")


def test_the_bounds_leave_room_for_real_computation():
    half = list("abbabaabba")
    bot = start("tm-palindrome.txt")
    assert bot.reply(" ".join(["palp", *half, *reversed(half)])).text == "TRUE"


@pytest.mark.parametrize(
    ("script", "text", "shown"),
    [
        ("doctor-1966.txt", "Men are all alike.", "in what way?"),
        ("doctor-1966.txt", "I am unhappy", "i am sorry to hear you are unhappy"),
        ("doctor-1966.txt", "Can you swim", "you believe i can swim don't you?"),
        ("doctor-brainerd.txt", "You are scaring me!", "what makes you think i am scaring me?"),
        ("doctor-brainerd.txt", "I’m sad", "i am sorry to hear that you are sad"),
    ],
)
def test_the_historical_scripts_are_disguised_too(script, text, shown):
    assert start(script, in_game=True).reply(text).text == shown
