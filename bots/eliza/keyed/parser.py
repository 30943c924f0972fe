"""Parses a script in the keyed format, or says where it is wrong."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bots.eliza.faults import Place, ScriptError
from bots.eliza.folding import straighten, whole_number
from bots.eliza.patterns import Element, Pattern
from bots.eliza.rules import (
    Action,
    Link,
    Rule,
    Sentence,
    Template,
    Transformation,
    check_links,
    check_part_number,
)

TAGS = ("initial", "final", "quit", "pre", "post", "synon", "key", "decomp", "reasmb")
NONE = "xnone"
PART = re.compile(r"\(([0-9]+)\)")

Swaps = Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class KeyedScript:
    greetings: Sequence[Sentence]
    farewells: Sequence[Sentence]
    quits: frozenset[str]
    pre: Swaps
    post: Swaps
    keywords: Mapping[str, Rule]
    replaced: Sequence[Rule]
    """Rules for which a later one has the same keyword."""


class _Line(NamedTuple):
    tag: str
    place: Place
    words: tuple[str, ...]
    places: Sequence[Place]
    owned: list["_Line"]


def parse(source: str) -> KeyedScript:
    lines = _by_tag(straighten(source))
    synonyms = {
        line.words[0].lower(): frozenset(word.lower() for word in line.words)
        for line in lines["synon"]
    }
    rules = [_rule(line, synonyms) for line in lines["key"]]
    keywords = {rule.keyword: rule for rule in rules}
    if NONE not in keywords or not keywords[NONE].active:
        cure = f"Add the lines 'key: {NONE}', 'decomp: *' and 'reasmb: Go on.'"
        raise ScriptError(Place.at_end(source), f"The script has no replies under {NONE}.", cure)
    check_links(rules, keywords)
    return KeyedScript(
        greetings=[_sentence(line) for line in lines["initial"]],
        farewells=[_sentence(line) for line in lines["final"]],
        quits=frozenset(" ".join(line.words).lower() for line in lines["quit"]),
        pre={line.words[0].lower(): line.words[1:] for line in lines["pre"]},
        post={line.words[0].lower(): line.words[1:] for line in lines["post"]},
        keywords=keywords,
        replaced=[rule for rule in rules if keywords[rule.keyword] is not rule],
    )


def _lines(source: str) -> Iterator[_Line]:
    for number, text in enumerate(source.split("\n"), start=1):
        if not text.strip() or text.lstrip()[0] in "#;":
            continue
        place = Place(number, len(text) - len(text.lstrip()) + 1)
        before, colon, value = text.partition(":")
        tag = before.strip().lower()
        if not colon or tag not in TAGS:
            cure = f"Begin it with one of {', '.join(TAGS)} and a colon, or with # for a comment."
            raise ScriptError(place, "This line has no known tag.", cure)
        found = list(re.finditer(r"[^\s\x00-\x1f]+", value))
        if not found:
            raise ScriptError(
                place, f"Nothing follows '{tag}:'.", "Complete the line or remove it."
            )
        places = [Place(number, len(before) + 2 + word.start()) for word in found]
        yield _Line(tag, place, tuple(word[0] for word in found), places, [])


def _by_tag(source: str) -> dict[str, list[_Line]]:
    lines: dict[str, list[_Line]] = {tag: [] for tag in TAGS}
    for line in _lines(source):
        lines[line.tag].append(line)
        if line.tag in ("decomp", "reasmb"):
            owner, owners = "key", lines["key"]
            if line.tag == "reasmb" and owners:
                owner, owners = "decomp", owners[-1].owned
            if not owners:
                problem = f"This '{line.tag}:' line belongs to no '{owner}:' line."
                raise ScriptError(line.place, problem, "Add one above it.")
            owners[-1].owned.append(line)
    return lines


def _sentence(line: _Line) -> Sentence:
    return Sentence(Template(line.words, line.words, line.place), (), line.words)


def _rule(line: _Line, synonyms: Mapping[str, frozenset[str]]) -> Rule:
    keyword, *rest = line.words
    if rest and not re.fullmatch(r"-?[0-9]{1,18}", " ".join(rest)):
        problem = "A key is one word, and only a whole number can follow it."
        raise ScriptError(line.places[1], problem, "Write it as in 'key: dream 3'.")
    rank = int(rest[0]) if rest else 1
    transformations = tuple(_transformation(decomp, synonyms) for decomp in line.owned)
    return Rule(keyword.lower(), line.place, rank, transformations)


def _transformation(line: _Line, synonyms: Mapping[str, frozenset[str]]) -> Transformation:
    stores = line.words[0] == "$"
    words = list(zip(line.words, line.places, strict=True))[stores:]
    if not words:
        raise ScriptError(line.place, "This pattern is empty.", "* matches any text.")
    if not line.owned:
        cure = "Add a 'reasmb:' line below it."
        raise ScriptError(line.place, "This pattern has no template.", cure)
    pattern = Pattern([_element(word, place, synonyms) for word, place in words], greedy=True)
    actions = tuple(_action(reasmb, pattern) for reasmb in line.owned)
    return Transformation(pattern, actions, line.place, stores)


def _element(word: str, place: Place, synonyms: Mapping[str, frozenset[str]]) -> Element:
    if word == "*":
        return Element(word, length=0)
    if not word.startswith("@"):
        return Element(word, choices=frozenset([word.lower()]), numbered=False)
    name = word[1:].lower()
    if name not in synonyms:
        cure = f"Add a line 'synon: {name} ...', or correct the name."
        raise ScriptError(place, f"{word} names no list of synonyms.", cure)
    return Element(word, choices=synonyms[name])


def _action(line: _Line, pattern: Pattern) -> Action:
    if line.words[0] == "goto":
        if len(line.words) != 2:
            raise ScriptError(line.places[0], "A goto names one key.", "Write it as 'goto KEY'.")
        return Link(line.words[1].lower(), line.places[1])
    items = tuple(
        check_part_number(whole_number(part[1]), pattern, place)
        if (part := PART.fullmatch(word))
        else word
        for word, place in zip(line.words, line.places, strict=True)
    )
    return Template(items, items, line.place)
