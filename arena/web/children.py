"""Runs the statistics in child processes, since importing them would freeze every game."""

import os
import subprocess
import sys
import threading
from contextlib import suppress

from arena.game.commands import Refusal
from arena.live.services import log
from arena.web.logs import without_quotes

SECONDS = 600
NICENESS = 12

_one_at_a_time = threading.Lock()


def is_busy() -> bool:
    return _one_at_a_time.locked()


def run_module(module: str, *arguments: object, database: object = "") -> bytes:
    """Returns what it printed."""
    # -P keeps files in the host's own folder from standing in for our modules.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    # Not an argument, which other users of the computer could read: it may hold a password.
    variables = {"ARENA_DB": str(database), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with _one_at_a_time:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | variables,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        _lower_priority(child.pid)
        try:
            output, complaint = child.communicate(timeout=SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            child.communicate()
            output, complaint = b"", f"It took more than {SECONDS} seconds.".encode()
    if child.returncode:
        cause = without_quotes(complaint.decode(errors="replace"))
        log.error("`%s %s` failed: %s", module, arguments[0], cause)
        raise Refusal("report_failed", "That failed. The window of `arena serve` says why.")
    return output


def _lower_priority(pid: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
