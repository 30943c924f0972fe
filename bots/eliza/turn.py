"""The bounds on one reply, and the notes from which its trace is written."""

from collections.abc import Callable, Sequence

from bots.base import Step

MAX_STEPS = 1_000
MAX_REMARKS = 1_000
# These two grow with the input, so that a long message is not cut short.
MAX_CHARS, CHARS_PER_INPUT_CHAR = 5_000, 4
MAX_WORK, WORK_PER_INPUT_CHAR = 200_000, 50
"""A unit of work takes about as long as comparing two words. A clock would not be repeatable."""

Note = Callable[[], Step]


class BoundReached(Exception):
    def __init__(self, bound: str, limit: int) -> None:
        self.bound = bound
        self.limit = limit


class Turn:
    __slots__ = ("_max_chars", "_max_work", "_steps", "_work", "notes")

    def __init__(self, text: str) -> None:
        self.notes: list[Note] = []
        self._steps = self._work = 0
        self._max_work = MAX_WORK + WORK_PER_INPUT_CHAR * len(text)
        self._max_chars = MAX_CHARS + CHARS_PER_INPUT_CHAR * len(text)

    def step(self, keyword: str) -> None:
        self.spend(len(keyword))
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise BoundReached("steps", MAX_STEPS)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > self._max_work:
            raise BoundReached("work", self._max_work)

    def admit(self, words: Sequence[str]) -> None:
        """Check the length of a text that the script has made."""
        if sum(map(len, words)) + len(words) > self._max_chars:
            raise BoundReached("text", self._max_chars)
