"""A cascade's rules, once they are read."""

from dataclasses import dataclass

import regex

MAX_TEXT = 4000
"""The most that a rule may make of a message."""

_LONE_I = regex.compile(r"\bi\b")


class Overgrown(Exception):
    """A rule would make the text longer than `MAX_TEXT`."""


@dataclass(frozen=True, slots=True)
class Template:
    line: int
    source: str
    parts: tuple[str | int, ...]
    """Literal text, and the numbers of the groups that go between."""

    def fill(self, match: regex.Match[str]) -> str:
        return self._join([match[p] or "" if isinstance(p, int) else p for p in self.parts])

    def answer(self, match: regex.Match[str]) -> str:
        """Like `fill`, but the groups lose the capitals that rewriting gave them."""
        literal = "".join(part for part in self.parts if isinstance(part, str))
        if literal.isupper() and sum(map(str.isalpha, literal)) > 1:
            return self.fill(match).upper()
        pronoun = "i" if literal.islower() else "I"
        pieces = [
            _LONE_I.sub(pronoun, (match[part] or "").lower()) if isinstance(part, int) else part
            for part in self.parts
        ]
        return self._join(pieces)

    @staticmethod
    def _join(pieces: list[str]) -> str:
        if sum(map(len, pieces)) > MAX_TEXT:
            raise Overgrown
        return "".join(pieces)


@dataclass(frozen=True, slots=True)
class Rule:
    source: str
    pattern: regex.Pattern[str]
    rewrites: bool
    templates: list[Template]
    """Reply rules with one pattern are one `Rule`, whose templates take turns."""

    def search(self, text: str, seconds: float) -> regex.Match[str] | None:
        # Keeps the interpreter's lock, or other threads' work would count against the limit.
        return self.pattern.search(text, concurrent=False, timeout=seconds)

    def rewrite(self, text: str, seconds: float) -> str:
        length = len(text)

        def replace(match: regex.Match[str]) -> str:
            nonlocal length
            filled = self.templates[0].fill(match)
            length += len(filled) - len(match[0])
            if length > MAX_TEXT:
                raise Overgrown
            return filled

        return self.pattern.sub(replace, text, concurrent=False, timeout=seconds)
