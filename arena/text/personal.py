"""Suggests the words of a text that may name a person or a place. It is meant to list too much."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale

from arena import languages
from arena.text.filters import contact_details
from arena.text.redaction import Span, merged

MOST_WORDS = 3
SHORT_REPLY_WORDS = 4

_WORD = regex.compile(r"(?<!<)\b\p{L}[\p{L}\p{M}]*(?:['’-]\p{L}+)*")
_POSSESSIVE = regex.compile(r"['’]s$")
_JOINS = regex.compile(r" |(?<=\b(?:st|mr|mrs|ms|dr))\. ?", regex.IGNORECASE)


class _Lists(NamedTuple):
    """The parts of personal.toml, which the English file explains."""

    ordinary: frozenset[str]
    known: dict[str, str]
    """Labels, by the words that get them."""
    before: dict[str, str]
    heads: dict[str, str]
    tails: dict[str, str]
    asked: dict[str, str]
    links: frozenset[str]
    capitals_mark_names: bool
    first_words: frozenset[str]
    """Of all the phrases that have labels."""


@cache
def _lists(language: str) -> _Lists:
    """English counts in every room, since people mix it in."""
    codes = [x for x in languages.having("personal.toml") if x in (languages.ENGLISH, language)]
    files = [languages.load(code, "personal") for code in codes]

    def labels(part: str) -> dict[str, str]:
        lists = (each for file in files for each in file[part].items())
        return {_plain(x.replace("_", " ")): label for label, text in lists for x in text.split()}

    def plain(part: str) -> frozenset[str]:
        return frozenset(_plain(word) for file in files for word in file[part].split())

    # A country or a language points to nobody.
    locales = [Locale(code) for code in codes]
    names = (x for each in locales for x in (*each.territories.values(), *each.languages.values()))
    labelled = {part: labels(part) for part in ("known", "before", "heads", "tails", "asked")}
    return _Lists(
        ordinary=plain("ordinary") | set(map(_plain, names)),
        links=plain("links"),
        capitals_mark_names=files[-1]["capitals_mark_names"],
        first_words=frozenset(x.partition(" ")[0] for each in labelled.values() for x in each),
        **labelled,
    )


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(each for each in letters if not unicodedata.combining(each))


def find(text: str, language: str, prompt: str = "") -> list[Span]:
    """`prompt` is the message or the question that the text answers."""
    contacts = (Span(*each, "CONTACT") for each in contact_details(text, language))
    return merged([*contacts, *_Text(text, _lists(language)).spans(prompt)])


def has_name_or_place(text: str, language: str) -> bool:
    """Capitals alone do not count here: they would list every film and every brand."""
    return any(_Text(text, _lists(language)._replace(capitals_mark_names=False)).spans(""))


class _Text:
    def __init__(self, text: str, lists: _Lists) -> None:
        self._text, self._lists = text, lists
        self._places = list(_WORD.finditer(text))
        self._words = [_POSSESSIVE.sub("", _plain(each[0])) for each in self._places]

    def spans(self, prompt: str) -> Iterator[Span]:
        found: dict[int, str] = {}
        for start, stop, label in (*self._cued(), *self._replies(prompt), *self._listed()):
            if any(word not in self._lists.tails for word in self._words[start:stop]):
                label = next((found[at] for at in range(start, stop) if at in found), label)
                found |= dict.fromkeys(range(start, stop), label)
        # "St Mary's in Croydon": what follows a school or a place in this way is a place.
        for at, word in enumerate(self._words):
            if word in self._lists.links and found.get(at - 1, "NAME") != "NAME":
                found = dict.fromkeys(range(at + 1, self._run_end(at + 1)), "PLACE") | found
        for at, label in sorted(found.items()):
            joins = found.get(at - 1) == label and self._is_joined(at)
            start = self._places[at - 1 if joins else at].start()
            place = self._places[at]
            # Without its ending, a name is also found where it stands alone.
            kept = _POSSESSIVE.sub("", place[0]) if label == "NAME" else place[0]
            yield Span(start, place.start() + len(kept), label)

    def _cued(self) -> Iterator[tuple[int, int, str]]:
        lists = self._lists
        for at, word in enumerate(self._words):
            if word in lists.tails:
                start = at
                while (
                    at - start < MOST_WORDS and self._is_joined(start) and self._is_odd(start - 1)
                ):
                    start -= 1
                yield start, at + 1, lists.tails[word]
        for at, word in enumerate(self._words):
            if word in lists.heads and self._is_joined(at + 1) and self._is_odd(at + 1):
                # Without its title, a name is also found where it stands alone.
                label = lists.heads[word]
                yield at + (label == "NAME"), self._run_end(at + 1), label
        for _, stop, label in self._phrases(lists.before):
            yield stop, self._run_end(stop), label

    def _replies(self, prompt: str) -> Iterator[tuple[int, int, str]]:
        """A short reply to a question such as "where do you live"."""
        if prompt and len(self._words) <= SHORT_REPLY_WORDS:
            for _, _, label in _Text(prompt, self._lists)._phrases(self._lists.asked):
                for at in range(len(self._words)):
                    yield at, self._run_end(at), label

    def _listed(self) -> Iterator[tuple[int, int, str]]:
        yield from self._phrases(self._lists.known)
        for at, place in enumerate(self._places if self._lists.capitals_mark_names else ()):
            if place[0][:2].istitle() and self._is_joined(at) and self._is_odd(at):
                first = at - 1 if self._places[at - 1][0].istitle() and self._is_odd(at - 1) else at
                is_place = first and self._words[first - 1] in self._lists.links
                yield first, at + 1, "PLACE" if is_place else "NAME"

    def _phrases(self, labels: dict[str, str]) -> Iterator[tuple[int, int, str]]:
        for at, word in enumerate(self._words):
            if word not in self._lists.first_words:
                continue
            for stop in range(at + 1, min(at + MOST_WORDS + 1, len(self._words)) + 1):
                if label := labels.get(" ".join(self._words[at:stop])):
                    yield at, stop, label

    def _run_end(self, start: int) -> int:
        """Where the words that could be a name, from `start` on, end."""
        stop = start
        while stop - start < MOST_WORDS and self._is_odd(stop):
            if stop > start and not self._is_joined(stop):
                break
            stop += 1
        return stop

    def _is_odd(self, at: int) -> bool:
        if not 0 <= at < len(self._words):
            return False
        word = self._words[at]
        return len(word) > 1 and word.replace("'", "") not in self._lists.ordinary

    def _is_joined(self, at: int) -> bool:
        """Whether only a space parts this word from the one before."""
        if not 0 < at < len(self._words):
            return False
        start, stop = self._places[at - 1].end(), self._places[at].start()
        found = _JOINS.match(self._text, start)
        return bool(found and found.end() == stop)
