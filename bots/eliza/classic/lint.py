"""Finds the rules of a 1966 script that can never fire."""

from collections.abc import Container, Iterator

from bots.eliza.classic.engine import SAFEGUARD
from bots.eliza.classic.parser import ClassicScript
from bots.eliza.classic.scan import DELIMITERS
from bots.eliza.faults import Fault
from bots.eliza.folding import split
from bots.eliza.patterns import Element, Tagged
from bots.eliza.rules import Rule
from bots.eliza.shadows import shadowed, words_of


def lint(script: ClassicScript) -> Iterator[Fault]:
    links = [link for rule in script.rules.values() for link in rule.links()]
    linked = {link.keyword for link in links} | {SAFEGUARD}
    made = {rule.substitute for rule in script.rules.values() if _can_be_typed(rule.keyword)} | {
        word for link in links if link.rewrite for word in link.rewrite.items
    }
    for rule in script.rules.values():
        if rule.keyword in linked:
            yield from shadowed(rule)
        else:
            yield from shadowed(rule, rule.substitute or rule.keyword)
            yield from _unreachable(rule)
    yield from shadowed(script.none)
    if script.memory.keyword not in script.keywords:
        problem = f"MEMORY can never fire: {script.memory.keyword} has no pattern or link."
        yield Fault(script.memory.place, problem, "Name a keyword that has one.")
    for rule in (*script.rules.values(), script.none, script.memory):
        if rule.keyword != SAFEGUARD:
            yield from _absent_words(rule, script, made)


def _absent_words(rule: Rule, script: ClassicScript, made: Container[object]) -> Iterator[Fault]:
    def can_appear(word: str) -> bool:
        replaced = word in script.rules and script.rules[word].substitute
        return word in made or (_can_be_typed(word) and not replaced)

    for each in rule.transformations:
        for element in each.pattern.elements:
            if element.choices is not None and not any(map(can_appear, words_of(element))):
                why, cure = _why_absent(element, script)
                yield Fault(
                    each.place, f"The pattern ({each.pattern}) can never match: {why}", cure
                )


def _can_be_typed(word: str) -> bool:
    return split(word) == word.split() == [word] and word not in DELIMITERS


def _unreachable(rule: Rule) -> Iterator[Fault]:
    if not _can_be_typed(rule.keyword) and (rule.active or rule.substitute):
        problem = f"The rule for {rule.keyword!r} can never fire: typed text is cut at it."
        yield Fault(rule.place, problem, "Use one word, other than BUT, without punctuation.")
    word = rule.substitute or rule.keyword
    for each in rule.transformations:
        if not any(e.choices is None or word in e.choices for e in each.pattern.elements):
            problem = f"The pattern ({each.pattern}) can never match: the text holds {word}."
            yield Fault(each.place, problem, f"Add {word} or a 0 to it.")


def _why_absent(element: Element, script: ClassicScript) -> tuple[str, str]:
    words = sorted(words_of(element))
    if not words and isinstance(element.choices, Tagged):
        return f"no word has a tag in {element.written}.", "Give the tag to a word with DLIST."
    if not words:
        return f"{element.written} is empty.", "Put words in it."
    if (rule := script.rules.get(words[0])) and rule.substitute:
        return (
            f"{words[0]} has become {rule.substitute} before patterns are tried.",
            f"Match {rule.substitute} instead.",
        )
    return f"typed text is cut at {words[0]!r}.", "Leave out punctuation, no-break spaces and BUT."
