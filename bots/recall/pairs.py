"""The two large collections of pairs, the starter set and a room's, indexed once for all games."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import islice

from bots.context import Line
from bots.recall.index import Index, Query
from bots.recall.words import Speller

BLOCK = 256


class Starter:
    def __init__(self, text: str) -> None:
        self.fingerprint = hashlib.sha256(text.encode()).hexdigest()
        self.pairs: list[tuple[str, list[str]]] = []
        self.fallbacks: dict[str, list[str]] = {}
        for line in text.splitlines():
            if line and not line.startswith("#"):
                self._add(*(side.split(" | ") for side in line.split(" => ")))
        self.speller = Speller(question for question, _ in self.pairs)
        self.index = Index(self.speller.terms(question) for question, _ in self.pairs)

    def _add(self, questions: list[str], answers: list[str]) -> None:
        if questions[0].startswith("@"):
            self.fallbacks.setdefault(questions[0][1:], []).extend(answers)
        else:
            self.pairs += [(question, answers) for question in questions]


@cache
def starter() -> Starter:
    return Starter((files("bots.recall") / "starter.txt").read_text("utf-8"))


class RoomPairs:
    """A room's memory grows at its end, so games share the index of every block but the last."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines

    def search(self, query: Query) -> Iterator[tuple[float, list[int]]]:
        for number, block in enumerate(self._blocks):
            for similarity, places in block.search(query):
                yield similarity, [number * BLOCK + place for place in places]

    @cached_property
    def _blocks(self) -> list[Index]:
        prompts = (line.prompt or "" for line in self._lines)
        return [_index(block) for block in iter(lambda: tuple(islice(prompts, BLOCK)), ())]


@lru_cache(maxsize=1024)
def _index(prompts: tuple[str, ...]) -> Index:
    time.sleep(0)  # After a restart a whole room is indexed at once: let other green threads run.
    return Index(map(starter().speller.terms, prompts))
