"""One language's slurs and obscenities, and whether a word is a spelling of one."""

import re
from itertools import groupby

from arena.game.safety import lists
from arena.game.safety.letters import AS_LETTERS, STAND_INS, squeeze
from arena.game.safety.memo import Memo

_ALSO = STAND_INS | {"l": "1|", "u": "v", "n": "ñ", "i": "1!|l"}
_SAME_SHAPE = AS_LETTERS | str.maketrans("lvñ", "iun")
_MEASURE = re.compile(r"\d+|\d\d+[a-z]{1,2}")
_STARRED = re.compile(r"[a-z]+(?:[*#]+[a-z]+)+")


# What all spellings of a word share, so that a look-up can rule out nearly every word.
outline = Memo(lambda word: squeeze(word.translate(_SAME_SHAPE))).__getitem__


class Vocabulary:
    def __init__(self, language: str) -> None:
        everyone = lists.load("swearing")
        own = everyone.get(language, everyone["en"])
        words, roots, innocent = (
            {word for each in everyone.values() for word in each[key].split()}
            for key in ("words", "roots", "innocent")
        )
        self._innocent = innocent | set(own["innocent_here"].split())
        self._words = (words | roots | set(own["only_here"].split())) - self._innocent
        self._by_outline: dict[str, list[str]] = {}
        for word in self._words:
            self._by_outline.setdefault(outline(word), []).append(_spellings(word))
        self._root_outlines = re.compile("|".join(map(outline, roots)))
        self._roots = re.compile("|".join(_spellings(root, inside=True) for root in roots))
        phrases = [phrase for each in everyone.values() for phrase in each["innocent_phrases"]]
        self.innocent_phrases = re.compile(rf"\b(?:{'|'.join(phrases)})\b")
        self.beginnings = {key[:n] for key in self._by_outline for n in range(1, len(key) + 1)}

    def is_listed(self, word: str) -> bool:
        patterns = self._by_outline.get(outline(word))
        if not patterns or word in self._innocent or _MEASURE.fullmatch(word):
            return False
        return any(re.fullmatch(pattern, word) for pattern in patterns)

    def has_root(self, word: str) -> bool:
        if not self._root_outlines.search(outline(word)) or not self._roots.search(word):
            return False
        return not word.startswith(tuple(w for w in self._innocent if self._roots.search(w)))

    def is_starred(self, word: str) -> bool:
        """Whether it is a listed word with stars for some of its letters."""
        if not 4 <= len(word) <= 14 or not _STARRED.fullmatch(word):
            return False
        return any(
            all(typed in (letter, "*", "#") for typed, letter in zip(word, listed, strict=True))
            for listed in self._words
            if listed[0] == word[0] and len(listed) == len(word)
        )


def _spellings(word: str, inside: bool = False) -> str:
    """Letters may be repeated but not dropped, which keeps "Niger" and "as" apart from the list."""
    runs = [(f"[{letter}{_ALSO.get(letter, '')}]", len(list(run))) for letter, run in groupby(word)]
    parts = [f"{letters}{{{count},}}" for letters, count in runs]
    if inside:  # A search would otherwise walk a long first run once from each of its letters.
        parts[0] = runs[0][0] * runs[0][1]
    return "".join(parts)
