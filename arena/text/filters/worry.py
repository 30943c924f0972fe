"""Notices talk of self-harm or abuse. A sign's patterns run only if one of its cues is present."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from arena import languages
from arena.text.filters import lists
from arena.text.filters.letters import Memo
from arena.text.filters.spelling import Speller

ENOUGH_HINTS = 3
_FEW_WORDS = r"(?:\w+ ){0,3}"
_PLAIN_WORD = re.compile("[a-z]+")


@dataclass(frozen=True, eq=False)
class Sign:
    patterns: str
    unless: str

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        # Each word of the text has a space before it, to which a search can skip.
        return re.compile(rf" (?:{self.patterns.replace('^', '(?<=^ )')})\b")

    @cached_property
    def _harmless(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{self.unless or '(?!)'})\b")

    def is_in(self, text: str) -> bool:
        if not self._compiled.search(text):
            return False
        # Only the harmless phrase is taken out, so it cannot excuse the rest of the message.
        return self._compiled.search(self._harmless.sub("x", text)) is not None


def shows_a_sign(text: str, language: str) -> bool:
    if _has_enough_hints(text):
        return True
    signs, speller, may_hold_a_cue = _load()
    if not may_hold_a_cue(text):
        return False
    words = speller.words(text)
    by_cue = signs[language]
    cued = {sign for cue in by_cue.keys() & words for sign in by_cue[cue]}
    line = " " + " ".join(words)
    return any(sign.is_in(line) for sign in cued)


def _has_enough_hints(text: str) -> bool:
    """Whether it has several words that are no sign alone."""
    found = list(filter(None, map(_HINTS_IN.__getitem__, text.split())))
    return bool(found) and len(set().union(*found)) >= ENOUGH_HINTS


def _hints_in(typed: str) -> set[str] | None:
    hints = _hints()
    return {hints[word] for word in _PLAIN_WORD.findall(typed) if word in hints} or None


_HINTS_IN = Memo(_hints_in)


@cache
def _hints() -> dict[str, str]:
    """For each word, the group with which it counts once."""
    groups = (x for file in lists.load("worry/hints").values() for x in file["hints"].split())
    return {word: group for group in groups for word in group.split("/")}


@cache
def _load() -> tuple[dict[str, dict[str, list[Sign]]], Speller, Callable[[str], bool]]:
    """The signs are by the room's language, and then by cue."""
    signs: dict[str, dict[str, list[Sign]]] = {code: {} for code in languages.CODES}
    spellings: dict[str, str] = {}
    known: set[str] = set()
    files = lists.load("worry/words")
    for language, file in files.items():
        for right, wrong in file.get("spellings", {}).items():
            spellings |= dict.fromkeys(wrong.split(), right)
        for entry in _entries(language):
            terms = file.get("terms", {}) | {"cue": lists.either(entry["cues"])}
            patterns = _expand("|".join(entry.get("patterns", ["<cue>"])), terms)
            sign = Sign(patterns, _expand("|".join(entry.get("unless", [])), terms))
            known.update(re.findall(r"(?<!\\)\b[a-z]+", patterns))
            for room, by_cue in signs.items():
                cues = set(entry["cues"].split())
                if room != language and "patterns" not in entry:
                    cues -= set(files[room].get("ordinary", "").split())
                for cue in cues:
                    by_cue.setdefault(cue, []).append(sign)
    speller = Speller(known, spellings)
    return signs, speller, speller.sieve({cue for by_cue in signs.values() for cue in by_cue})


def _entries(language: str) -> Iterator[dict[str, Any]]:
    for path in sorted((languages.FOLDER / language).glob("filters/worry/*.toml")):
        yield from languages.load(language, f"filters/worry/{path.stem}").get("signs", [])


def _expand(pattern: str, terms: dict[str, str]) -> str:
    return lists.expand(pattern, terms).replace("... ", _FEW_WORDS)
