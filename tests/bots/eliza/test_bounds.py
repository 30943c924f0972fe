import json
from dataclasses import asdict

import pytest

from bots.eliza.turn import MAX_REMARKS
from tests.support.eliza import RUNAWAYS, classic, eliza, says


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_script_is_stopped_and_the_conversation_goes_on(name):
    source, bound = RUNAWAYS[name]
    bot = eliza(source)
    reply = bot.reply("go" + " a" * 149)
    assert reply.text == "HMMM"
    assert (reply.trace[-1].kind, reply.trace[-1].data["bound"]) == ("bound", bound)
    assert len(json.dumps([asdict(step) for step in reply.trace])) < 1_000_000
    assert bot.reply("x").trace[-1].kind in ("template", "recall")


def test_a_long_trace_keeps_its_ends_and_counts_the_rest():
    trace = eliza(RUNAWAYS["link-loop"][0]).reply("go").trace
    assert len(trace) == 51
    assert (trace[40].kind, trace[40].data) == ("omitted", {"count": 953})


def test_a_full_memory_keeps_its_oldest_remarks():
    bot = eliza(classic(""))
    says(bot, *(f"keep {number} here" for number in range(MAX_REMARKS)))
    reply = bot.reply("keep more")
    assert reply.text == "KEPT"
    assert [step.data["bound"] for step in reply.trace if step.kind == "bound"] == ["memory"]
    assert "D KEEP 0 HERE" in says(bot, *"xxxx")


def test_a_long_message_is_answered_in_full():
    text = "GO" + " ON" * 50_000
    assert says(eliza(classic("(GO ((0 ON) (1 2)))")), text) == [text]
