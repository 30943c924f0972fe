import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from sqlmodel import Session

from analysis import read_verdicts, write_dataset
from arena.cli import arena
from arena.cli.stored import stored_tables
from arena.store.database import open_for_writing
from arena.store.tables import GameRow, MessageRow, PlayerRow, RoomRow, SeatRow, VerdictRow
from tests.support.needs import ROOT

NOON = "2025-03-04T12:00:00Z"


def game(room, number, judge, choice, *, witness_spoke=True):
    game_id = f"g_{room}{number}"
    times = {"started_ms": 0, "chat_ended_ms": 9000, "closed_ms": 9900}
    yield GameRow(id=game_id, room=room, started_at=NOON, ending="time", **times)
    yield SeatRow(game_id=game_id, seat=0, name="human", player_id=f"p_{room}{judge}")
    yield SeatRow(game_id=game_id, seat=1, name="echo")
    keys = {"game_id": game_id, "command_id": "c", "at_ms": 1000}
    for seat in range(1 + witness_spoke):
        texts = {"text": "hi", "shown_text": "hi", "typing_at_ms": 0}
        yield MessageRow(n=seat, conversation=0, seat=seat, **texts, **keys)
    if choice:
        yield VerdictRow(seat=0, choice=choice, confidence=70, reason='odd,\n"very"', **keys)


def rows():
    for code, mode in [("BCDF", "live"), ("GHJK", "practice"), ("MNPQ", "live")]:
        yield RoomRow(code=code, mode=mode, study_text="", settings={}, created_at=NOON)
        for judge in "ab":
            yield PlayerRow(
                id=f"p_{code}{judge}", room=code, name=judge, token_hash=judge, joined_at=NOON
            )
    said = [("a", "human"), ("a", "machine"), ("b", "machine"), ("b", None)]
    for number, (judge, choice) in enumerate(said):
        yield from game("BCDF", number, judge, choice)
    yield from game("BCDF", 9, "b", "human", witness_spoke=False)
    yield from game("GHJK", 0, "a", "human")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "arena.db"
    with open_for_writing(path) as connection, Session(connection) as session:
        for row in rows():
            session.add(row)
            session.flush()
        session.commit()
    return str(path)


def report(*arguments):
    return CliRunner().invoke(arena, ["report", "--json", *arguments])


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ([], [1, 3, 1, 1]),
        (["--include", "practice"], [2, 4, 1, 1]),
        (["--room", "ghjk"], [1, 1, 0, 0]),
    ],
)
def test_the_database_and_its_export_agree(db, tmp_path, options, counts):
    stored = report("--db", db, *options)
    echo = json.loads(stored.stdout)["formats"]["two-party"]["witnesses"]["echo"]
    assert [echo[key] for key in ("judged_human", "n", "missing", "excluded")] == counts
    assert "channels" in json.loads(stored.stdout)["audit"]["formats"]["two-party"]
    assert ("1 practice row" in stored.stderr) == (not options)

    with stored_tables(db) as tables:
        write_dataset(tmp_path, tables)
    exported = report(str(tmp_path), *options)
    assert (exported.stdout, exported.stderr) == (stored.stdout, stored.stderr)


REPORT_THEN_NAME_THE_MODULES = """
import sys
from arena.cli import arena
arena(["report", *sys.argv[1:]], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
from numpy.polynomial import Polynomial
assert Polynomial([1, 2])(3) == 7, "what was put off still loads"
"""
NEVER_NEEDED = {
    *("scipy.stats", "statsmodels", "sklearn", "matplotlib", "alembic", "flask", "openpyxl"),
    *("numpy.f2py.crackfortran", "unittest", "bots", "arena.text.filters"),
}


@pytest.mark.parametrize("source", ["database", "export"])
def test_a_plain_report_loads_no_slow_library(db, tmp_path, source):
    arguments, unneeded = ["--db", db], NEVER_NEEDED
    if source == "export":
        with stored_tables(db) as tables:
            write_dataset(tmp_path, tables)
        arguments, unneeded = [tmp_path, "--json"], {*unneeded, "sqlalchemy", "pydantic", "rich"}
    command = [sys.executable, "-c", REPORT_THEN_NAME_THE_MODULES, *arguments]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    loaded = set(run.stderr.split())
    assert "analysis.audit.classifier" in loaded
    assert not unneeded & loaded


def test_only_an_unchanged_export_is_read_without_guessing_its_encoding(tmp_path, monkeypatch):
    write_dataset(tmp_path, {"verdicts": [{"witness": "Café José", "judged_human": True}]})
    file = tmp_path / "verdicts.csv"
    with monkeypatch.context() as patch:
        patch.delattr("chardet.detect_all")
        assert read_verdicts(file)["witness"].tolist() == ["Café José"]
    file.write_bytes(file.read_bytes().decode().encode("utf-16"))
    assert read_verdicts(file)["witness"].tolist() == ["Café José"]


def test_the_terminal_and_the_page_have_the_audit(db):
    for options in ([], ["--html", "-"]):
        result = CliRunner().invoke(arena, ["report", "--db", db, *options])
        assert "Too few games to audit: it takes" in result.stdout


def test_a_room_without_games(db):
    (found,) = json.loads(report("--db", db, "--room", "MNPQ").stdout)["formats"].values()
    assert (found["witnesses"], found["flow"]["stages"]["joined"]) == ({}, 2)


def test_an_unknown_room(db):
    result = report("--db", db, "--room", "WXYZ")
    assert result.exit_code == 1
    assert "no room WXYZ" in result.stderr


def test_a_missing_database_is_not_created(tmp_path):
    result = report("--db", str(tmp_path / "arena.db"))
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "no database" in result.stderr


def test_every_room_that_is_named_counts(db, tmp_path):
    rooms = ["--room", "bcdf", "--room", "GHJK", "--room", "MNPQ"]
    result = CliRunner().invoke(arena, ["export", str(tmp_path), "--db", db, *rooms[:4]])
    assert "rooms.csv and .jsonl: 2 rows" in result.stdout
    for source in (["--db", db, *rooms], [str(tmp_path), *rooms[:4]]):
        echo = json.loads(report(*source).stdout)["formats"]["two-party"]["witnesses"]["echo"]
        assert (echo["judged_human"], echo["n"]) == (2, 4)
    assert "no room WXYZ" in report("--db", db, "--room", "WXYZ", *rooms).stderr


def test_a_report_that_ends_at_once_keeps_its_output_and_its_exit_code():
    def run(*arguments):
        command = [sys.executable, "-m", "arena", "report", *arguments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")

    helped, refused = run("--help"), run("--json", "--html", "page.html")
    assert (helped.returncode, refused.returncode) == (0, 2)
    assert helped.stdout.rstrip().endswith("exit.")
    assert "either --json or --html" in refused.stderr
