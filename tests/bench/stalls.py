"""The longest wait for an acknowledgement in an unrelated chat, while something large happens.

    python -m tests.bench.stalls [--games 50000] [--only PART,PART] [--serve="OPTIONS"]

The parts are stored, study, queue, workshop, homework, stage, hall and crowd. They grow with
`--games`: at 50,000, the database has about 500 MB, a study 10,000 games, and a hall 2,000 people.
`--serve` passes options to the server, such as `--runtime gevent`. The first two parts need SQLite.
On Linux with two cores. The server's own account of a stall follows its line.
"""

import threading
import time
from contextlib import contextmanager

from tests.bench import server as bench
from tests.bench.load import actions, hall
from tests.support.chatter import Chatter

PAUSE_SECONDS = 0.02
ALLOWED_SECONDS = 0.25


class Bystanders:
    """Two people in a room of their own, who chat from another thread."""

    def __init__(self, server):
        self._server, self._undisturbed = server, None

    @contextmanager
    def during(self, what):
        chatter, waits, over = Chatter(self._server), [], threading.Event()

        def talk():
            while not over.wait(PAUSE_SECONDS):
                began = time.perf_counter()
                chatter.say()
                waits.append(time.perf_counter() - began)

        (thread := threading.Thread(target=talk)).start()
        began, logged = time.monotonic(), len(self._server.log)
        try:
            yield
            took = time.monotonic() - began
            time.sleep(2.5)  # for what the server does afterwards
            assert thread.is_alive()
        finally:
            over.set()
            thread.join()
        self._undisturbed = self._undisturbed or max(waits)
        verdict = "OVER" if max(waits) - self._undisturbed > ALLOWED_SECONDS else ""
        print(f"{max(waits):6.3f} s {verdict:4} {what}, which took {took:.1f} s", flush=True)
        for line in self._server.log[logged:].splitlines():
            if stall := line.partition("Games waited")[2]:
                print(f"{'':13}{stall}")


async def main(folder, games, only, serve):
    for name in only.split(",") if only else actions.PARTS:
        prepare, act = actions.PARTS[name]
        place = bench.new_folder(folder)
        prepared = prepare(place / "arena.db", games)
        with hall.pinned_server(place, options=serve.split()) as server:
            during = Bystanders(server).during
            with during(f"{name}: nothing happens"):
                time.sleep(2.5)
            await act(server, during, prepared)


if __name__ == "__main__":
    bench.run(main, __doc__, games=50_000, only="", serve="")
