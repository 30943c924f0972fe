"""The report's and the export's time and memory. Run: python -m tests.bench.datasets [GAMES...]

The larger size takes many minutes, and several gigabytes of temporary files.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.large_study import build

SIZES = (5000, 10_000, 100_000)
COMMANDS = ("report --json", "export data", "report data --json", "export data --release")


def measure(command, folder, arena=(sys.executable, "-m", "arena")):
    """Seconds on the clock, CPU seconds and peak megabytes of one process."""
    started = time.monotonic()
    with tempfile.TemporaryFile() as output:
        arguments = [*arena, *command.split()]
        process = subprocess.Popen(arguments, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(output.read().decode())
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, megabytes


def main(sizes):
    smallest = {}
    for games in sizes:
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder) / "arena.db", games)
            for command in COMMANDS:
                clock, cpu, megabytes = measure(command, folder)
                first_cpu, first_megabytes = smallest.setdefault(command, (cpu, megabytes))
                print(
                    f"{games:>7,} games, {command:<21} {clock:6.1f} s on the clock, "
                    f"{cpu:6.1f} s of CPU (x{cpu / first_cpu:.1f}), "
                    f"{megabytes:4.0f} MB (x{megabytes / first_megabytes:.1f})",
                    flush=True,
                )


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or SIZES)
