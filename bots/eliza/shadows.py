"""Finds the patterns that an earlier one always takes the text from."""

from collections.abc import Iterator

from bots.eliza.faults import Fault
from bots.eliza.patterns import Element, Pattern, Tagged
from bots.eliza.rules import Rule

_ANY_RUN = Element("0", length=0)
_LONGEST_COUNT = 50


def shadowed(rule: Rule, present: str | None = None) -> Iterator[Fault]:
    """`present` is a word that every text holds when this rule is tried, if there is one."""
    answering: list[tuple[Pattern, int]] = []
    certain = [Element(present, choices=frozenset([present]))] if present else []
    every_text = Pattern([_ANY_RUN, *certain, _ANY_RUN])
    catch_all = None
    for each in rule.transformations:
        earlier = catch_all or next((e for e in answering if covers(e[0], each.pattern)), None)
        if earlier:
            yield Fault(
                each.place,
                f"The pattern ({each.pattern}) can never fire: "
                f"({earlier[0]}) on line {earlier[1]} takes every text that it could match.",
                "Move it above that one, or remove it.",
            )
        elif not each.stores:
            answering.append((each.pattern, each.place.line))
            catch_all = answering[-1] if covers(each.pattern, every_text) else None
    if rule.fallback and catch_all:
        yield Fault(
            rule.fallback.place,
            f"This link can never fire: ({catch_all[0]}) on line {catch_all[1]} takes every text.",
            "Remove the link, or make it one of that pattern's actions.",
        )


def covers(wide: Pattern, narrow: Pattern) -> bool:
    """True only if `wide` matches whatever `narrow` does. It may miss such a pair."""
    if any(each.length > _LONGEST_COUNT for each in (*wide.elements, *narrow.elements)):
        return False
    targets = _word_by_word(narrow)
    reached = {0}
    for element in _word_by_word(wide):
        if element.length == 0:
            reached = set(range(min(reached), len(targets) + 1))
        else:
            reached = {
                at + 1 for at in reached if at < len(targets) and _takes(element, targets[at])
            }
        if not reached:
            return False
    return len(targets) in reached


def words_of(element: Element) -> frozenset[str]:
    if isinstance(choices := element.choices, Tagged):
        return frozenset(word for word in choices.tags_by_word if word in choices)
    return choices or frozenset()


def _word_by_word(pattern: Pattern) -> list[Element]:
    return [element for element in pattern.elements for _ in range(element.length or 1)]


def _takes(wide: Element, narrow: Element) -> bool:
    if narrow.length == 0 or wide.choices is None:
        return narrow.length > 0
    return narrow.choices is not None and all(w in wide.choices for w in words_of(narrow))
