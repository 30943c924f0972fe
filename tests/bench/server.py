"""The server's speed and memory over real sockets, on Linux with two cores.

    python -m tests.bench.server [saturated] [hall] [crowd] [soak] [stored]

Set ARENA_OTREE_PYTHON to a Python that has oTree, to measure its chat too.
"""

import asyncio
import gc
import os
import resource
import sys
import tempfile
import time
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from tests.bench.load import hall, rivals
from tests.bench.load.talkers import Traffic
from tests.support import large_study
from tests.support.studies import PEOPLE

TALKERS = 200


def new_folder(parent):
    return Path(tempfile.mkdtemp(dir=parent))


def delivery(latencies):
    slowest = quantiles(latencies, n=100)[-1]
    return f"median {1000 * median(latencies):.1f} ms, 99% within {1000 * slowest:.0f} ms"


async def burst(traffic, talkers):
    """Messages a second, when each is answered at once."""
    traffic.pause = 0
    for each in talkers:
        each.speak()
    await traffic.measure(0.5)
    rate = len(await traffic.measure(2)) / 2
    traffic.pause = None
    while await traffic.measure(0.5):
        pass
    return rate


async def top_speeds(places, turns=7):
    """Each server's speed in each turn. They take turns, since a shared core's speed drifts."""
    async with AsyncExitStack() as stack:
        loads = []
        for folder, server in places:
            traffic = Traffic()
            process, talkers = await stack.enter_async_context(server(folder, traffic, TALKERS))
            stack.callback(hall.dismiss, talkers)
            hall.pin(process)
            loads.append((traffic, talkers))
        speeds = [[await burst(*load) for load in loads] for _ in range(turns)]
    return zip(*speeds, strict=True)


def compared(ours, theirs):
    ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
    return f"{median(ratios):.2f} times ({ratios[0]:.1f} to {ratios[-1]:.1f})"


async def saturated(folder):
    others = {"the plain relay": rivals.relay}
    if python := os.environ.get("ARENA_OTREE_PYTHON"):
        others["oTree"] = partial(rivals.otree, python=python)
    servers = (hall.arena, *others.values())
    ours, *rest = await top_speeds([(new_folder(folder), server) for server in servers])
    print(f"saturated: {median(ours):.0f} messages/s")
    for name, theirs in zip(others, rest, strict=True):
        print(f"  {compared(ours, theirs)} {name}, at {median(theirs):.0f}")


async def steady_hall(folder, people):
    """Everyone sends every 5 seconds. Then the host asks for the report and the data."""
    traffic = Traffic()
    with hall.pinned_server(folder) as server:
        code = server.open_room(PEOPLE, **hall.ENDLESS)
        empty = hall.kilobytes(server.process)
        players = await hall.gather(server, code, traffic, people)
        await hall.start_round(server, code, players)
        traffic.pause = 2.5
        for number, each in enumerate(players):
            asyncio.get_running_loop().call_later(2.5 * number / people, each.speak)
        async with hall.watched(server, code):
            await traffic.measure(3)
            latencies = await traffic.measure(25)
            each = (hall.kilobytes(server.process) - empty) / people
            print(f"{people:,} players: {len(latencies) / 25:.0f} messages/s, {each:.0f} KB each")
            print(f"  {delivery(latencies)}")
            if people <= 2000:
                traffic.latencies, began = [], time.monotonic()
                for path in ("report", "data.zip"):
                    await hall.host(server, "GET", f"/{code}/{path}")
                print(
                    f"  during a report and an export, which took {time.monotonic() - began:.0f} s:"
                )
                print(f"  {delivery(traffic.latencies)}")
        hall.dismiss(players)


async def halls(folder):
    for people in (2000, 5000):
        await steady_hall(new_folder(folder), people)


async def crowd(folder):
    traffic = Traffic()
    with hall.pinned_server(folder) as server:
        code = server.open_room(pacing="human", reveal="host")
        async with hall.watched(server, code):
            began = time.monotonic()
            players = await hall.gather(server, code, traffic, 500)
            print(f"500 join, connect and get ready at once: {time.monotonic() - began:.2f} s")
            players += await hall.gather(server, code, traffic, 500)
            began = time.monotonic()
            await hall.start_round(server, code, players)
            print(f"a round for 1,000 reaches them all: {time.monotonic() - began:.2f} s")
        hall.dismiss(players)


async def soak(folder, games=20_000, at_once=500):
    """Each of them joins, asks a bot one thing, gives a verdict and goes."""
    traffic = Traffic()
    traffic.pause = 0

    async def play(player):
        await player.until("verdict")
        player.judge()
        await player.until("reveal")

    with hall.pinned_server(folder) as server:
        bots = {"eliza": {}, "echo": {}}
        code = server.open_room(bots, messages_per_game=2, players_per_room=games)
        for played in range(at_once, games + 1, at_once):
            players = await hall.gather(server, code, traffic, at_once)
            await asyncio.gather(hall.start_round(server, code, players), *map(play, players))
            hall.dismiss(players)
            if played % (games // 8) == 0:
                print(f"after {played:,} games: {hall.kilobytes(server.process) / 1024:.0f} MB")


def start_up_seconds(folder):
    began = time.monotonic()
    with hall.pinned_server(folder):
        return time.monotonic() - began


async def stored(folder, games=100_000):
    places = empty, full = new_folder(folder), new_folder(folder)
    large_study.build(full / "arena.db", games)
    start_up_seconds(empty)
    with_none, with_all = zip(*(map(start_up_seconds, places) for _ in range(5)), strict=True)
    print(f"{games:,} games stored: start-up is {compared(with_all, with_none)} as long")
    with hall.pinned_server(full) as server:
        began = time.monotonic()
        await hall.host(server, "GET", f"/{large_study.ROOM}")
        print(f"  their room opens in {time.monotonic() - began:.2f} s")
    with_none, with_all = await top_speeds([(place, hall.arena) for place in places])
    print(f"  saturated: {compared(with_all, with_none)} as fast")


PARTS = {"saturated": saturated, "hall": halls, "crowd": crowd, "soak": soak, "stored": stored}


def prepare():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 20_000), most))
    os.sched_setaffinity(0, {hall.LOAD_CORE})
    # The load's own pauses would count against the server.
    gc.set_threshold(200_000)


def run(benchmark, description, **defaults):
    """For the benchmarks that take options. Gives it a temporary folder, and their values."""
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = vars(parser.parse_args())
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(benchmark(Path(folder), **options))


def main(names):
    prepare()
    for name in names or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(asyncio.wait_for(PARTS[name](Path(folder)), 900))


if __name__ == "__main__":
    main(sys.argv[1:])
