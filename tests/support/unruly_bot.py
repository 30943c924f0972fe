"""A plug-in that misbehaves when it is told to."""

import ctypes
import os
import re
import socket
import sys
import time
from pathlib import Path

from bots import Bot, Reply, Step


def spin():
    while True:
        pass


def wait_on_a_socket():
    silent, _other_end = socket.socketpair()
    silent.recv(1)


FAULTS = {
    "sleep": lambda: time.sleep(3600),
    "socket": wait_on_a_socket,
    "native": lambda: ctypes.CDLL(None).sleep(3600),
    "spin": spin,
    "backtrack": lambda: re.match("(a+)+b", "a" * 99),
    "raise": lambda: {}["words from the chat"],
    "exit": sys.exit,
    "die": lambda: os._exit(1),
}


class Unruly(Bot):
    turns = 0

    def reply(self, text):
        self.turns += 1
        FAULTS.get(text, lambda: print("thinking"))()
        self.context.budget.spend(5)
        return Reply("ha" * self.turns, [Step("process", "Where it ran.", {"id": os.getpid()})])


def install(folder):
    """Returns the PYTHONPATH under which it is the bot `unruly`."""
    record = folder / "unruly-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: unruly\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[arena.bots]\nunruly = unruly_bot:Unruly\n")
    (folder / "unruly_bot.py").write_text(Path(__file__).read_text())
    return str(folder)
