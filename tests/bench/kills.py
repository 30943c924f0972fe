"""Kills the server again and again, and checks its database against what it had acknowledged.

    python -m tests.bench.kills [--kills 1000] [--seed 0]

In turn, nothing happens, or somebody withdraws, is forgotten, makes a backup, imports games, erases
their words or deletes their room. SIGKILL comes at a random moment of that, for the command too,
while two pairs chat as fast as they can. It stops at the first thing that is lost, doubled or half
done. This is no test of a power cut.
"""

import os
import sqlite3
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import cycle, islice
from random import Random

from requests import RequestException

from tests.bench import server as bench
from tests.bench.load import hall
from tests.support import large_study
from tests.support.chatter import CUT_OFF, Chatter, query
from tests.support.online import found_in
from tests.support.programs import eventually
from tests.support.server import ARENA, Server, clean_environment, run_arena
from tests.support.studies import ELIZA

IMPORTED_GAMES = 400
KILLS_PER_CHAT = 30
CHAT_SECONDS = 0.2
"""Before each kill. Chatting for longer would only slow the commands."""


class Run:
    """Each scenario prepares, yields the action to cut short, and is told if that was answered."""

    def __init__(self, server, source):
        self.server, self.source, self.db = server, source, server.folder / "arena.db"
        self.chatters, self.commands, self.people = [], [], 0

    def command(self, *arguments):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        self.commands.append(
            process := subprocess.Popen(
                [*ARENA, *arguments], cwd=self.server.folder, env=clean_environment(), **quiet
            )
        )
        return process.wait() == 0

    def play(self):
        yield lambda: time.sleep(0.5)

    def withdrawal(self):
        yield from self._erasure(lambda person: person.call("withdraw")["ok"])

    def forgetting(self):
        yield from self._erasure(lambda person: self.command("forget", "--player", person.id))

    def _erasure(self, erase):
        self.people += 1
        word, (_, (person,)) = f"quokka{self.people}x", self.server.playing(1, ELIZA)
        person.say(f"I need a {word}").until_my_turn().judge(reason=word).call("leave")

        def texts_left():
            texts = "SELECT text FROM message UNION ALL SELECT reason FROM verdict"
            return len(query(self.db, f"SELECT 1 FROM ({texts}) WHERE text LIKE :w", w=f"%{word}%"))

        before = texts_left()
        answered = yield lambda: erase(person)
        assert before >= 2
        assert texts_left() in ([0] if answered else [0, before])
        if texts_left():
            assert person.connect().call("withdraw")["ok"]
        eventually(lambda: not [x for x in found_in(self.server.folder, word) if "arena.db" in x])

    def backup(self):
        copy, chatter = self.server.folder / "copy.db", self.chatters[0]
        promised = chatter.acknowledged.copy()
        answered = yield lambda: self.command("backup", copy)
        if answered or copy.exists():
            lines = "SELECT text FROM message WHERE game_id = :g ORDER BY n"
            kept = query(copy, lines, g=chatter.game)
            assert (len(kept) >= len(promised), kept) == (True, chatter.acknowledged[: len(kept)])
        for file in self.server.folder.glob("*copy.db*"):
            file.unlink()

    def importing(self):
        before = len(self._imported())
        answered = yield lambda: self.command("import", self.source)
        assert len(self._imported()) - before in ([1] if answered else [0, 1])

    def emptying(self):
        if not self._imported():
            assert self.command("import", self.source)
        code = self._imported()[0]
        answered = yield lambda: self.server.host("DELETE", f"/{code}/words").ok
        (began,) = query(self.db, "SELECT words_erased_at FROM room WHERE code = :c", c=code)
        assert began or not answered
        kept = (
            "SELECT count(*) FROM message JOIN game ON id = game_id WHERE room = :c AND text > ''"
        )
        due = 0 if began else IMPORTED_GAMES * large_study.MESSAGES_PER_GAME
        eventually(lambda: query(self.db, kept, c=code) == [due])

    def deletion(self):
        code = self._imported()[0]
        answered = yield lambda: self.server.host("DELETE", f"/{code}").ok
        assert not (answered and code in self._imported())
        for left in self._imported():
            self.server.host("DELETE", f"/{left}").raise_for_status()
        eventually(lambda: not query(self.db, "SELECT code FROM room WHERE deleting"))

    def _imported(self):
        """The rooms' codes. Each must be whole."""
        rooms = "SELECT code FROM room WHERE mode = 'imported' AND NOT deleting"
        said = "SELECT count(*) FROM message JOIN game ON id = game_id WHERE room = :code"
        for code in (codes := query(self.db, rooms)):
            assert query(self.db, said, code=code) == [
                IMPORTED_GAMES * large_study.MESSAGES_PER_GAME
            ]
        return codes

    def cut_short(self, scenario, seconds):
        """Kills after that time or, given None, once the action ends.

        Returns its answer and its time.
        """
        steps = scenario()
        action = next(steps)

        def timed():
            began = time.monotonic()
            with suppress(*CUT_OFF, RequestException):
                return action() is not False, time.monotonic() - began
            return False, None

        with ThreadPoolExecutor() as pool:
            acting = pool.submit(timed)
            if seconds is None:
                acting.result()
            time.sleep(max(0, (seconds or 0) - CHAT_SECONDS))
            talking = [pool.submit(each.talk_until_cut_off) for each in self.chatters]
            time.sleep(min(seconds or CHAT_SECONDS, CHAT_SECONDS))
            assert not any(each.done() for each in talking), "a chat was refused before the kill"
            self.server.kill()
            while self.commands or not acting.done():
                for process in self.commands[:1]:
                    process.kill()
                    self.commands.remove(process)
                time.sleep(0.001)
        self.server.start()
        for chatter in self.chatters:
            # Before anything is sent again, which would make up for a loss of the last message.
            assert chatter.stored()[: len(chatter.acknowledged)] == chatter.acknowledged
            chatter.carry_on()
        with suppress(StopIteration):
            steps.send(acting.result()[0])
        while self.server.players[4:]:
            self.server.players.pop().disconnect()
        return acting.result()


async def main(folder, kills, seed):
    os.sched_setaffinity(0, {hall.LOAD_CORE, hall.SERVER_CORE})  # nothing is timed here
    large_study.build(folder / "source.db", IMPORTED_GAMES)
    assert run_arena("export", "source", "--db", "source.db", cwd=folder).returncode == 0
    rng, usual_seconds, unanswered, messages = Random(seed), {}, Counter(), 0
    with Server(bench.new_folder(folder)) as server:
        run = Run(server, folder / "source")
        turns = [run.play, run.withdrawal, run.forgetting, run.backup]
        turns += [run.importing, run.emptying, run.deletion]
        for number, scenario in enumerate(islice(cycle(turns), kills)):
            if number % KILLS_PER_CHAT == 0:
                print(f"{number:,} kills", flush=True)
                for chatter in 2 * run.chatters:  # open games would make each start slower
                    server.host("POST", f"/{chatter.code}/end").raise_for_status()
                while server.players:
                    server.players.pop().disconnect()
                run.chatters = [Chatter(server) for _ in range(2)]
            name, before = scenario.__name__, sum(len(x.acknowledged) for x in run.chatters)
            # The first of each kind runs to its end, to learn how long it takes.
            seconds = usual_seconds.get(name) and rng.uniform(0, 1.3 * usual_seconds[name])
            answered, took = run.cut_short(scenario, seconds)
            assert answered or seconds is not None, f"{name} failed undisturbed"
            usual_seconds.setdefault(name, took)
            unanswered[name] += not answered
            messages += sum(len(x.acknowledged) for x in run.chatters) - before
        server.stop()
        with closing(sqlite3.connect(run.db)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    print(f"{kills:,} kills, and {messages:,} acknowledged messages, none lost or doubled")
    print("cut short:", ", ".join(f"{name} {n}" for name, n in unanswered.items() if n))


if __name__ == "__main__":
    bench.run(main, __doc__, kills=1000, seed=0)
