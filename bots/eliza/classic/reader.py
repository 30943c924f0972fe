"""Reads a script's words and brackets into nested lists."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bots.eliza.faults import Place, ScriptError
from bots.eliza.folding import fold, whole_number

_TOKEN = re.compile(
    r"(?P<newline>\n)|(?P<comment>;[^\n\r\v\f]*)|(?P<number>[0-9]+)|[()=]|[^\x00-\x20\x7f()=;]+"
)


class Atom(NamedTuple):
    """A word, a number or an equals sign."""

    value: str | int
    written: str
    place: Place
    start: int
    end: int


class Brackets(NamedTuple):
    items: tuple["Atom | Brackets", ...]
    place: Place
    start: int
    end: int

    @property
    def written(self) -> str:
        return f"({' '.join(item.written for item in self.items)})"

    @property
    def head(self) -> str | None:
        return word_of(self.items[0]) if self.items else None


Node = Atom | Brackets


def lists(nodes: Iterable[Node]) -> list[Brackets]:
    return [node for node in nodes if isinstance(node, Brackets)]


def word_of(node: Node) -> str | None:
    return node.value if isinstance(node, Atom) and isinstance(node.value, str) else None


def read(source: str) -> list[Node]:
    items: list[Node] = []
    unclosed: list[tuple[list[Node], Place, int]] = []
    line, line_start = 1, 0
    for token in _TOKEN.finditer(source):
        text, place = token[0], Place(line, token.start() - line_start + 1)
        if token.lastgroup == "newline":
            line, line_start = line + 1, token.end()
        elif text == "(":
            unclosed.append((items, place, token.start()))
            items = []
        elif text == ")":
            if not unclosed:
                cure = "Remove it, or look just before it for a missing '(' or one ')' too many."
                raise ScriptError(place, "This ')' closes nothing.", cure)
            outer, opened, start = unclosed.pop()
            outer.append(Brackets(tuple(items), opened, start, token.end()))
            items = outer
        elif token.lastgroup != "comment":
            value = whole_number(text) if token.lastgroup == "number" else fold(text)
            items.append(Atom(value, text, place, *token.span()))
    if unclosed:
        cure = "Add the missing ')'. Mind that ';' makes a comment of the rest of its line."
        raise ScriptError(unclosed[0][1], "This '(' is never closed.", cure)
    return items


def atoms(brackets: Brackets, what: str) -> list[Atom]:
    """The items of a list that may hold no further lists."""
    for item in brackets.items:
        if isinstance(item, Brackets):
            cure = "Remove them, or add the ')' that is missing before them."
            raise ScriptError(item.place, f"{what} cannot hold brackets.", cure)
    return [item for item in brackets.items if isinstance(item, Atom)]
