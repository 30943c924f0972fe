"""The teaching mode of 1965.

An edit changes the script's text, which is then parsed afresh. So comments survive, the cached
script of other conversations is untouched, and whatever is accepted will load again.
"""

from collections.abc import Sequence

from bots.eliza.classic import listing
from bots.eliza.classic.engine import ClassicEngine
from bots.eliza.classic.parser import parse
from bots.eliza.classic.reader import Atom, Brackets, Node, lists, read, word_of
from bots.eliza.faults import ScriptError
from bots.errors import BotError

INSTRUCTIONS = {
    "TYPE": "TYPE KEYWORD",
    "DISPLA": "DISPLAY",
    "SUBST": "SUBST KEYWORD (OLD) (NEW)",
    "APPEND": "APPEND KEYWORD (OLD) (NEW)",
    "ADD": "ADD KEYWORD ((PATTERN) (TEMPLATE))",
    "RANK": "RANK KEYWORD NUMBER",
}
_NOT_FOUND = "LIST NOT FOUND"


class EditRefused(BotError):
    """The script is as it was."""


class Editor:
    def __init__(self, engine: ClassicEngine) -> None:
        self._engine = engine

    @property
    def source(self) -> str:
        return self._engine.script.source

    def pass_turn(self) -> None:
        self._engine.advance()

    def file_rule(self, text: str) -> None:
        """Add a keyword, given its rule without the outer brackets."""
        nodes = _read(text)
        if not nodes:
            raise EditRefused("Put a rule after the star, as in: * CAT ((0) (WHY CATS))")
        rule = text[nodes[0].start : nodes[-1].end]
        if len(nodes) > 1 or isinstance(nodes[0], Atom):
            rule = f"({rule})"
        self._adopt(f"{self.source.rstrip()}\n\n{rule}\n")

    def instruct(self, text: str) -> list[str]:
        """Carry out one instruction, and return the lines that it prints."""
        nodes = _read(text)
        name = (word_of(nodes[0]) or "")[:6] if nodes else ""
        match name, nodes[1:]:
            case "DISPLA", []:
                return list(listing.display(self.source, self._engine.positions))
            case "TYPE", [Atom() as keyword]:
                return list(listing.type_rule(self._rule(keyword), self._engine.positions))
            case "SUBST", [Atom() as keyword, Brackets() as old, Brackets() as new]:
                _, found = _search(self._rule(keyword), old)
                self._splice(found.start, found.end, text[new.start : new.end])
            case "APPEND", [Atom() as keyword, Brackets() as old, Brackets() as new]:
                last = _search(self._rule(keyword), old)[0].items[-1]
                self._splice(last.end, last.end, self._gap(last) + text[new.start : new.end])
            case "ADD", [Atom() as keyword, Brackets() as new]:
                self._add(self._rule(keyword), text[new.start : new.end])
            case "RANK", [Atom() as keyword, Atom(value=int() as rank)]:
                self._rank(self._rule(keyword), rank)
            case _:
                usage = f". Write: {INSTRUCTIONS[name]}" if name in INSTRUCTIONS else ""
                raise EditRefused(f"CHANGE NOT RECOGNIZED{usage}")
        return []

    def _rule(self, keyword: Atom) -> Brackets:
        """Only six letters count, as in 1965, but a keyword spelled in full comes first."""
        name, known = str(keyword.value), self._engine.script.rules
        found = name if name in known else next((k for k in known if k[:6] == name[:6]), None)
        if found is None:
            raise EditRefused(_NOT_FOUND)
        return listing.rules_in(self.source)[found]

    def _add(self, rule: Brackets, transformation: str) -> None:
        body, last = listing.body(rule), rule.items[-1]
        if last not in body:
            self._splice(last.end, last.end, f" {transformation}")
            return
        self._splice(last.start, last.start, transformation + self._gap(last))
        positions, keyword = self._engine.positions, rule.head or ""
        if (keyword, len(body) - 1) in positions:
            positions[keyword, len(body)] = positions.pop((keyword, len(body) - 1))

    def _rank(self, rule: Brackets, rank: int) -> None:
        body = listing.body(rule)
        if not body:
            raise EditRefused(_NOT_FOUND)
        ranks = [item for item in rule.items if isinstance(item, Atom) and word_of(item) is None]
        if ranks:
            self._splice(ranks[-1].start, ranks[-1].end, f"{rank}")
        else:
            heading_end = rule.items[rule.items.index(body[0]) - 1].end
            self._splice(heading_end, heading_end, f" {rank}")

    def _gap(self, neighbour: Node) -> str:
        """What to put between a new list and this one, to keep the script's layout."""
        indent = self.source[neighbour.start - neighbour.place.column + 1 : neighbour.start]
        return " " if indent.strip() else f"\n{indent}"

    def _splice(self, start: int, end: int, text: str) -> None:
        self._adopt(self.source[:start] + text + self.source[end:])

    def _adopt(self, source: str) -> None:
        try:
            self._engine.script = parse(source)
        except ScriptError as error:
            raise _refusal(error) from error


def _read(text: str) -> list[Node]:
    try:
        return read(text)
    except ScriptError as error:
        raise _refusal(error) from error


def _refusal(error: ScriptError) -> EditRefused:
    return EditRefused(f"Nothing was changed. {error.fault.problem} {error.fault.cure}")


def _search(rule: Brackets, old: Brackets) -> tuple[Brackets, Brackets]:
    """The first pattern or template that begins with `old`, after its transformation."""
    wanted = _values(old.items)
    for transformation in listing.body(rule):
        for index, each in enumerate(lists(transformation.items)):
            is_link = index > 0 and each.head in ("=", "PRE")
            if not is_link and _values(each.items[: len(wanted)]) == wanted:
                return transformation, each
    raise EditRefused(_NOT_FOUND)


def _values(nodes: Sequence[Node]) -> list[object]:
    return [node.value if isinstance(node, Atom) else _group(node) for node in nodes]


def _group(node: Brackets) -> list[str]:
    """The same for `(*A B)` and `(* A B)`."""
    text = " ".join(word_of(item) or "" for item in node.items)
    return [text[:1], *text[1:].split()]
