"""Reads a rules file, and says where it is wrong and what to do."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from math import prod

import regex

from bots.cascade.rules import Rule, Template
from bots.errors import BotError
from bots.text_files import decode
from bots.wording import straighten

MAX_BYTES = 500_000
MAX_LINE = 2000
MAX_UNROLLED = 200_000
"""The matcher writes out each counted repeat when it compiles, where no time limit applies."""

_RULE = regex.compile(r"[sS]/((?:\\.|[^\\/])*+)/((?:\\.|[^\\/])*+)/(\w*)(?:\s+#.*)?")
_TAKES_THE_REST = regex.compile(r"^(?:\^|\(?\.[*+])|(?<!\\)\.[*+]\??\)?\$?$")
_TEMPLATE_PART = regex.compile(r"\\(\d)|\\g<(\w+)>|\\(.)|([^\\]+)")
_COUNT = regex.compile(r"\{(\d+)[,}]")
_INVISIBLE = regex.compile(r"[\ufeff\u200b\x1a]")


class _Mistake(Exception):
    """What is wrong with one line, and the cure."""


@dataclass(frozen=True, slots=True)
class Script:
    rules: tuple[Rule, ...]
    fingerprint: str


@lru_cache(maxsize=32)
def read(data: bytes, name: str) -> Script:
    text = _text(data, name)
    reader = _Reader()
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            reader.add(number, regex.sub(r"[^\S ]", " ", _INVISIBLE.sub("", line)).strip())
        except _Mistake as mistake:
            raise BotError(f"{name}, line {number}: {mistake}") from None
    if all(rule.rewrites for rule in reader.rules):
        raise BotError(f"{name} has no reply rule. End it with one, such as s/.*/I see/.")
    return Script(tuple(reader.rules), hashlib.sha256(text.encode()).hexdigest())


def _text(data: bytes, name: str) -> str:
    if len(data) > MAX_BYTES:
        raise BotError(f"{name} is larger than {MAX_BYTES:,} bytes. Is it a rules file?")
    try:
        text = decode(data)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text or text.startswith("{\\rtf"):
        raise BotError(f"{name} is not plain text. Save it as plain text, in UTF-8.")
    return straighten(text)


class _Reader:
    def __init__(self) -> None:
        self.rules: list[Rule] = []
        self._replies: dict[tuple[str, bool], Rule] = {}
        self._previous: tuple[str, str] | None = None
        self._unrolled = 0

    def add(self, number: int, line: str) -> None:
        if not line or line.startswith("#"):
            return
        source, template, flags = _fields(line)
        if not source:
            if not self._previous:
                raise _Mistake("s// repeats the pattern above, but there is none. Write one.")
            source, flags = self._previous[0], flags or self._previous[1]
        self._previous = source, flags
        rewrites = "g" in flags or not _TAKES_THE_REST.search(source)
        rule = None if rewrites else self._replies.get((source, "c" in flags))
        if not rule:
            rule = Rule(source, self._compile(source, "c" in flags), rewrites, [])
            self.rules.append(rule)
        if not rewrites:
            if not template.strip():
                raise _Mistake("the reply is empty. Write one, or add the flag g to delete text.")
            self._replies[source, "c" in flags] = rule
        rule.templates.append(Template(number, template, _parts(template, rule.pattern)))

    def _compile(self, source: str, exact_case: bool) -> regex.Pattern[str]:
        self._unrolled += _unrolled_size(source)
        if self._unrolled > MAX_UNROLLED:
            raise _Mistake("the patterns are too large. Use fewer, or * for counts such as {500}.")
        # A leading .* matches from the start or not at all, and trying elsewhere is quadratic.
        anchor = "^" if source.startswith((".*", "(.*)")) else ""
        try:
            return regex.compile(anchor + source, 0 if exact_case else regex.IGNORECASE)
        except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
            cause = getattr(error, "msg", "it cannot be compiled")
            raise _Mistake(
                f"the pattern is not a regular expression: {cause}. "
                "Close each bracket, and put \\ before any of ( ) [ ] * + ? that means itself."
            ) from None


def _fields(line: str) -> tuple[str, str, str]:
    if len(line) > MAX_LINE:
        raise _Mistake(f"the rule is longer than {MAX_LINE} characters. Split it in two.")
    if not line.lower().startswith("s/"):
        raise _Mistake("this is not a rule. Write s/pattern/template/, or start a comment with #.")
    if not (rule := _RULE.fullmatch(line)):
        slashes = regex.sub(r"\\.", "", line).count("/")
        if slashes < 3:
            raise _Mistake("a slash is missing. Write s/pattern/template/ on one line.")
        if slashes > 3:
            raise _Mistake("there are more than three slashes. Write \\/ for a slash in the text.")
        raise _Mistake("there is text after the last slash. Remove it, or put # before it.")
    if unknown := set(rule[3]) - set("gci"):
        raise _Mistake(f"there is no flag '{min(unknown)}'. Use g (rewrite) or c (exact case).")
    return rule[1], rule[2], rule[3]


def _unrolled_size(source: str) -> int:
    """An upper bound: it takes every repeat to be inside the others."""
    bare = source.replace(" ", "")
    counts = prod(max(1, int(count)) for count in _COUNT.findall(bare))
    return len(source) * counts * (1 << len(regex.findall(r"\)(?:\+|\{1,)", bare)))


def _parts(template: str, pattern: regex.Pattern[str]) -> tuple[str | int, ...]:
    parts: list[str | int] = []
    for digit, name, escaped, literal in _TEMPLATE_PART.findall(template):
        if group := digit or name:
            number = int(group) if group.isdecimal() else pattern.groupindex.get(group)
            if number is None or number > pattern.groups:
                raise _Mistake(
                    f"the template uses group {group}, which the pattern does not have. "
                    "Put brackets round the part to repeat."
                )
            parts.append(number)
        elif escaped.isalpha():
            raise _Mistake(f"\\{escaped} means nothing in a template. Write \\\\ for a backslash.")
        else:
            parts.append(escaped or literal)
    return tuple(parts)
