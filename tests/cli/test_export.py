"""From real rooms to the files, through the command."""

import json
import re
import shutil

import frictionless
import pytest
from click.testing import CliRunner
from sqlalchemy import delete, update

from analysis.schema import MODES, TABLES
from arena.cli import arena
from arena.cli.stored import stored_tables
from arena.store.tables import AnswerRow, MessageRow, PlayerRow, RoomRow, VerdictRow
from tests.support.datasets import all_text, contents, jsonl_rows
from tests.support.needs import ROOT
from tests.support.studies import ELIZA

AGE = {"id": "age", "text": "Age?", "type": "number"}
ONLINE = {
    "matching": "queue",
    "filters": False,
    "consent": {"text": "May we?", "version": "v2"},
    "check": {"questions": [AGE | {"id": "sum", "correct": 4}]},
    "survey": {"questions": [AGE, {"id": "more", "text": "More?"}]},
    "prolific": {"codes": {"completed": "C0DE99"}},
}


def enter(world, room, who, publish):
    person = world.join(room, f"recruit-{who}").answer("consent", consent="yes", publish=publish)
    return person.answer("check", sum=5).answer("check", sum=4).ready()


@pytest.fixture
def study(world):
    room = world.open_room(ELIZA, **ONLINE)
    people = [enter(world, room, *x) for x in [("open", "yes"), ("shy", "no"), ("last", "yes")]]
    for person, text in zip(people, ["my name is Jo", "I am a zebra"], strict=False):
        person.say(text).judge(reason=text, chips=["gut"])
        if person.phase != "survey":
            person.ready()
        person.answer("survey", age=31.0, more=text)
    world.join(room, "recruit-refused").answer("consent", consent="no")
    world.join(room, "recruit-idle")
    return room


def export(world, folder, *options):
    return CliRunner().invoke(arena, ["export", str(folder), "--db", str(world.path), *options])


def test_an_online_study(world, study, tmp_path, monkeypatch):
    monkeypatch.setattr("arena.cli.export.ROWS_PER_LINE", 4)
    result = export(world, tmp_path / "data")
    assert "Writing messages: 4 rows" in result.stderr
    assert "Gathering messages: 4 rows" in result.stderr
    assert "Filling the sheet messages: 4 rows" in result.stderr
    assert "Saving dataset.xlsx: " in result.stderr
    assert "answers.csv and .jsonl: 17 rows" in result.stdout
    assert frictionless.validate(tmp_path / "data" / "datapackage.json").valid
    played = TABLES.keys() - {"tags"}
    assert [list(world.table(x)[0].keys() ^ set(TABLES[x].names)) for x in played] == [[]] * 6

    columns = ("external_id", "stage", "exit", "consent_version", "may_publish")
    players = {tuple(map(row.get, columns)) for row in jsonl_rows(tmp_path / "data/players.jsonl")}
    assert players == {
        ("recruit-open", "surveyed", "completed", "v2", True),
        ("recruit-shy", "surveyed", "completed", "v2", False),
        ("recruit-last", "waited", None, "v2", True),
        ("recruit-refused", "joined", "no_consent", None, False),
        ("recruit-idle", "joined", None, None, None),
    }
    judge = world.table("verdicts")[0]["judge_id"]
    own_answers = [row for row in world.table("answers") if row["player_id"] == judge]
    answers = [(row["question"], row["answer"], row["attempt"]) for row in own_answers]
    assert answers[2:5] == [("sum", "5", 1), ("sum", "4", 2), ("age", "31", 1)]
    own = tmp_path / "data" / "studies" / study.code
    assert (own / "study_hash.txt").read_text().strip() == study.study_hash
    assert "C0DE99" in (own / "study.toml").read_text()
    assert len(list((own / "scripts").iterdir())) == 1


def test_a_release_over_an_export(world, study, tmp_path):
    folder = tmp_path / "data"
    export(world, folder)
    secrets = [
        "zebra",
        "recruit-",
        "C0DE99",
        study.code,
        *(x["name"] for x in world.table("players")),
    ]
    secrets += [row["game_id"] for row in world.table("games")]
    assert [each for each in secrets if each not in all_text(folder)] == []
    result = export(world, folder, "--release")
    assert [each for each in secrets if each in all_text(folder)] == []
    assert "    my name is Jo\n" in result.stdout
    assert "data-private-review.txt" in result.stdout
    assert "Texts left out of the release: messages: 2, reasons: 1, answers: 4." in result.stderr
    assert len(list(folder.glob("studies/*/scripts/*"))) == 1

    def rates(*source):
        report = json.loads(CliRunner().invoke(arena, ["report", "--json", *source]).stdout)
        return report["formats"]["two-party"]["witnesses"]

    assert rates(str(folder)) == rates("--db", str(world.path))

    (tmp_path / "drop.txt").write_text("name is jo\n")
    export(world, folder, "--release", "--withhold", str(tmp_path / "drop.txt"))
    assert "is Jo" not in all_text(folder)


def test_rows_and_keys_outlast_a_withdrawal(world, study, tmp_path):
    (first,) = [row for row in world.table("verdicts") if "Jo" in row["reason"]]
    game, judge = first["game_id"], first["judge_id"]
    with world.connection.begin():
        for statement in (
            update(PlayerRow).filter_by(id=judge).values(erased=True, external_id=None),
            update(AnswerRow).filter_by(player_id=judge).values(answers={}),
            update(MessageRow).filter_by(game_id=game).values(erased=True),
            delete(VerdictRow).filter_by(game_id=game),
        ):
            world.connection.execute(statement)
    export(world, tmp_path / "data")
    assert "is Jo" not in all_text(tmp_path / "data")
    assert frictionless.validate(tmp_path / "data" / "datapackage.json").valid
    (verdict,) = [row for row in world.table("verdicts") if row["game_id"] == game]
    (player,) = [row for row in world.table("players") if row["player_id"] == judge]
    assert (verdict["judged_human"], verdict["exclusion_reason"]) == (None, "withdrawn")
    assert (player["erased"], player["stage"], player["may_publish"]) == (True, "surveyed", False)
    erased = [row for row in world.table("messages") if row["erased"]]
    assert [(x["text"], x["shown_text"], x["trace"]) for x in erased] == [(None, None, None)] * 2
    assert {row["why_missing"] for row in (verdict, *erased)} == {"withdrawn"}


def test_the_tables_are_one_snapshot_while_games_go_on(world):
    room, (person,) = world.playing(1, ELIZA)
    person.say("hello")
    with stored_tables(str(world.path)) as tables:
        person.say("and again").judge()
        world.join(room)
        counts = {name: len(list(tables[name])) for name in ("verdicts", "messages", "players")}
        assert counts == {"verdicts": 0, "messages": 2, "players": 1}
        assert tables.sizes() == {"games": 1, "messages": 2, "players": 1}
    assert len(world.table("messages")) == 4


def test_a_disclosed_game_has_no_verdict(world):
    _, (person,) = world.playing(1, ELIZA, format="disclosed", chat_seconds=5)
    person.say("hello")
    world.wait(6)
    person.answer("before", understood=6)
    (answer,) = world.table("answers")
    assert (answer["game_id"], answer["answer"]) == (world.table("games")[0]["game_id"], "6")
    assert world.table("verdicts") == []


def rooms_in(folder):
    return sorted(row["mode"] for row in jsonl_rows(folder / "rooms.jsonl"))


@pytest.mark.parametrize(
    ("options", "modes"),
    [
        ("", "imported live pilot simulated"),
        ("--release", "live"),
        ("--release --include pilot", "live pilot"),
        ("--release --include simulated", "simulated"),
        ("--release --room {live} --room {simulated}", "live simulated"),
        ("--room {live} --room {pilot}", "live pilot"),
    ],
)
def test_which_rooms_are_exported(world, tmp_path, options, modes):
    codes = {mode: world.open_room(ELIZA).code for mode in MODES}
    with world.connection.begin():
        for mode, code in codes.items():
            world.connection.execute(update(RoomRow).filter_by(code=code).values(mode=mode))
    result = export(world, tmp_path / "data", *options.format(**codes).split())
    assert rooms_in(tmp_path / "data") == modes.split()
    assert ("--include pilot" in result.stderr) == (options == "--release")


@pytest.mark.parametrize("options", [[], ["--release"]])
def test_an_export_follows_a_withdrawal_but_not_a_lost_room(world, study, tmp_path, options):
    def forget(*what):
        command = ["forget", "--db", str(world.path), *what]
        assert CliRunner().invoke(arena, command).exit_code == 0

    folder, other = tmp_path / "data", world.open_room(ELIZA)
    export(world, folder, *options)
    forget("--player", "recruit-open")
    assert export(world, folder, *options).exit_code == 0
    assert "is Jo" not in all_text(folder)
    before = contents(folder)
    narrower = export(world, folder, *options, "--room", other.code)
    forget("--room", study.code)
    for result in (narrower, export(world, folder, *options)):
        assert (result.exit_code, "only copy" in result.stderr) == (1, True)
    assert contents(folder) == before


@pytest.mark.parametrize("filters", [True, False])
def test_contact_details_reach_no_file_of_a_release(world, tmp_path, filters):
    room = world.open_room(ELIZA, **ONLINE | {"filters": filters})
    person, _ = [enter(world, room, who, "yes") for who in ("one", "two")]
    typed = [
        "my mail is jo.quokka@wombat.org",
        "I am on 07700 900123",
        "you can find me at 12 Numbat Street",
        "ich wohne am Bilbyhof 5",
    ]
    for text in typed:
        person.say(text)
        world.wait(20)
    person.judge(reason=", ".join(typed))
    if person.phase != "survey":
        person.ready()
    person.answer("survey", age=31, more=", ".join(typed))
    secrets = ["quokka", "wombat", "07700", "900123", "numbat", "bilbyhof"]
    for name, options, leaked in [("data", [], secrets), ("public", ["--release"], [])]:
        export(world, tmp_path / name, *options)
        everything = all_text(tmp_path / name).lower()
        assert [each for each in secrets if re.search(rf"\b{each}", everything)] == leaked
    messages = jsonl_rows(tmp_path / "public/messages.jsonl")
    assert "my mail is ***" in [row["text"] for row in messages]
    assert sum(bool(row["trace"]) for row in messages) == len(typed)


def test_the_first_versions_exports_are_told_apart_and_replaced(tmp_path):
    shutil.unpack_archive(ROOT / "tests/promises/0001/stored.zip", tmp_path)
    database = ["--db", str(tmp_path / "backup.db")]

    def run(name, *options):
        return CliRunner().invoke(arena, ["export", str(tmp_path / name), *database, *options])

    assert CliRunner().invoke(arena, ["migrate", *database]).exit_code == 0
    one_room = ("--room", jsonl_rows(tmp_path / "export/rooms.jsonl")[0]["room"])
    assert "holds a release" in run("release").stderr
    backup = CliRunner().invoke(arena, ["backup", str(tmp_path / "release/copy.db"), *database])
    assert (backup.exit_code, "holds a release" in backup.stderr) == (1, True)
    for folder in (["export"], ["release", "--release"]):
        assert "would lose" in run(*folder, *one_room).stderr
        assert run(*folder).exit_code == 0


def test_withholding_needs_a_release(world, tmp_path):
    result = export(world, tmp_path / "data", "--withhold", str(world.path))
    assert (result.exit_code, "Add --release" in result.stderr) == (2, True)
