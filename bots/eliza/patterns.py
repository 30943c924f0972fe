"""Cuts a text into the parts of a pattern, without backtracking."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bots.eliza.turn import Turn

Parts = Sequence[Sequence[str]]

_WORK_PER_PATTERN = 30
_WORK_PER_ELEMENT = 8


@dataclass(frozen=True, slots=True, eq=False)
class Tagged:
    """The words that carry one of these tags."""

    tags: frozenset[str]
    tags_by_word: Mapping[str, frozenset[str]]

    def __contains__(self, word: object) -> bool:
        return word in self.tags_by_word and not self.tags.isdisjoint(self.tags_by_word[str(word)])


@dataclass(frozen=True, slots=True)
class Element:
    written: str
    length: int = 1
    """How many words it matches; 0 stands for any run."""
    choices: frozenset[str] | Tagged | None = None
    numbered: bool = True

    @property
    def work(self) -> int:
        return 6 + len(self.choices.tags) if isinstance(self.choices, Tagged) else 1


class _Piece:
    """The elements between two runs, which together match a fixed number of words."""

    def __init__(self) -> None:
        self.width = 0
        self.offsets = [0]
        self.tests: list[tuple[int, Container[str]]] = []
        self.first_work = 0
        self.work = 6

    def add(self, element: Element) -> None:
        if element.choices is not None:
            self.tests.append((self.width, element.choices))
            self.first_work = self.first_work or element.work
            self.work += 2 * element.work
        self.width += element.length
        self.offsets.append(self.width)

    def find(self, words: Sequence[str], first: int, last: int, turn: Turn) -> int | None:
        """The earliest position from `first` to `last` at which the piece fits."""
        if not self.tests:
            return first
        turn.spend((last - first + 1) * self.first_work)
        offset, choices = self.tests[0]
        for at in range(first, last + 1):
            if words[at + offset] in choices and self._fits(words, at, turn):
                return at
        return None

    def _fits(self, words: Sequence[str], at: int, turn: Turn) -> bool:
        turn.spend(self.work)
        return all(words[at + offset] in choices for offset, choices in self.tests)


class Pattern:
    """Earlier runs take as few words as they can or, if `greedy`, as many."""

    def __init__(self, elements: Sequence[Element], *, greedy: bool = False) -> None:
        self.elements = tuple(elements)
        self.part_count = sum(element.numbered for element in elements)
        # A trace shows few of a turn's steps, so only unusually long patterns make it slow.
        self.work_to_explain = len(str(self)) + 60 * max(0, len(elements) - 20)
        self._greedy = greedy
        self._work = _WORK_PER_PATTERN + _WORK_PER_ELEMENT * len(elements)
        self._width = sum(element.length for element in elements)
        self._pieces = [_Piece()]
        # Matching greedily is matching lazily from the other end.
        for element in reversed(elements) if greedy else elements:
            if element.length:
                self._pieces[-1].add(element)
            else:
                self._pieces.append(_Piece())

    def __str__(self) -> str:
        return " ".join(element.written for element in self.elements)

    def match(self, words: Sequence[str], turn: Turn) -> list[int] | None:
        """Where each element begins, and where the last one ends."""
        turn.spend(self._work)
        if not self._greedy:
            return self._cuts(words, turn)
        turn.spend(len(words) // 4)
        cuts = self._cuts(words[::-1], turn)
        return cuts and [len(words) - cut for cut in reversed(cuts)]

    def parts(self, words: Sequence[str], cuts: Sequence[int]) -> Parts:
        spans = zip(self.elements, pairwise(cuts), strict=True)
        return [words[start:end] for element, (start, end) in spans if element.numbered]

    def _cuts(self, words: Sequence[str], turn: Turn) -> list[int] | None:
        spare = len(words) - self._width
        head, tail = self._pieces[0], self._pieces[-1]
        if spare < 0 or (spare and head is tail):
            return None
        cuts: list[int] = []
        start = 0
        for piece in self._pieces:
            first = start + spare if piece is tail else start
            last = start if piece is head else start + spare
            at = piece.find(words, first, last, turn)
            if at is None:
                return None
            for offset in piece.offsets:
                cuts.append(at + offset)
            spare -= at - start
            start = at + piece.width
        return cuts
