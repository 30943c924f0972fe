"""A real server on one core, and a room full of talkers from the other."""

import asyncio
import os
import re
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from tests.bench.load.talkers import Player
from tests.bench.load.wire import request
from tests.support.server import ARENA, Server
from tests.support.studies import PEOPLE

ENDLESS = {"chat_seconds": 3600, "messages_per_game": 10_000}
LOAD_CORE, SERVER_CORE = sorted(os.sched_getaffinity(0))[:2]


def pin(process):
    """Every thread of it. Those that it starts later inherit the core."""
    for thread in Path(f"/proc/{process.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), {SERVER_CORE})


def kilobytes(process):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def pinned_server(folder, program=ARENA, options=()):
    with Server(folder, *options, program=program) as server:
        pin(server.process)
        yield server


async def host(server, method, path):
    return await request(server.port, method, f"/api/rooms{path}", server.key)


async def gather(server, code, traffic, people, at_once=500):
    players = []
    for start in range(0, people, at_once):
        group = [Player(traffic) for _ in range(min(at_once, people - start))]
        players += await asyncio.gather(*(each.join(server.port, code) for each in group))
    return players


async def start_round(server, code, players):
    await asyncio.gather(
        host(server, "POST", f"/{code}/rounds"), *(x.until("chat") for x in players)
    )


def dismiss(talkers):
    for each in talkers:
        each.transport.abort()


@asynccontextmanager
async def watched(server, code):
    """With the console and the projector open, each asking once a second."""

    async def poll(path):
        while True:
            await host(server, "GET", f"/{code}{path}")
            await asyncio.sleep(1)

    tasks = [asyncio.create_task(poll(path)) for path in ("", "/alerts", "/projector")]
    yield
    for task in tasks:
        assert task.cancel(), task.exception()


@asynccontextmanager
async def arena(folder, traffic, people, program=ARENA):
    with pinned_server(folder, program) as server:
        code = server.open_room(PEOPLE, **ENDLESS)
        players = await gather(server, code, traffic, people)
        await start_round(server, code, players)
        yield server.process, players
