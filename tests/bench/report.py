"""A class's report, beside another version's. Run: python -m tests.bench.report OTHER_ARENA

OTHER_ARENA is the `arena` command of that version, which also plays the games.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.bench.datasets import measure
from tests.support.server import ARENA

TURNS = 11
CLASS = "simulate classroom --players 30 --rounds 3 --seed 1 --db other.db"
REPORTS = ("--db {}.db", "--db {}.db --json", "data --json", "data/verdicts.csv --json")


def main(other):
    ours, theirs = ARENA, [str(Path(other).absolute())]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure(CLASS, folder, theirs)
        shutil.copy(folder / "other.db", folder / "our.db")
        measure("migrate --db our.db", folder, ours)
        measure("export data --db other.db", folder, theirs)
        for report in REPORTS:
            whole = f"report --include simulated {report}"
            commands = [(whole.format("our"), ours), (whole.format("other"), theirs)]
            # The first turn may compile modules, so it does not count.
            _, *turns = (
                [measure(command, folder, arena)[1] for command, arena in commands]
                for _ in range(TURNS + 1)
            )
            ratios = [our / their for our, their in turns]
            our, their = map(median, zip(*turns, strict=True))
            print(
                f"{report.format('class'):<26} {our:.2f} s of CPU against {their:.2f} s: "
                f"x{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
                flush=True,
            )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
