"""The rules of a script, in either format. Conversations share them, so they never change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bots.eliza.faults import Place, ScriptError
from bots.eliza.patterns import Parts, Pattern
from bots.eliza.turn import Turn


@dataclass(frozen=True, slots=True)
class Template:
    items: tuple[str | int, ...]
    """Words, and the numbers of parts."""
    written: tuple[str | int, ...]
    """The same before folding, which loses question marks and spellings."""
    place: Place | None = None

    def fill(self, parts: Parts, turn: Turn) -> "Sentence":
        turn.spend(20 + 6 * len(self.items))
        words: list[str] = []
        for item in self.items:
            if isinstance(item, str):
                words.append(item)
            else:
                turn.spend(len(parts[item - 1]))
                words += parts[item - 1]
        turn.admit(words)
        return Sentence(self, parts, words)


class Sentence(NamedTuple):
    """A filled template."""

    template: Template
    parts: Parts
    words: Sequence[str]

    @classmethod
    def built_in(cls, text: str) -> "Sentence":
        words = tuple(text.split())
        return cls(Template(words, words), (), words)

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True, slots=True)
class Link:
    """`(=OTHER)` or `goto`; with a rewrite, `PRE`."""

    keyword: str
    place: Place
    rewrite: Template | None = None


@dataclass(frozen=True, slots=True)
class NewKey:
    place: Place


Action = Template | Link | NewKey


@dataclass(frozen=True, slots=True)
class Transformation:
    pattern: Pattern
    actions: tuple[Action, ...]
    place: Place
    stores: bool = False
    """The result is kept for later, and not said now."""


@dataclass(frozen=True, slots=True)
class Rule:
    keyword: str
    place: Place
    rank: int = 0
    transformations: tuple[Transformation, ...] = ()
    fallback: Link | None = None
    substitute: str | None = None
    tags: frozenset[str] = frozenset()

    @property
    def active(self) -> bool:
        return bool(self.transformations or self.fallback)

    def links(self) -> Iterator[Link]:
        for transformation in self.transformations:
            yield from (each for each in transformation.actions if isinstance(each, Link))
        if self.fallback:
            yield self.fallback


def check_links(rules: Iterable[Rule], targets: Mapping[str, Rule]) -> None:
    for link in (link for rule in rules for link in rule.links()):
        if link.keyword not in targets:
            raise ScriptError(
                link.place,
                f"This leads to {link.keyword}, which is not a keyword with replies of its own.",
                "Correct the name, or give that keyword a pattern and a template.",
            )


def check_part_number(number: int, pattern: Pattern, place: Place) -> int:
    if not 1 <= number <= pattern.part_count:
        count = pattern.part_count
        raise ScriptError(
            place,
            f"The pattern ({pattern}) has no part {number}.",
            f"Use a number from 1 to {count}, or spell the number as a word."
            if count
            else "Put a * in the pattern, or remove the number.",
        )
    return number
