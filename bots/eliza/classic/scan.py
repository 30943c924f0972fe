"""Finds the clause that ELIZA will answer, and its keywords."""

from collections import deque
from collections.abc import Sequence
from functools import partial

from bots.eliza import explain
from bots.eliza.classic.parser import ClassicScript
from bots.eliza.rules import Rule
from bots.eliza.turn import Turn

DELIMITERS = frozenset({",", ".", "BUT"})


def scan(script: ClassicScript, words: Sequence[str], turn: Turn) -> tuple[deque[Rule], list[str]]:
    """The keystack, and the clause after substitution."""
    stack: deque[tuple[int, Rule]] = deque()
    text: list[str] = []
    swaps: list[tuple[str, str]] = []
    best = start = 0
    for index, word in enumerate(words):
        if word in DELIMITERS:
            if stack:
                break
            text, swaps, start = [], [], index + 1
            continue
        rule = script.rules.get(word)
        if rule and word in script.keywords:
            if rule.rank > best:
                best = rule.rank
                stack.appendleft((index, rule))
            else:
                stack.append((index, rule))
        if rule and rule.substitute is not None:
            swaps.append((word, rule.substitute))
            word = rule.substitute
        text.append(word)
    turn.admit(text)
    turn.notes.append(partial(explain.read, words, start, start + len(text)))
    turn.notes.append(partial(explain.keywords, words, stack))
    if swaps:
        turn.notes.append(partial(explain.substitutions, swaps, text, "In the clause"))
    return deque([rule for _, rule in stack]), text
