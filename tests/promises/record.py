"""Records what a release stores, through its public interfaces alone.

python -m tests.promises.record PATH_OF_THAT_RELEASES_ARENA tests/promises/VERSION
"""

import json
import re
import shutil
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.labs import lab_tables, write_folder
from tests.support.server import Server, run_arena
from tests.support.studies import ECHO, ELIZA, PEOPLE, study_text
from tests.support.workshop import call, saying

EVERY_KEY = Path(__file__).with_name("every-key.toml").read_text("utf-8")
PRESETS = ("classroom", "quick", "eliza-effect", "jones-bergen-2024", "jones-bergen-2025")
PRESETS += ("stage", "homework")
OPTIONS = ("--allow-script", "files", "--allow-endpoint", "http://127.0.0.1:9/v1=MODEL_KEY")
VARIABLES = {"MODEL_KEY": "not-a-key"}
SCRIPTS = {
    "keyed.txt": saying("schön, go on").replace("\n", "\r\n").encode("cp1252"),
    "cascade.txt": "s/.*/I see, café./\n".encode("utf-16"),
}
WORDS = ("it’s “fine” 🙂", "=2+2", "NA", 'a,b;"c"', "write to jo@example.org")


def chat(players):
    """Every conversation gets a message from each side."""
    words = cycle(WORDS)
    while any(len(messages) < 2 for player in players for messages in player.chats.values()):
        for player in players:
            # Connecting again is how a client gets the latest view without waiting for a change.
            for each in player.connect().view["conversations"]:
                if each["my_turn"] and len(each["messages"]) < 2:
                    player.say(next(words), each["label"])


def play_round(server, code, players, choice="human"):
    for player in players:
        player.ready()
    server.start_round(code)
    chat([player.until_phase("chat") for player in players])
    server.host("POST", f"/{code}/end")
    for player in players:
        if player.connect().view["form"]:
            answer(player, "before", understood=6)
            answer(player.until(lambda p=player: p.view["reveal"]), "after", understood=2)
        elif player.role == "interrogator":
            verdict = player.command(choice=choice, confidence=80, reason="so “odd”", chips=["gut"])
            assert player.call("verdict", verdict) == {"ok": True}
    for player in players:
        player.until_phase("reveal")


def answer(player, form, **answers):
    given = {"id": form, "form": form, "answers": answers}
    assert player.call("answer", given) == {"ok": True}


def play_every_format(server):
    for heads, choice, witnesses, settings in (
        (3, "human", PEOPLE | {"own": {"bot": "eliza", "script": "keyed.txt"}}, {}),
        (2, "A", ELIZA, {"format": "three-party"}),
        (2, "machine", PEOPLE, {"format": "mutual"}),
        (1, "human", ECHO, {"format": "mutual"}),
        (1, None, {"rules": {"bot": "cascade", "script": "cascade.txt"}}, {"format": "disclosed"}),
        (1, "machine", ECHO, {"pilot": True}),
    ):
        code = server.open_room(witnesses, **settings)
        play_round(server, code, [server.join(code) for _ in range(heads)], choice)


def play_a_workshop(server):
    code = server.open_room(ECHO, workshop=True, across_halves=True)
    author, guest = server.join(code), server.join(code)
    call(server, author, "/workshop/submit", script=saying("my own answer")).raise_for_status()
    (script,) = server.host("GET", f"/{code}/scripts").json()["scripts"]
    server.host("POST", f"/{code}/scripts/{script['id']}/enter").raise_for_status()
    play_round(server, code, [guest, server.join(code)])
    tried = call(server, author, "/workshop/try", script=saying("x"), text="i want to kill myself")
    assert tried.json()["error"] == "withheld"
    return {"room": code, "id": script["id"], "script": saying("my own answer")}


def play_an_online_study(server):
    """Two pairs. One person refuses publication, and one withdraws."""
    code = server.host("POST", "", json={"study": EVERY_KEY}).json()["code"]
    for publishing in (("yes", "no"), ("yes", "yes")):
        pair = []
        for publish in publishing:
            body = {"external_id": f"id-{len(server.players)}", "study_id": "s", "session_id": "t"}
            joined = server.http.post(f"{server.url}/api/rooms/{code}/players", json=body).json()
            player = server.player(code, joined["token"], joined["player"]).connect()
            server.players.append(player)
            answer(player, "consent", consent="yes", publish=publish)
            answer(player, "check", task="Judge")
            pair.append(player.ready())
        chat([player.until_phase("chat") for player in pair])
        next(each for each in pair if each.role == "interrogator").judge("human")
        for player in pair:
            answer(player.until_phase("survey"), "survey", age=31, effort=4, remarks="gut, danke")
            if player.connect().phase != "done":
                player.ready()
            assert player.until_phase("done").view["completion"]["code"] == "CODE1"
    assert pair[0].call("withdraw", {}) == {"ok": True}
    return code


def post(server, code, path, **body):
    response = server.host("POST", f"/{code}/{path}", json=body)
    assert response.ok, response.text
    return response.json()


def review_a_lesson(server):
    """Returns the chat that was redacted, tagged and voted on, as the console shows it."""
    code = server.open_room(ECHO)
    players = [server.join(code) for _ in range(3)]
    play_round(server, code, players)
    game = players[0].view["game"]
    post(server, code, f"chats/{game}/redact", words="fine", label="NAME")
    post(server, code, f"chats/{game}/tag", kind="strategy", tag="small talk", coder="A")
    post(server, code, f"chats/{game}/check")
    post(server, code, "rounds", transcript=game)
    for player in players:
        player.until_phase("verdict").judge("machine")
    post(server, code, "name", name="Year 9")
    post(server, code, "finish")
    return {f"/{code}/chats/{game}": server.host("GET", f"/{code}/chats/{game}").json()}


def erase_a_lessons_words(server):
    code = server.open_room(ECHO)
    play_round(server, code, [server.join(code)])
    server.host("DELETE", f"/{code}/words").raise_for_status()


def question_a_witness_on_stage(server):
    code = server.host("POST", "", json={"study": "stage = true"}).json()["code"]
    post(server, code, "stage/openly")
    game = server.host("GET", f"/{code}").json()["on_stage"]["game"]
    post(server, code, "stage/say", game=game, id="q", text="who are you")
    post(server, code, "end")
    post(server, code, "stage/hands", human=3, machine=20)


def read_another_labs_chats(server):
    source = server.arena("import", write_folder(server.folder / "lab", lab_tables(2))).strip()
    conditions = {"warned": {"instructions": "Look out."}, "plain": {}}
    code = server.open_room(
        format="transcript", transcripts={"rooms": [source]}, conditions=conditions
    )
    server.join(code).ready().until_phase("verdict").judge("A", reason="the jam")


def begin_a_chat(server):
    code, (judge,) = server.playing(1, ELIZA, chat_seconds=3600)
    judge.say("my sister is cross with me").until_my_turn()
    return {"room": code, "token": judge.token, "texts": judge.texts}


def write_studies(server, files):
    """Returns each one's hash."""
    (files / "every-key.toml").write_text(EVERY_KEY, "utf-8")
    for name in PRESETS:
        (files / f"{name}.toml").write_text(server.arena("study", "new", name), "utf-8")
    simulated = server.arena("simulate", "classroom", "--players", 6, "--rounds", 1, "--seed", 1)
    pace = server.arena("study", "pace", "--room", simulated.strip())
    (files / "frozen-pace.toml").write_text(
        server.arena("study", "new", "classroom") + pace, "utf-8"
    )
    own = {"own": {"bot": "eliza", "script": "keyed.txt"}}
    (files / "own-script.toml").write_text(study_text(own), "utf-16")
    return {path.name: study_hash(path, server.program) for path in sorted(files.glob("*.toml"))}


def study_hash(path, program):
    checked = run_arena("study", "check", path.name, cwd=path.parent, program=program, **VARIABLES)
    assert checked.returncode == 0, checked.stderr
    return re.search(r"\b[0-9a-f]{64}\b", checked.stdout)[0]


def options_of(program, folder, command=""):
    """Each command, with the long options that its help shows."""
    text = run_arena(*command.split(), "--help", cwd=folder, program=program).stdout
    options, _, commands = text.partition("\nOptions:")[2].partition("\nCommands:")
    found = {command: sorted(set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", options)))}
    for name in re.findall(r"(?m)^  (\w+)", commands):
        found |= options_of(program, folder, f"{command} {name}".strip())
    return found


def rows(export, table):
    return list(map(json.loads, (export / f"{table}.jsonl").read_bytes().splitlines()))


def write_scripts(folder):
    (folder / "files").mkdir()
    for name, content in SCRIPTS.items():
        (folder / "files" / name).write_bytes(content)


def record(program, target):
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_scripts(folder)
        with Server(folder, *OPTIONS, program=program, **VARIABLES) as server:
            play_every_format(server)
            erase_a_lessons_words(server)
            question_a_witness_on_stage(server)
            read_another_labs_chats(server)
            facts = {
                "answers": review_a_lesson(server),
                "workshop": play_a_workshop(server),
                "online": play_an_online_study(server),
                "studies": write_studies(server, folder / "files"),
                "commands": options_of(program, folder),
            }
            server.open_room(prolific={"codes": {"completed": "CODE1"}})
            facts["cut_off"] = begin_a_chat(server)
            server.arena("backup", "backup.db")
            server.kill()
            # Any command would merge the log into the file, and a crash leaves them apart.
            shutil.copytree(folder, folder / "crashed", ignore=only_the_database)
            server.arena("export", "export")
            server.arena("export", "release", "--release")
            (folder / "report.json").write_text(server.arena("report", "--json"), "utf-8")
        for path in (*folder.glob("arena.db*"), *folder.glob("*.txt"), folder / "server.log"):
            path.unlink()
        shutil.make_archive(target / "stored", "zip", folder)
    (target / "facts.json").write_text(json.dumps(facts, indent=2) + "\n", "utf-8")


def only_the_database(_folder, names):
    return set(names) - {"arena.db", "arena.db-wal"}


if __name__ == "__main__":
    record((Path(sys.argv[1]).absolute(),), Path(sys.argv[2]))
