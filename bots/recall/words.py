"""Reduces a message to the words that matter, however they were typed."""

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise

import regex

from bots.wording import straighten

_LISTS = tomllib.loads((files("bots.recall") / "words.toml").read_text("utf-8"))
_SPELT_OUT = {
    short: full.split() for full, shorts in _LISTS["spellings"].items() for short in shorts.split()
}
_LONG_SPELLINGS = {word for word in _SPELT_OUT if len(word) > 4}
_DROPPED = regex.compile(r"['\p{Cf}\u0300-\u036f]")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{So}]|\p{L}[\p{L}\p{M}]*|\d+")
_STRETCHED = regex.compile(r"(\p{L})\1{2,}|(?<=\p{L})([aiuy])\2$")
_ENDING = regex.compile(r"(?<=...)(?:ing|(?<!s)s|(?<!e)ed|es|e)$")
_DOUBLED = regex.compile(r"(.)\1$")
_VOWELS = frozenset("aeiou")
_YOU_ARE = "you are"


def split(text: str) -> list[str]:
    """The words of a message in lower case, with text-speak spelt out."""
    letters = _DROPPED.sub("", unicodedata.normalize("NFKD", straighten(text)).casefold())
    return [full for word in _WORD.findall(letters) for full in _spell_out(word)]


@lru_cache(maxsize=20_000)
def _spell_out(word: str) -> tuple[str, ...]:
    word = _STRETCHED.sub(r"\1\2", word)
    return tuple(_SPELT_OUT.get(word, [word]))


def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


_WEIGHTS = {
    _stem(word): float(weight)
    for weight, words in _LISTS["weights"].items()
    for word in words.split()
} | {_YOU_ARE: 0.6}


def weight(term: str) -> float:
    """How much a shared term says about two messages being alike."""
    return _WEIGHTS.get(term, 1.0)


class Speller:
    """Turns a message into terms, so that a word and its usual typos give the same term."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._known = {word for text in texts for word in split(text)} | _LONG_SPELLINGS
        self._stems = {_stem(word) for word in self._known - _LONG_SPELLINGS} | _WEIGHTS.keys()
        self._shortened = {
            short: word for word in sorted(self._known) if len(word) > 4 for short in _less(word)
        }
        self._terms = lru_cache(maxsize=20_000)(self._find_terms)

    def terms(self, text: str) -> frozenset[str]:
        terms = [term for word in split(text) for term in self._terms(word)]
        # Only the order tells "you are a bot" from "are you a bot".
        if ("you", "are") in pairwise(terms):
            terms.append(_YOU_ARE)
        return frozenset(terms)

    def _find_terms(self, word: str) -> tuple[str, ...]:
        if (stem := _stem(word)) in self._stems or not 3 < len(word) < 30 or word.isdigit():
            return (stem,)
        if meant := self._meant(word):
            return tuple(map(_stem, _spell_out(meant)))
        if len(stem) < 6:
            return (stem,)
        # Most slips in a long word keep its first letter and its set of consonants.
        return (f"{stem[0]}~{''.join(sorted(set(stem[1:]) - _VOWELS))}",)

    def _meant(self, word: str) -> str | None:
        """The known word that is one slip away. Among short words, that is often a coincidence."""
        swaps = [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)]
        extras = _less(word) if len(word) > 5 else []
        if meant := next((each for each in swaps + extras if each in self._known), None):
            return meant
        candidates = [word, *extras] if len(word) > 6 else [word]
        return next((self._shortened[each] for each in candidates if each in self._shortened), None)


def _less(word: str) -> list[str]:
    """The word with one letter left out, though never the first."""
    return [word[:i] + word[i + 1 :] for i in range(1, len(word))]
