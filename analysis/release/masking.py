"""Masks contact details, and whatever the game's filter masked, wherever their words went."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache
from itertools import groupby
from typing import Any

from analysis.release import contact_details
from analysis.release.contact_details import Span

MASK = "***"
Finder = Callable[[str], Iterable[Span]]
Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
_ESCAPE = re.compile(r"(\\[nrt])")
_TEXTS_REMEMBERED = 50_000
_TELLING_LETTERS = 5
_TELLING_LETTERS_FROM_A_BOT = 3
# Parts of many addresses, which alone point to nobody.
_COMMON = re.compile(
    "at|dot|the|com|org|net|www|https?|gmail|hotmail|outlook|yahoo|icloud"
    "|street|road|avenue|lane|drive|close|way|court|place|calle|strasse"
)
_NOT_WORDING = ("kind", "author", "line")


class Masking:
    """Learns every detail first, since a bot may repeat one in pieces, or in another game.

    A whole detail is masked anywhere. Its single words may be ordinary elsewhere, so they are
    masked only within the scopes in which it was written: a game, and its author's texts.
    """

    def __init__(self, find_more: Finder) -> None:
        # Each text is searched twice: when it is noted, and when it is masked.
        self._find = lru_cache(_TEXTS_REMEMBERED)(
            lambda text: (*contact_details.details(text), *find_more(text))
        )
        self._phrases: set[Words] = set()
        self._lengths: dict[str, set[int]] = defaultdict(set)
        """The lengths of the phrases, by their first word."""
        self._details: dict[object, set[Words]] = defaultdict(set)

    def hide(self, secret: str) -> None:
        """Has `secret` masked in every text, whatever its case and the marks between its words."""
        if len("".join(words := _words(secret))) >= _TELLING_LETTERS:
            self._phrases.add(words)
            self._lengths[words[0]].add(len(words))

    def note(self, scopes: Iterable[object], text: Any, shown: Any = None) -> None:
        if not isinstance(text, str):
            return
        spans = [*self._find(text), *self._phrase_spans(text)]
        found = [_words(text[start:end]) for start, end in spans]
        if was_filtered(text, shown):
            typed = _words(text)
            changes = SequenceMatcher(None, typed, _words(shown), autojunk=False).get_opcodes()
            found += [typed[start:end] for change, start, end, *_ in changes if change != "equal"]
        for words in filter(None, found):
            if len(words) > 1 or not words[0].isalpha():
                self.hide(" ".join(words))
            for scope in filter(None, scopes):
                self._details[scope].add(words)

    def text(self, text: Any, scopes: Iterable[object], *, by_bot: bool = False) -> Any:
        if not isinstance(text, str):
            return text
        spans = [*self._find(text), *self._phrase_spans(text)]
        if known := self._known(scopes):
            shortest = _TELLING_LETTERS_FROM_A_BOT if by_bot else _TELLING_LETTERS
            for run in _runs(text, known, misspelt=by_bot):
                words = tuple(word[0].casefold() for word in run)
                telling = "".join(word for word in words if not _COMMON.fullmatch(word))
                if len(telling) >= shortest or words in known:
                    spans.append((run[0].start(), run[-1].end()))
        return _masked(text, spans)

    def trace(self, trace: Any, scopes: Iterable[object]) -> Any:
        """Every word of a detail goes, however short: a trace lists a message word by word."""
        known, whole = self._known(scopes), "\n".join(wording(trace))
        spans = [*contact_details.sure_details(whole), *self._phrase_spans(whole)]
        known |= {_words(whole[start:end]) for start, end in spans}

        def masked(text: str) -> str:
            runs = _runs(text, known, misspelt=True)
            return _masked(text, [(run[0].start(), run[-1].end()) for run in runs])

        return _reworded(trace, masked) if known else trace

    def _known(self, scopes: Iterable[object]) -> set[Words]:
        return {words for scope in scopes for words in self._details.get(scope, ())}

    def _phrase_spans(self, text: str) -> Iterator[Span]:
        words = _words(text)
        if self._lengths.keys().isdisjoint(words):
            return
        places = list(_WORD.finditer(text))
        for at, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if (whole := words[at : at + length]) in self._phrases:
                    yield places[at].start(), places[at + len(whole) - 1].end()


def was_filtered(text: Any, shown: Any) -> bool:
    return isinstance(shown, str) and MASK in shown and _words(str(text)) != _words(shown)


def mask_source(text: str) -> str:
    """Masks a study or a script so that it still works. An escape such as \\n ends a word there."""
    return "".join(
        _masked(part, contact_details.sure_details(part)) for part in _ESCAPE.split(text)
    )


def _words(text: str) -> Words:
    return tuple(map(str.casefold, _WORD.findall(text)))


def _runs(text: str, known: Collection[Words], *, misspelt: bool) -> Iterator[list[re.Match[str]]]:
    """The details' words that follow one another. A bot may also cut, join or mistype them."""
    pieces = {word for words in known for word in words}
    long = [piece for piece in pieces if len(piece) >= 5 and not _COMMON.fullmatch(piece)]
    joined = " ".join(map("".join, known))

    def is_piece(found: re.Match[str]) -> bool:
        word = found[0].casefold()
        if word in pieces or not misspelt or len(word) < 4:
            return word in pieces
        return word in joined or bool(get_close_matches(word, long, n=1, cutoff=0.8))

    return (list(run) for is_run, run in groupby(_WORD.finditer(text), is_piece) if is_run)


def _masked(text: str, spans: Iterable[Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if not parts or start > done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join(parts) + text[done:]


def wording(value: Any, but: Collection[str] = _NOT_WORDING) -> list[str]:
    """The texts within a JSON value, `but` for those under these keys."""
    texts: list[str] = []
    stack = [value]
    while stack:
        if isinstance(each := stack.pop(), str):
            texts.append(each)
        elif isinstance(each, dict):
            stack += [x for key, x in each.items() if key not in but]
        elif isinstance(each, (list, tuple)):
            stack += each
    return texts[::-1]


def _reworded(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: x if key in _NOT_WORDING else _reworded(x, change) for key, x in value.items()}
    if isinstance(value, list | tuple):
        return [_reworded(each, change) for each in value]
    return change(value) if isinstance(value, str) else value
