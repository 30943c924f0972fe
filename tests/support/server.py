"""A real `arena serve` process on loopback."""

import csv
import json
import os
import re
import subprocess
import sys
from http.cookiejar import DefaultCookiePolicy
from urllib.parse import unquote_plus

import requests

from tests.support.socket_player import SocketPlayer
from tests.support.studies import study_text

ARENA = (sys.executable, "-m", "arena")


def clean_environment(**extra):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ARENA_")}
    # Without cached bytecode, every process would spend seconds compiling its libraries.
    kept.pop("PYTHONDONTWRITEBYTECODE", None)
    kept.pop("PYTEST_CURRENT_TEST", None)  # or eventlet would log less than it does for a user
    return kept | extra


def run_arena(*arguments, cwd, program=ARENA, **variables):
    return subprocess.run(
        [*program, *map(str, arguments)],
        cwd=cwd,
        env=clean_environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


class Server:
    def __init__(self, folder, *options, program=ARENA, **variables):
        self.folder, self.options, self.program = folder, options, program
        self.variables = variables
        self.port = 0
        self.players = []
        self.http = requests.Session()
        self.http.trust_env = False
        # A cookie from one test would sign the next one in, or out.
        self.http.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self.start()

    def start(self):
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.program, "serve", "--port", str(self.port), *map(str, self.options)],
                cwd=self.folder,
                env=clean_environment(**self.variables),
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        links = (re.search(r"(http://\S+:(\d+))/host\?key=(\S+)", x) for x in self.process.stdout)
        link = next(filter(None, links), None)
        assert link, self.log
        self.host_link, self.url = link[0], link[1]
        self.port, self.key = int(link[2]), unquote_plus(link[3])
        assert self.get("/healthz").status_code == 200

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        """With SIGTERM. Keeps what it printed after the host's link."""
        self.process.terminate()
        with self.process.stdout as printed:
            self.output = printed.read()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for player in self.players:
            player.disconnect()
        if self.process.poll() is None:
            self.kill()
        self.http.close()
        assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return (self.folder / "server.log").read_text(encoding="utf-8")

    def get(self, path, **options):
        return self.http.get(self.url + path, timeout=60, **options)

    def host(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.key}"}
        url = f"{self.url}/api/rooms{path}"
        return self.http.request(method, url, headers=headers, timeout=60, **options)

    def open_room(self, witnesses=None, **settings):
        response = self.host("POST", "", json={"study": study_text(witnesses, **settings)})
        assert response.status_code == 201, response.text
        return response.json()["code"]

    def start_round(self, code):
        response = self.host("POST", f"/{code}/rounds")
        assert response.status_code == 201, response.text

    def player(self, code, token, player_id=None):
        return SocketPlayer(self.port, code, token, player_id)

    def join(self, code):
        joined = self.http.post(f"{self.url}/api/rooms/{code}/players", json={}, timeout=60).json()
        self.players.append(self.player(code, joined["token"], joined["player"]))
        return self.players[-1].connect()

    def playing(self, heads, witnesses=None, **settings):
        """A room whose first round has begun, and its players."""
        code = self.open_room(witnesses, **settings)
        players = [self.join(code).ready() for _ in range(heads)]
        self.start_round(code)
        return code, [player.until_phase("chat") for player in players]

    def arena(self, *arguments):
        result = run_arena(*arguments, cwd=self.folder, program=self.program)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def export(self, *options):
        """The four tables from their JSONL files, each checked against its CSV file's length."""
        self.arena("export", "data", *options)
        tables = {}
        for path in (self.folder / "data").glob("*.jsonl"):
            tables[path.stem] = list(map(json.loads, path.read_text("utf-8").splitlines()))
            if path.stem != "chats":
                assert len(self.csv_rows(path.stem)) == len(tables[path.stem])
        return tables

    def csv_rows(self, table):
        with (self.folder / "data" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))
