"""Leaks to plant, each as strong as gives its plainest sign an AUC of about 0.75."""

import math
from collections import defaultdict
from collections.abc import Callable
from operator import mul
from statistics import fmean, pstdev
from typing import NamedTuple

from tests.support.audit_studies import CHAT_MS, USUAL, Manner, changed


class Chat(NamedTuple):
    machine: bool
    wait_ms: int
    replies: list
    """(text, log of the delay)"""
    unanswered_ms: int


class Leak(NamedTuple):
    channel: str
    sign: Callable[[Chat], float | None]
    """What somebody who knew of the leak would look at. Higher for a machine."""
    machine: Manner = USUAL
    human: Manner = USUAL
    formats: tuple = ("two-party", "three-party", "mutual")


def _residuals(chat):
    return [delay - USUAL.per_length * math.log(len(text)) for text, delay in chat.replies]


def _slowness(chat):
    return fmean(_residuals(chat)) if chat.replies else None


def _speed(chat):
    return -_slowness(chat) if chat.replies else None


def _regularity(chat):
    return -pstdev(_residuals(chat)) if len(chat.replies) > 1 else None


def _slope(chat):
    lengths = [math.log(len(text)) for text, _ in chat.replies]
    if len(set(lengths)) < 2:
        return None
    offsets = [length - fmean(lengths) for length in lengths]
    return sum(map(mul, offsets, _residuals(chat))) / math.hypot(*offsets)


def _share(test):
    return lambda chat: fmean(test(text) for text, _ in chat.replies) if chat.replies else None


def _count(chat):
    return len(chat.replies)


ONE_WITNESS = ("two-party", "mutual")
LEAKS = {
    "longer wait": Leak("wait", lambda c: c.wait_ms, changed(wait=0.76), formats=ONE_WITNESS),
    "shorter wait": Leak("wait", lambda c: -c.wait_ms, changed(wait=-0.76), formats=ONE_WITNESS),
    "start on a timer": Leak(
        "wait", lambda c: c.wait_ms == 20_000, changed(timer=0.5), formats=ONE_WITNESS
    ),
    "slower": Leak("delays", _slowness, changed(slowness=0.62)),
    "faster": Leak("delays", _speed, changed(slowness=-0.58)),
    "more regular": Leak("delays", _regularity, changed(within=0.62)),
    "more tied to length": Leak("delays", _slope, changed(per_length=1.08)),
    "quicker turns": Leak("replies", _count, changed(slowness=-1.4)),
    "quicker judges": Leak("replies", _count, changed(judge_slowness=-1.6)),
    "chats that dry up": Leak("replies", _count, human=changed(gives_up=0.72)),
    "people who never speak": Leak("silence", lambda c: bool(c.replies), human=changed(mute=0.56)),
    "people who leave": Leak("silence", lambda c: -c.unanswered_ms, human=changed(leaves=0.6)),
    "the last word": Leak("silence", lambda c: not c.unanswered_ms, changed(answers_last=0.95)),
    "capitals": Leak("typography", _share(lambda t: t[0].isupper()), changed(capitals=0.9)),
    "full stops": Leak("typography", _share(lambda t: t[-1] == "."), changed(stops=0.82)),
    "long dashes": Leak("typography", _share(lambda t: "—" in t), changed(dashes=0.54)),
    "curly quotes": Leak("typography", _share(lambda t: "’" not in t), human=changed(curly=0.7)),
}

# Nothing but the words differs, though judges respond to them.
CLEAN = {
    "plain": {},
    "12 people throughout": {"people": 12},
    "40 people throughout": {"people": 40},
    "bot judged after a few replies": {"machine": changed(early=0.9), "human": changed(early=0.1)},
    "bot judged after a short time": {"machine": changed(early=0.9, early_by="time")},
    "both judged early": {"machine": changed(early=0.5), "human": changed(early=0.35)},
    "bot asks questions": {"machine": changed(questions=0.9)},
}


def chats(verdicts, messages):
    """Read apart from the audit, for studies whose chats run their full time."""
    lines = defaultdict(list)
    for message in messages:
        lines[message["game_id"], message["conversation"]].append(message)
    for row in verdicts:
        for label in "AB" if row["format"] == "three-party" else "A":
            replies, before, waiting = [], 0, False
            for line in lines[row["game_id"], label]:
                waiting = line["sender_id"] == row["judge_id"]
                if not waiting:
                    replies.append((line["shown_text"], math.log(line["at_ms"] - before)))
                before = line["at_ms"]
            machine = row["witness_kind"] == "machine" and label == row["conversation"]
            yield Chat(machine, row["wait_ms"], replies, (CHAT_MS - before) * waiting)
