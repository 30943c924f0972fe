"""Finds the rules of a cascade that can never fire."""

import regex

from bots.cascade.reader import Script
from bots.cascade.rules import Rule

_ANYTHING = regex.compile(r"\^?(?:\.\*|\(\.\*\))\$?|\^")


def warnings_for(script: Script) -> list[str]:
    for place, rule in enumerate(script.rules):
        if _always_answers(rule):
            line = rule.templates[0].line
            return [
                f"line {later.templates[0].line}: This rule can never fire: "
                f"line {line} answers every message. Move it above that line."
                for later in script.rules[place + 1 :]
            ]
    return []


def _always_answers(rule: Rule) -> bool:
    """A template of groups alone can come out blank, and then the next rule is tried."""
    has_words = all(
        any(isinstance(part, str) and part.strip() for part in template.parts)
        for template in rule.templates
    )
    return has_words and not rule.rewrites and _ANYTHING.fullmatch(rule.source) is not None
