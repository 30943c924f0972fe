"""Finds a script's rules in its text, and prints them as the editor of 1965 did."""

from collections.abc import Iterator, Mapping

from bots.eliza.classic.reader import Brackets, lists, read, word_of
from bots.eliza.classic.slots import slip_hash
from bots.eliza.folding import fold

Positions = Mapping[tuple[str, int], int]

_NONE_BUCKET = 32


def rules_in(source: str) -> dict[str, Brackets]:
    return {node.head: node for node in lists(read(source))[1:] if node.head}


def body(rule: Brackets) -> list[Brackets]:
    """The rule's transformations, and its link if it has one."""
    before = (None, None, *map(word_of, rule.items[1:]))
    return lists(item for item, word in zip(rule.items, before, strict=False) if word != "DLIST")


def type_rule(rule: Brackets, positions: Positions) -> Iterator[str]:
    parts = body(rule)
    yield " ".join(fold(item.written) for item in rule.items if item not in parts)
    for index, part in enumerate(parts):
        yield ""
        if part.head == "=":
            yield part.written
            continue
        pattern, *actions = part.items
        position = positions.get((rule.head or "", index))
        yield pattern.written + ("" if position is None else f"  ; next: {position + 1}")
        yield from (f"  {action.written}" for action in actions)


def display(source: str, positions: Positions) -> Iterator[str]:
    rules = rules_in(source)
    memory = rules.pop("MEMORY")
    for keyword in sorted(rules, key=_bucket):
        yield "*"
        yield from type_rule(rules[keyword], positions)
        yield str(_bucket(keyword))
    yield "MEMORY LIST FOLLOWS"
    yield from (entry.written for entry in lists(memory.items))


def _bucket(keyword: str) -> int:
    return _NONE_BUCKET if keyword == "NONE" else slip_hash(keyword[:6], bits=5)
