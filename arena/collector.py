"""When garbage is collected, in commands and in the server."""

import atexit
import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

COMMAND_OBJECTS = 1_000_000
GROWTH = 1.5
BLOCKS_PER_PLAYER = 1000
"""About twice what one needs. A crowd that arrives is no sign of garbage."""
LOOKS_REMEMBERED = 60
"""A crowd's connections outlast it for a while."""
YOUNG_OBJECTS = 5000
NEVER = 2**30


class Collector:
    """Collects old garbage only when memory has grown, since a full collection stops every game.

    Python's own rule counts every waiting socket's short-lived timers as growth.
    """

    def __init__(
        self,
        size: Callable[[], int] = sys.getallocatedblocks,
        collect: Callable[[], object] = gc.collect,
    ) -> None:
        self._size, self._collect = size, collect
        self._smallest = size()
        self._crowds: deque[int] = deque(maxlen=LOOKS_REMEMBERED)

    def look(self, players: int = 0) -> None:
        size = self._size()
        self._crowds.append(players)
        if size > self._smallest * GROWTH + BLOCKS_PER_PLAYER * max(self._crowds):
            self._collect()
            self._smallest = self._size()
        else:
            self._smallest = min(self._smallest, size)


def collect_seldom() -> None:
    """For commands. Modules and rows hold few cycles, yet would be searched again and again."""
    gc.set_threshold(COMMAND_OBJECTS)
    atexit.register(gc.freeze)  # or they are searched once more at the exit


@contextmanager
def leaving_memory_to_the_system() -> Iterator[None]:
    """After a success and the exit handlers, ends the process without freeing every object.

    Only for a command that closes and flushes all that it writes.
    """
    atexit.register(os._exit, 0)  # the first to be registered is the last to run
    try:
        yield
    except BaseException as end:
        if not (isinstance(end, SystemExit) and end.code == 0):
            atexit.unregister(os._exit)
        raise


def take_over() -> Collector:
    """Young garbage is still left to Python: it is cheap to find, and may hold a large request."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS, NEVER, NEVER)
    return Collector()
