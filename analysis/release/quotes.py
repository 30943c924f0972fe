"""Finds where a player who consented repeats the words of one who did not."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

WORDS_IN_A_ROW = 4
LETTERS_OF_A_WHOLE_MESSAGE = 12
LETTERS_OF_A_TELLING_WORD = 5

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"  # a character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
_MARKS = "\"'“”„‘’‚«»‹›「」『』"
# What ends "jokin'" opens no quotation.
_QUOTED = re.compile(f"(?!(?<=[^\\W{_UNSPACED}])['’])[{_MARKS}]([^{_MARKS}]+)[{_MARKS}]")


class Said(NamedTuple):
    author: object
    text: Any
    game: object = None
    at_ms: Any = None
    """Missing for a reason or an answer, which come after the chat."""


class Quotes:
    def __init__(self) -> None:
        self._games: dict[object, list[object]] = defaultdict(list)
        """Of each player."""
        self._private: dict[object, list[Said]] = defaultdict(list)
        """In each game."""

    def __bool__(self) -> bool:
        return bool(self._private)

    def note_player(self, player: object, game: object) -> None:
        if game not in (games := self._games[player]):
            games.append(game)

    def note_private(self, said: Said) -> None:
        if words := _words(said.text):
            self._private[said.game].append(said._replace(text=_spaced(words)))

    def quotes(self, said: Said) -> bool:
        """Whether it has a run of their words, a whole message, or some in quotation marks."""
        if not (heard := list(self._heard_before(said))):
            return False
        words = _words(said.text)
        runs = [words[n : n + WORDS_IN_A_ROW] for n in range(len(words) - WORDS_IN_A_ROW + 1)]
        marked = map(_words, _QUOTED.findall(_APOSTROPHE.sub("", str(said.text))))
        own, theirs = _spaced(words), "\n".join(heard)
        if any(_spaced(part) in theirs for part in (*runs, *marked) if part):
            return True
        whole = (each for each in heard if each in own)
        return any(len(each.replace(" ", "")) >= LETTERS_OF_A_WHOLE_MESSAGE for each in whole)

    def may_retell(self, said: Said) -> bool:
        """Whether it shares a long word or a number with them."""
        theirs = {word for each in self._heard_before(said) for word in each.split()}
        shared = theirs and theirs.intersection(_words(said.text))
        return any(len(word) >= LETTERS_OF_A_TELLING_WORD or word.isdigit() for word in shared)

    def _heard_before(self, said: Said) -> Iterator[str]:
        """From all of the author's games, since the tables do not always say which came first."""
        for game in self._games.get(said.author, ()) if said.text else ():
            for other in self._private.get(game, ()):
                is_timed = game == said.game and None not in (other.at_ms, said.at_ms)
                if not is_timed or other.at_ms <= said.at_ms:
                    yield other.text


def _words(text: object) -> list[str]:
    plain = unicodedata.normalize("NFKC", str(text or "")).casefold()
    return _WORD.findall(_APOSTROPHE.sub("", plain))


def _spaced(words: list[str]) -> str:
    """So that a search finds only whole words."""
    return f" {' '.join(words)} "
