"""ELIZA's speed, in CPU time. Run: python -m tests.bench.eliza

Needs the 1966 script: `arena script get doctor-1966`, or its file as the argument.
"""

import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from bots import BotError, Context
from bots.eliza import Eliza
from tests.support.eliza import RUNAWAYS

TARGET = 20_000
USUAL_TURNS = 200
REPLIES = 20_000
MESSAGES = [
    "Hello, how are you today?",
    "I am worried about my exams next week.",
    "My mother says that I never stop talking.",
    "Are you a computer or a real person?",
    "Well, I suppose everybody feels like that sometimes.",
    "It rained all weekend",
    "You remind me of my old chemistry teacher",
    "I dreamt that my bike had turned into a horse",
    "Why don't you ever give a straight answer?",
    "No.",
    "I'm tired, but I can't get to sleep before midnight.",
    "Perhaps I need a holiday",
]


def seconds_per_reply(script, turns, *, messages=MESSAGES, replies=REPLIES, served=False):
    """The best of five runs. `served` adds what a server does: disguise and trace."""
    conversation = list(islice(cycle(messages), turns))
    runs = []
    for _ in range(5):
        started = time.process_time()
        for _ in range(replies // turns):
            bot = Eliza(Context(in_game=served), script=script)
            for message in conversation:
                reply = bot.reply(message)
                if served:
                    list(reply.trace)
        runs.append(time.process_time() - started)
    return min(runs) / replies


def slowest_runaway():
    """Over scripts made to stall, each given a message of 300 characters."""
    with tempfile.TemporaryDirectory() as folder:
        for name, (source, _) in RUNAWAYS.items():
            path = Path(folder, f"{name}.txt")
            path.write_text(source, encoding="utf-8")
            message = "go" + " a" * 149
            yield seconds_per_reply(str(path), 1, messages=[message], replies=1, served=True), name


def main(script="doctor-1966"):
    # Taking turns keeps a busy spell on the machine from falling on one length alone.
    pairs = [[seconds_per_reply(script, n * USUAL_TURNS) for n in (1, 10)] for _ in range(3)]
    usual, tenfold = map(min, zip(*pairs, strict=True))
    longer = tenfold / usual
    served = seconds_per_reply(script, USUAL_TURNS, replies=2_000, served=True)
    seconds, name = max(slowest_runaway())
    print(f"{1 / usual:,.0f} replies a second (target {TARGET:,})")
    print(f"{longer:.2f} times the cost of a reply in a conversation ten times as long")
    print(f"{1 / served:,.0f} replies a second, disguised and with the trace written out")
    print(f"{seconds * 1000:.0f} ms for the slowest runaway script ({name})")
    return 0 if 1 / usual >= TARGET and longer < 1.25 else 1


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:2]))
    except BotError as error:
        sys.exit(str(error))
