"""What users stored with a release opens whole. record.py makes each release's folder."""

import json
import shutil
from pathlib import Path

import pytest

import analysis
from tests.promises.record import OPTIONS, VARIABLES, rows, study_hash
from tests.support.server import ARENA, Server, run_arena

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.zip"))
COUNTS = ("n", "judged_human", "rate", "missing", "excluded", "kind")


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def facts(request, tmp_path):
    """Unpacks that release's files into `tmp_path`."""
    shutil.unpack_archive(request.param / "stored.zip", tmp_path)
    return json.loads((request.param / "facts.json").read_text("utf-8"))


def arena(folder, *arguments):
    result = run_arena(*arguments, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout


def cut_to(new, old):
    """`new` without the keys that were added since `old`."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: cut_to(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(cut_to, new, old))
    return new


def assert_exports_as_before(folder, database):
    arena(folder, "migrate", "--db", database)
    before = folder / "export"
    rooms = [option for row in rows(before, "rooms") for option in ("--room", row["room"])]
    arena(folder, "export", "again", "--db", database, *rooms)
    tables = {path.stem for path in before.glob("*.jsonl")}
    assert tables >= {"verdicts", "messages", "games", "players", "answers", "rooms"}
    for table in tables:
        old = rows(before, table)
        assert old
        assert cut_to(rows(folder / "again", table), old) == old
    for path in filter(Path.is_file, (before / "studies").rglob("*")):
        assert (folder / "again" / path.relative_to(before)).read_bytes() == path.read_bytes()


def counts(report):
    return {
        (name, witness): [numbers[key] for key in COUNTS]
        for name, results in report["formats"].items()
        for witness, numbers in results["witnesses"].items()
    }


def test_a_database_that_crashed_gives_every_row_and_file(facts, tmp_path):
    assert_exports_as_before(tmp_path, "crashed/arena.db")


def test_a_backup_is_restored_with_every_row_and_file(facts, tmp_path):
    arena(tmp_path, "restore", "backup.db", "--db", "restored.db")
    assert_exports_as_before(tmp_path, "restored.db")


def test_a_backup_and_both_kinds_of_export_give_the_same_rates(facts, tmp_path):
    before = json.loads((tmp_path / "report.json").read_text("utf-8"))
    assert before["formats"].keys() >= {"two-party", "three-party", "mutual", "disclosed"}
    from_backup = json.loads(arena(tmp_path, "report", "--json", "--db", "backup.db"))
    assert counts(from_backup) == counts(before)
    for name in ("export", "release"):
        tables = analysis.read_dataset(tmp_path / name)
        assert {x: len(tables[x]) for x in tables} == {
            x: len(rows(tmp_path / name, x)) for x in tables
        }
        report = analysis.summarize(**tables)
        assert counts(report) == counts(before)
        ratings = before["formats"]["disclosed"]["ratings"]
        assert cut_to(report["formats"]["disclosed"]["ratings"], ratings) == ratings


@pytest.mark.slow
def test_the_server_goes_on_with_its_chat_scripts_alerts_and_payments(facts, tmp_path):
    cut_off, workshop = facts["cut_off"], facts["workshop"]
    with Server(tmp_path, "--db", "crashed/arena.db", *OPTIONS, **VARIABLES) as server:
        judge = server.player(cut_off["room"], cut_off["token"]).connect()
        server.players.append(judge)
        assert (judge.phase, judge.texts) == ("chat", cut_off["texts"])
        judge.say("she is").until_my_turn().judge("machine")
        assert (len(judge.texts), judge.view["reveal"]["correct"]) == (4, True)

        script = server.host("GET", f"/{workshop['room']}/scripts/{workshop['id']}").json()
        assert script["script"] == workshop["script"]
        (alert,) = server.host("GET", f"/{workshop['room']}/alerts").json()["alerts"]
        assert alert["text"] == "i want to kill myself"
        bonuses = server.host("GET", f"/{facts['online']}/bonuses.txt").text.split()
        assert [line.partition(",")[2] for line in bonuses] == ["0.75"] * 4
        for row in rows(tmp_path / "export", "rooms"):
            assert server.host("GET", f"/{row['room']}").json()["problem"] is None

        for name in facts["studies"]:
            data = (tmp_path / "files" / name).read_bytes()
            text = data.decode("utf-16" if name == "own-script.toml" else "utf-8")
            assert server.host("POST", "", json={"study": text}).status_code == 201
        for path, answer in facts.get("answers", {}).items():
            assert cut_to(server.host("GET", path).json(), answer) == answer
    if code := facts.get("practice"):  # only the first release kept such chats
        arena(tmp_path, "export", "practice", "--db", "crashed/arena.db", "--room", code)
        assert rows(tmp_path / "practice", "messages")[0]["text"] == "just practising"


def test_a_study_with_its_own_script_keeps_its_registered_hash(facts, tmp_path):
    assert (
        study_hash(tmp_path / "files/own-script.toml", ARENA) == facts["studies"]["own-script.toml"]
    )
