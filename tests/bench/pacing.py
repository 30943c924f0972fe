"""Can timing alone tell a bot from people whom pacing was not fitted to?

uv run python -m tests.bench.pacing DELAYS.csv [fit] [queue] [rounds] [formats] [sockets]
"""

import csv
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from arena.simulation.typists import Recorded
from tests.bench.pacing_sockets import over_sockets
from tests.support.timing import auc, simulate

GAMES = 3000
SCALES = (1 / 3, 1, 2)


def split(path):
    """Every other sender is for fitting, and the rest are for testing."""
    senders = defaultdict(list)
    with Path(path).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            numbers = (float(row[key]) for key in ("delay_s", "chars", "prev_chars"))
            senders[int(row["sender"])].append(tuple(numbers))
    people = [senders[key] for key in sorted(senders)]
    return people[::2], [[Recorded(s, int(chars)) for s, chars, _ in x] for x in people[1::2]]


def fit(people):
    seconds, chars, heard = np.log(np.concatenate(people) + np.array([0, 0, 1])).T
    design = np.column_stack([np.ones(len(seconds)), chars, heard])
    powers = np.linalg.lstsq(design, seconds)[0]
    runs = np.split(seconds - design @ powers, np.cumsum([len(x) for x in people])[:-1])
    within = np.concatenate([run - run.mean() for run in runs])
    print(f"{len(seconds)} replies by {len(people)} people; powers {powers[1:].round(3)}")
    print(f"usual: {np.exp([seconds.mean(), chars.mean(), heard.mean()]).round(1) - [0, 0, 1]}")
    print(f"between {np.std([run.mean() for run in runs]):.2f}, within {within.std():.2f}")


def gather(folder, people, enough, **options):
    chats, seed = [], 0
    while not enough(chats):
        seed += 1
        chats += simulate(folder / "bench.db", people, seed, **options)
    return chats


def settled(chats):
    return [chat for chat in chats if chat.replies_heard >= 100]


def in_queues(folder, games=GAMES, **options):
    return gather(folder, 300, lambda x: len(settled(x)) >= games, matching="queue", **options)


def show(name, chats):
    print(f"{name:<58} AUC {auc(chats):.2f} over {len(chats):,} chats", flush=True)


def main(path, *parts):
    for_fitting, recorded = split(path)
    parts = parts or ("fit", "queue", "rounds", "formats", "sockets")
    if "fit" in parts:
        fit(for_fitting)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for scale in SCALES if "queue" in parts else ():
            for pacing, games in (("human", GAMES), ("jones-bergen", 600)):
                chats = in_queues(folder, games, recorded=recorded, scale=scale, pacing=pacing)
                show(f"queue, {pacing}, delays x {scale:.2f}, after 100 replies", settled(chats))
                if pacing == "human":
                    show("  before that", [chat for chat in chats if chat.replies_heard < 100])
        for scale in SCALES if "rounds" in parts else ():
            chats = gather(folder, 31, lambda x: len(x) >= GAMES, recorded=recorded, scale=scale)
            for number in (1, 2, 3):
                show(
                    f"rooms of 31, delays x {scale:.2f}, round {number}",
                    [x for x in chats if x.round == number],
                )
        for format in ("three-party", "mutual") if "formats" in parts else ():
            show(
                f"queue, {format}, after 100 replies",
                settled(in_queues(folder, 1000, recorded=recorded, format=format)),
            )
        if "sockets" in parts:
            over_sockets(folder, recorded)


if __name__ == "__main__":
    main(*sys.argv[1:])
