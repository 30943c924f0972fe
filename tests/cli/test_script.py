import socket
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from arena.cli import arena
from bots.eliza import archive
from tests.support.eliza import classic
from tests.support.needs import reference

SCRIPT = classic("(CAT ((0) (PURR)))").encode()


def run(*arguments, typed=None):
    return CliRunner().invoke(arena, arguments, input=typed)


@pytest.fixture(autouse=True)
def served(monkeypatch, tmp_path):
    """The files of a loopback server, which stands in for the real source in every test."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path[1:] in files else 404)
            self.end_headers()
            self.wfile.write(files.get(self.path[1:], b""))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ARENA_SCRIPT_SOURCE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("ARENA_SCRIPT_DIR", str(tmp_path / "scripts"))
        monkeypatch.setenv("no_proxy", "*")
        yield files
        server.shutdown()


@pytest.fixture
def cats(monkeypatch, served):
    entry = archive.Historical("About cats", "old/cats.txt", sha256(SCRIPT).hexdigest())
    monkeypatch.setitem(archive.HISTORICAL, "cats", entry)
    served[entry.address] = SCRIPT


def state_of(name):
    rows = run("script", "list").stdout.splitlines()
    return next(row[17:30].strip() for row in rows if row.startswith(name))


def test_a_fetched_script_is_listed_and_plays_by_name_offline(cats, served, tmp_path):
    assert (state_of("therapist"), state_of("cats")) == ("shipped", "not fetched")
    assert "arena script get cats" in run("chat", "eliza", "--script", "cats").stderr
    assert run("script", "get", "cats").stdout == f"{tmp_path / 'scripts' / 'cats.txt'}\n"
    served.clear()
    assert state_of("cats") == "fetched"
    assert run("script", "get", "cats").exit_code == 0
    assert run("chat", "eliza", "--script", "cats", "--raw", typed="cat").stdout == "PURR\n"


@pytest.mark.parametrize("name", archive.HISTORICAL)
def test_the_recorded_hashes_are_those_of_the_historical_files(name, served):
    data = reference(f"eliza/scripts/{name}.txt").read_bytes()
    served[archive.HISTORICAL[name].address] = data
    assert run("script", "get", name).exit_code == 0
    assert archive.path_of(name).read_bytes() == data


def test_a_wrong_download_is_not_kept(cats, served):
    served["old/cats.txt"] = b"<html>Please log in"
    result = run("script", "get", "cats")
    assert (result.exit_code, "SHA-256 is wrong" in result.stderr) == (1, True)
    assert not archive.path_of("cats").exists()


def test_a_damaged_copy_is_fetched_again(cats):
    run("script", "get", "cats")
    archive.path_of("cats").write_bytes(SCRIPT[:9])
    assert state_of("cats") == "not fetched"
    run("script", "get", "cats")
    assert archive.path_of("cats").read_bytes() == SCRIPT


def test_being_offline_is_explained(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ARENA_SCRIPT_SOURCE", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        result = run("script", "get", "doctor-1966")
    assert (result.exit_code, "If you are offline" in result.stderr) == (1, True)


def test_a_folder_that_cannot_be_written_is_explained(cats, tmp_path):
    (tmp_path / "scripts").write_text("in the way")
    assert "Set ARENA_SCRIPT_DIR" in run("script", "get", "cats").stderr


@pytest.mark.parametrize(
    ("name", "message"), [("doctor-1966", "answered 404"), ("doctor", "Choose from: doctor-1966")]
)
def test_a_script_that_cannot_be_had_is_explained(name, message):
    result = run("script", "get", name)
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("rules", "status", "message"),
    [
        ("(CAT ((0) (PURR)))", 0, "1966 format, with 2 keywords and no warnings."),
        ("(CAT ((0) (A))\n  ((CAT) (B)))", 0, "line 3, column 3: The pattern (CAT) can never"),
        ("(CAT ((0) (2)))", 1, "line 2, column 12: The pattern (0) has no part 2. Use a number"),
    ],
)
def test_check_gives_line_column_and_cure(tmp_path, rules, status, message):
    path = tmp_path / "mine.txt"
    path.write_text(classic(rules))
    result = run("script", "check", str(path))
    assert result.exit_code == status
    assert message in (result.stderr if status else result.stdout)


def test_check_reads_a_cascades_rules_too(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text("# Mine\ns/.*cat.*/purr/\ns/(.*)/\\1/\ns/.*/oh/\ns/.*dog.*/woof/\n", "utf-16")
    result = run("script", "check", str(path))
    assert result.exit_code == 0
    assert "line 5: This rule can never fire: line 4 answers" in result.stdout
    assert "script for cascade, with 4 rules and 1 warning." in result.stdout
    assert "rules for the bot cascade" in run("chat", "eliza", "--script", str(path)).stderr
    path.write_text("s/.*/oh/\ns/(/x/")
    result = run("script", "check", str(path))
    assert result.exit_code == 1
    assert "line 2: the pattern is not a regular expression" in result.stderr


def test_a_path_in_nobodys_home_is_a_plain_error():
    assert "Cannot read ~no-such-user/a.txt" in run("script", "check", "~no-such-user/a.txt").stderr
