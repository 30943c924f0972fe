"""Parses a script in the 1966 format, or says where it is wrong."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bots.eliza.classic.reader import Atom, Brackets, Node, atoms, read, word_of
from bots.eliza.classic.transformations import (
    TagsByWord,
    parse_link,
    parse_memory_entry,
    parse_transformation,
)
from bots.eliza.faults import Place, ScriptError
from bots.eliza.rules import Rule, Sentence, Template, check_links

_REQUIRED = {
    "NONE": "(NONE ((0) (GO ON)))",
    "MEMORY": "(MEMORY KEYWORD (0 = A) (0 = B) (0 = C) (0 = D))",
}


@dataclass(frozen=True, slots=True)
class ClassicScript:
    source: str
    greeting: Sentence
    rules: Mapping[str, Rule]
    keywords: Mapping[str, Rule]
    """The rules that are active: those with a transformation or a link."""
    none: Rule
    memory: Rule
    """Bears the keyword that stores remarks, and a transformation for each slot."""


def parse(source: str) -> ClassicScript:
    nodes = read(source)
    if not nodes or isinstance(nodes[0], Atom):
        raise ScriptError(
            nodes[0].place if nodes else Place(1, 1),
            "A script begins with its greeting, in brackets.",
            "Begin with (HELLO), or with () for no greeting. A comment begins with ';'.",
        )
    greeting = _greeting(nodes[0])
    has_start = len(nodes) > 1 and word_of(nodes[1]) == "START"
    rules = _rules(nodes[1 + has_start :])
    for name, example in _REQUIRED.items():
        if name not in rules:
            problem = f"The script has no {name} rule."
            raise ScriptError(Place.at_end(source), problem, f"Add one, as in {example}.")
    none, memory = rules.pop("NONE"), rules.pop("MEMORY")
    if memory.keyword not in rules:
        problem = f"The MEMORY keyword {memory.keyword} has no rule of its own."
        raise ScriptError(memory.place, problem, "Add one, or name a keyword that has one.")
    keywords = {word: rule for word, rule in rules.items() if rule.active}
    check_links([*rules.values(), none], keywords)
    return ClassicScript(source, greeting, rules, keywords, none, memory)


def _greeting(node: Brackets) -> Sentence:
    items = atoms(node, "The greeting, which is the first list of a script,")
    words = tuple(word_of(item) or item.written for item in items)
    return Sentence(Template(words, tuple(item.written for item in items), node.place), (), words)


def _rules(nodes: Sequence[Node]) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    tags: dict[str, frozenset[str]] = {}
    for node in nodes:
        if isinstance(node, Atom):
            cure = "Put it inside a rule's brackets, or make it a comment with ';'."
            raise ScriptError(node.place, f"{node.written!r} stands outside any rule.", cure)
        if not node.items:
            continue
        name = _word(node.items[0], "A keyword")
        if name in rules:
            problem = f"{name} already has a rule, on line {rules[name].place.line}."
            raise ScriptError(node.place, problem, "Merge the two, or remove one.")
        rule = rules[name] = _memory(node) if name == "MEMORY" else _rule(name, node, tags)
        if rule.tags and name != "NONE":
            tags[name] = rule.tags
    return rules


def _memory(node: Brackets) -> Rule:
    keyword = _word(node.items[1] if len(node.items) > 1 else node, "The MEMORY keyword")
    entries = tuple(parse_memory_entry(item) for item in node.items[2:])
    if len(entries) != 4:
        problem = f"MEMORY needs exactly four entries, and has {len(entries)}."
        raise ScriptError(node.place, problem, f"Write it as in {_REQUIRED['MEMORY']}.")
    return Rule(keyword, node.place, transformations=entries)


def _rule(keyword: str, node: Brackets, tags: TagsByWord) -> Rule:
    if len(node.items) == 1:
        cure = f"Give it a reply, as in ({keyword} ((0) (GO ON))), or remove it."
        raise ScriptError(node.place, f"The rule for {keyword} is empty.", cure)
    rule = Rule(keyword, node.place)
    transformations = []
    parts = iter(node.items[1:])
    for part in parts:
        if rule.fallback:
            problem = "A link must be the last part of its rule."
            raise ScriptError(rule.fallback.place, problem, "Move it to the end.")
        if isinstance(part, Atom):
            rule = _with_setting(rule, part, parts)
        elif part.head == "=":
            rule = replace(rule, fallback=parse_link(part))
        else:
            transformations.append(parse_transformation(part, tags))
    return replace(rule, transformations=tuple(transformations))


def _with_setting(rule: Rule, part: Atom, rest: Iterator[Node]) -> Rule:
    if isinstance(part.value, int):
        return replace(rule, rank=part.value)
    if part.value == "=":
        return replace(rule, substitute=_word(next(rest, part), "A substitute"))
    if part.value != "DLIST":
        raise ScriptError(
            part.place,
            f"{part.written!r} cannot stand here in the rule for {rule.keyword}.",
            "A keyword is one word. After it come '= WORD', a rank, DLIST or patterns in brackets.",
        )
    listed = next(rest, part)
    if isinstance(listed, Atom):
        raise ScriptError(part.place, "DLIST needs a list of tags.", "Write it as DLIST(/TAG).")
    tags = {str(atom.value).removeprefix("/") for atom in atoms(listed, "A list of tags")}
    return replace(rule, tags=frozenset(tags - {""}))


def _word(node: Node, what: str) -> str:
    word = word_of(node)
    if word is None or word == "=":
        cure = "Write a word here. It cannot begin with a digit."
        raise ScriptError(node.place, f"{what} must be a word.", cure)
    return word
