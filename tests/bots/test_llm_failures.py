"""An endpoint that is busy, broken or slow."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

import bots
from bots import BotError
from tests.support.model_stand_in import Answer


class FakeClock:
    def __init__(self):
        self.sleeps = []

    def now(self):
        return sum(self.sleeps)

    def sleep(self, seconds):
        self.sleeps.append(seconds)


def llm(model, **options):
    bot = bots.create("llm", endpoint=model.url, **options)
    bot.clock = FakeClock()
    return bot


@pytest.mark.parametrize(
    "failure",
    [
        Answer(status=429),
        Answer(status=429, headers={"Retry-After": "soon"}),
        Answer(status=500),
        Answer(status=503, body=b"<html>\xff down"),
        Answer(hang_up=True),
        Answer(body=b"not json"),
        Answer(body=b"[]"),
        Answer(body=b'{"choices": []}'),
        Answer(body=b'{"choices": [{"message": null}]}'),
        Answer(body=b"[" * 100_000),
        Answer(42),
        Answer(None),
        Answer(" \u200b\n"),
        Answer("<think>hm</think>"),
    ],
)
def test_a_passing_failure_is_tried_again_but_not_for_ever(model, failure):
    model.answers, model.default = [failure, "hey"], failure
    bot = llm(model)
    reply = bot.reply("hi")
    assert (reply.text, reply.trace[0].kind) == ("hey", "retry")
    with pytest.raises(BotError, match="Gave up after 4 tries"):
        bot.reply("and?")
    assert bot.clock.sleeps == [0.5, 0.5, 1, 2]


def test_waits_as_long_as_it_is_told(model):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)
    model.answers = [Answer(status=429, headers={"Retry-After": wait}) for wait in ("7", date)]
    bot = llm(model, timeout_seconds=900)
    bot.reply("hi")
    assert bot.clock.sleeps == [7, pytest.approx(600, abs=60)]


def test_the_time_out_covers_the_retries(model):
    model.default = Answer(status=429, headers={"Retry-After": "20"})
    bot = llm(model, timeout_seconds=30)
    with pytest.raises(BotError, match=r"429.*no time"):
        bot.reply("hi")
    assert bot.clock.sleeps == [20]


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (Answer("no such model", status=404), "no such model.*/v1"),
        (Answer(status=401), "refused access"),
        (Answer(status=307, headers={"Location": "/v2/chat/completions"}), "redirects"),
        (Answer("x" * 1_100_000), "larger than"),
        (Answer("<think>hm", finish_reason="length"), "Raise 'max_tokens'"),
    ],
)
def test_a_lasting_failure_is_tried_once_and_leaves_no_turn_behind(model, failure, message):
    model.answers = [failure]
    bot = llm(model, persona="")
    with pytest.raises(BotError, match=message):
        bot.reply("hi")
    bot.reply("hello?")
    assert [each.body["messages"][0]["content"] for each in model.requests] == ["hi", "hello?"]


def test_uses_the_name_for_the_token_limit_that_the_endpoint_wants(model):
    model.answers = [Answer("Use 'max_completion_tokens' instead.", status=400)]
    llm(model, max_tokens=50).reply("hi")
    assert model.requests[1].body["max_completion_tokens"] == 50
    assert "max_tokens" not in model.requests[1].body


@pytest.mark.parametrize("slow", [Answer(hold=threading.Event()), Answer(drip=True)])
def test_a_silent_or_dripping_endpoint_times_out(model, slow):
    model.answers = [slow]
    bot = llm(model, timeout_seconds=0.1)
    with pytest.raises(BotError, match="did not answer in time"):
        bot.reply("hi")
    assert bot.context.budget.spent > 0


def test_the_cap_is_shared_and_the_time_out_covers_the_queue(model):
    release = threading.Event()
    model.default = Answer("hey", hold=release)
    with ThreadPoolExecutor(4) as pool:
        replies = [pool.submit(llm(model, concurrency=2).reply, "hi") for _ in range(4)]
        model.wait_for_requests(2)
        with pytest.raises(BotError, match="in the queue"):
            llm(model, concurrency=2, timeout_seconds=0.1).reply("hi")
        assert len(model.requests) == 2
        release.set()
        assert [reply.result().text for reply in replies] == ["hey"] * 4


GREEN = """
import eventlet, sys
eventlet.monkey_patch()
import bots
def play(_):
    return bots.create("llm", endpoint=sys.argv[1], concurrency=3).reply("hi").text
print(*eventlet.GreenPool().imap(play, range(6)))
"""


def test_green_threads_wait_without_blocking_each_other(model):
    three_at_once = threading.Barrier(3, timeout=20)
    model.default = lambda _: str(three_at_once.wait())
    command = [sys.executable, "-c", GREEN, model.url]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert sorted(result.stdout.split()) == list("001122")
