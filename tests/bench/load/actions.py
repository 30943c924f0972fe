"""Large things that hosts and players do. `during` times another room's chat meanwhile."""

import asyncio
import json
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from hashlib import sha256

from arena.study.reader import read_study
from tests.bench.load import hall
from tests.bench.load.talkers import Player, Traffic
from tests.bench.load.wire import request
from tests.support import large_study
from tests.support.chatter import query
from tests.support.large_study import ROOM
from tests.support.model_stand_in import ModelStandIn
from tests.support.screen import by_role
from tests.support.server import ARENA, clean_environment, run_arena
from tests.support.studies import ELIZA, PEOPLE
from tests.support.workshop import call, starter

MEMORY = '[witnesses.human]\n[witnesses.eliza]\n[witnesses.echo]\nmemory = "room"\n'
APPROVE = """INSERT INTO line SELECT game_id, n, row_number() OVER () - 1
    FROM message JOIN seat USING (game_id, seat) JOIN game ON game.id = game_id
    WHERE player_id IS NOT NULL AND started_ms < ?"""


def build(path, games):
    """With room memory from one game in 25. Returns some players' ids, which are their tokens."""
    large_study.build(path, games)
    settings = read_study(large_study.STUDY + MEMORY).model_dump(mode="json")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE room SET settings = ?", [json.dumps(settings)])
        db.execute(APPROVE, [1000 * games // 25])
        ids = [x for (x,) in db.execute("SELECT id FROM player LIMIT ?", [games // 100 + 11])]
        hashes = [(sha256(each.encode()).hexdigest(), each) for each in ids]
        db.executemany("UPDATE player SET token_hash = ? WHERE id = ?", hashes)
    return ids


def build_study(path, games):
    large_study.build(path, games // 5)
    assert run_arena("export", "data", cwd=path.parent).returncode == 0
    return games // 5


async def ask(server, during, code, *requests):
    """Each request is a method and a path, and perhaps a body."""
    for method, path, *body in requests:
        with during(f"the host's {method} {re.sub('/g_[^/]*', '', path) or 'room'}"):
            await request(server.port, method, f"/api/rooms/{code}{path}", server.key, *body)


async def connect_all(server, code, tokens, phase):
    players = [Player(Traffic()) for _ in tokens]
    pairs = zip(players, tokens, strict=True)
    await asyncio.gather(*(each.connect(server.port, code, token) for each, token in pairs))
    await asyncio.gather(*(each.until(phase) for each in players))
    return players


async def stored_study(server, during, ids):
    (forgotten, *withdrawing), returning = ids[:11], ids[11:]
    with during("the large room opens, with its room memory"):
        await hall.host(server, "GET", f"/{ROOM}")
    with during(f"{len(returning)} stored players return"):
        players = await connect_all(server, ROOM, returning, "idle")
    with during("they all lose their connections"):
        hall.dismiss(players)
        await asyncio.sleep(0)  # in which they close
    paths = (
        "/study",
        "/payments.csv",
        "/bonuses",
        "/lines?limit=20",
        "/review",
        "/chats?text=nowhere",
    )
    await ask(server, during, ROOM, *(("GET", path) for path in paths))
    with during(f"{len(withdrawing)} people withdraw"):
        for token in withdrawing:
            person = server.player(ROOM, token).connect()
            assert [person.call(x) for x in ("leave", "withdraw")] == [{"ok": True}] * 2
            person.disconnect()
    command = [*ARENA, "export", "data"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=server.folder, env=clean_environment(), **quiet) as export:
        time.sleep(3)
        with during("`arena forget` runs during an export"):
            result = run_arena("forget", "--player", forgotten, cwd=server.folder)
            assert result.returncode == 0, result.stderr
            export.kill()
    with during("the large room is deleted"):
        await hall.host(server, "DELETE", f"/{ROOM}")


async def study(server, during, games):
    game = (await hall.host(server, "GET", f"/{ROOM}/chats"))["next"]
    with during("the host lists the rooms"):
        await hall.host(server, "GET", "")
    paths = ("", "/report", "/report.html", "/data.zip", "/bonuses", "/alerts.csv", "/projector")
    await ask(server, during, ROOM, *(("GET", path) for path in paths))
    (recruited,) = query(server.folder / "arena.db", "SELECT max(external_id) FROM player")
    chat = await hall.host(server, "GET", f"/{ROOM}/chats/{game}")
    words = chat["conversations"][0]["messages"][0]["text"]
    await ask(
        server,
        during,
        ROOM,
        ("POST", f"/chats/{game}/redact", {"words": words, "label": "NAME"}),
        ("POST", f"/chats/{game}/tag", {"kind": "strategy", "tag": "small talk", "coder": "A"}),
        ("POST", "/find", {"external_id": recruited}),
        ("POST", "/interruptions", {"count": True}),
    )
    with during(f"{games // 50} readers are dealt its chats"):
        code = server.open_room(format="transcript", transcripts={"rooms": [ROOM]})
        await hall.host(server, "GET", f"/{code}")
        readers = [Player(Traffic()) for _ in range(games // 50)]
        await asyncio.gather(*(each.join(server.port, code, "verdict") for each in readers))
    hall.dismiss(readers)
    with ModelStandIn(default='{"choice": "human", "confidence": 60, "reason": "No."}') as model:
        judge = f"judge --endpoint {model.url} --model m --out judged.csv --limit {games // 20}"
        simulate = f"simulate classroom --players {games // 30}"
        for command in (judge, simulate, "import data", "backup copy.db"):
            with during(f"`arena {command.split()[0]}`"):
                server.arena(*command.split())
    await ask(server, during, ROOM, ("DELETE", "/words"))


async def unpairable(server, during, people):
    code = server.open_room(ELIZA, format="three-party", matching="queue", games_per_player=2)
    pairs = [[server.join(code).ready() for _ in range(2)] for _ in range(people)]
    judges = [by_role([each.until_phase("chat") for each in pair])[0] for pair in pairs]
    server.host("POST", f"/{code}/end").raise_for_status()
    for judge in judges:
        judge.until_phase("verdict").judge("A").ready().until_phase("waiting")
    with during(f"someone arrives behind {people} who cannot be paired"):
        server.join(code).ready().until_phase("chat")


async def scripts(server, during, people):
    code = server.open_room(ELIZA, workshop=True)
    players = [server.join(code) for _ in range(people)]
    for number, player in enumerate(players):
        script = f"# {number}\n{starter('en')}"
        call(server, player, "/workshop/submit", script=script).raise_for_status()
    with during(f"{people} scripts are entered, and play"):
        for script in server.host("GET", f"/{code}/scripts").json()["scripts"]:
            server.host("POST", f"/{code}/scripts/{script['id']}/enter").raise_for_status()
        for player in players:
            player.ready()
        server.start_round(code)
        for player in players:
            player.until_phase("chat").say("hello")


def open_preset(server, preset):
    return server.host("POST", "", json={"preset": preset}).json()["code"]


async def homework(server, during, people):
    code = open_preset(server, "homework")
    with during(f"{people} pupils do their homework"):
        pupils = [server.join(code).ready().until_phase("chat") for _ in range(people)]
        for pupil in pupils:
            pupil.say("I am tired")
        await hall.host(server, "POST", f"/{code}/end")
        for pupil in pupils:
            for form in ("before", "after"):
                rating = {"id": form, "form": form, "answers": {"understood": 4}}
                assert pupil.call("answer", rating) == {"ok": True}
            pupil.ready().until_phase("done")
    with during("the host checks their receipts"):
        text = "\n".join(pupil.view["completion"]["code"] for pupil in pupils)
        checked = server.host("POST", f"/{code}/receipts", json={"text": text}).json()
        assert sum(each["valid"] for each in checked["receipts"]) == people
    await ask(server, during, code, ("GET", ""), ("GET", "/picks"), ("GET", "/report"))


async def stage(server, during, people):
    code = open_preset(server, "stage")
    volunteers = await hall.gather(server, code, Traffic(), people)
    await ask(server, during, code, ("POST", "/rounds"), ("GET", "/projector"))
    game = (await hall.host(server, "GET", f"/{code}"))["on_stage"]["game"]
    await ask(
        server,
        during,
        code,
        ("POST", "/stage/say", {"game": game, "id": "q", "text": "Who are you?"}),
        ("POST", "/end"),
        ("POST", "/stage/hands", {"human": people, "machine": people}),
        ("POST", "/reveal"),
        ("POST", "/stage/openly"),
    )
    hall.dismiss(volunteers)


async def lesson(server, during, people):
    code = server.open_room(reveal="host", pacing="human", chat_seconds=3600, verdict_seconds=3600)
    with during(f"{people:,} join, a tenth at a time"):
        players = await hall.gather(server, code, Traffic(), people, at_once=people // 10)
    with during(f"a round begins for {people:,}"):
        await hall.start_round(server, code, players)
    for each in players:
        each.traffic.pause = 5
    with during("they chat"):
        await in_a_few_seconds(each.speak for each in players)
        await asyncio.sleep(20)
    for each in players:
        each.traffic.pause = None
    controls = (("POST", x) for x in ("/pause", "/resume", "/extend", "/end"))
    await ask(server, during, code, ("GET", ""), ("GET", "/projector"), *controls)
    with during("they give their verdicts"):
        await in_a_few_seconds(x.judge for x in players if x.view["role"] == "interrogator")
    pages = (("GET", x) for x in ("/projector", "/picks", "/handout"))
    await ask(server, during, code, ("POST", "/reveal"), *pages)
    with during("they vote on a chat"):
        body = {"transcript": "lot"}
        await request(server.port, "POST", f"/api/rooms/{code}/rounds", server.key, body)
    rest = (("POST", x) for x in ("/end", "/reveal", "/rehearsal", "/finish"))
    await ask(server, during, code, ("GET", "/projector"), *rest, ("DELETE", "/words"))
    hall.dismiss(players)


async def in_a_few_seconds(actions):
    """As people do, and not all in one instant."""
    actions = list(actions)
    for number, action in enumerate(actions):
        asyncio.get_running_loop().call_later(5 * number / len(actions), action)
    await asyncio.sleep(5.5)


async def reconnections(server, during, people):
    code = server.open_room(PEOPLE, **hall.ENDLESS)
    players = await hall.gather(server, code, Traffic(), people)
    await hall.start_round(server, code, players)
    with during(f"{people:,} players reconnect"):
        hall.dismiss(players)
        players = await connect_all(server, code, [each.token for each in players], "chat")
    hall.dismiss(players)


def ten_classes(_path, games):
    return max(2, games * 300 // 50_000)


PARTS = {
    "stored": (build, stored_study),
    "study": (build_study, study),
    "queue": (lambda _, games: games // 200, unpairable),
    "workshop": (ten_classes, scripts),
    "homework": (ten_classes, homework),
    "stage": (ten_classes, stage),
    "hall": (lambda _, games: games // 50 * 2, lesson),
    "crowd": (lambda _, games: games // 50 * 2, reconnections),
}
"""What each prepares, and what it does with that."""
