"""Finds the rules of a keyed script that can never fire."""

from collections.abc import Callable, Iterator
from functools import partial

from bots.eliza.faults import Fault
from bots.eliza.keyed.engine import split
from bots.eliza.keyed.parser import NONE, PART, KeyedScript, Swaps
from bots.eliza.rules import Rule, Template
from bots.eliza.shadows import shadowed, words_of

_CURE = "Name the word that is left instead."


def lint(script: KeyedScript) -> Iterator[Fault]:
    linked = {link.keyword for rule in script.keywords.values() for link in rule.links()} | {NONE}
    made = {word.lower() for words in script.pre.values() for word in words}
    why_absent = partial(_why_absent, script.pre, made)
    for rule in script.replaced:
        line = script.keywords[rule.keyword].place.line
        problem = f"The key {rule.keyword} can never fire: the one on line {line} replaces it."
        yield Fault(rule.place, problem, "Merge the two.")
    for rule in script.keywords.values():
        yield from shadowed(rule, None if rule.keyword in linked else rule.keyword)
        yield from _absent_words(rule, why_absent)
        yield from _unfilled_parts(rule)
        if not rule.active:
            problem = f"The key {rule.keyword} can never fire: it has no pattern."
            yield Fault(rule.place, problem, "Add a 'decomp:' line, or remove it.")
        elif rule.keyword not in linked and (why := why_absent(rule.keyword)):
            yield Fault(rule.place, f"The key {rule.keyword} can never fire: {why}", _CURE)


def _why_absent(pre: Swaps, made: set[str], word: str) -> str | None:
    if word in made:
        return None
    if word in pre:
        return f"a 'pre:' line has replaced {word} by then."
    return None if split(word) == [word] else f"typed text is split inside '{word}'."


def _absent_words(rule: Rule, why_absent: Callable[[str], str | None]) -> Iterator[Fault]:
    for each in rule.transformations:
        for element in each.pattern.elements:
            reasons = [why_absent(word) for word in sorted(words_of(element))]
            if reasons and all(reasons):
                problem = f"The pattern ({each.pattern}) can never match: {reasons[0]}"
                yield Fault(each.place, problem, _CURE)


def _unfilled_parts(rule: Rule) -> Iterator[Fault]:
    for action in (action for each in rule.transformations for action in each.actions):
        if isinstance(action, Template) and action.place:
            for word in action.items:
                if isinstance(word, str) and (part := PART.search(word)):
                    problem = f"{word} will be printed as it stands."
                    yield Fault(action.place, problem, f"Put spaces around {part[0]}.")
