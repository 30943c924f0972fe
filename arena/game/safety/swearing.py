"""Finds slurs and obscenities, whole or broken up by spaces and dots."""

import re
from functools import lru_cache

from arena.game.safety.letters import Span
from arena.game.safety.vocabulary import Vocabulary, outline, vocabulary

# The ending of a contraction stays on its word, or "who're" and "it's hit" would be joined up.
_WORD = re.compile(r"(?:[^\W_]|[@$])+(?:[!|*#+]+(?:[^\W_]|[@$])+)*(?:'(?:[stdm]|re|ll|ve)\b)?")
_PARTS = re.compile(r"[^\W_]+"), re.compile(r"[^\W\d_]+")
_WIDEST_GAP = 3
_ONE_LETTER_WORDS = ("a", "i", "u", "y")


def find(text: str, language: str) -> list[Span]:
    known = vocabulary(language)
    words = _WORD.findall(text)
    readings = [_read(word, known) for word in words]
    joined = [
        (first, last)
        for first, (_, begins_one) in enumerate(readings)
        if begins_one and (last := _last_piece(words, first, known))
    ]
    if not joined and not any(inner for inner, _ in readings):
        return []
    places = [match.span() for match in _WORD.finditer(text)]
    spans = [
        (at + start, at + end)
        for (at, _), (inner, _) in zip(places, readings, strict=True)
        for start, end in inner
    ]
    spans += [
        (places[first][0], places[last][1])
        for first, last in joined
        if all(places[n + 1][0] - places[n][1] <= _WIDEST_GAP for n in range(first, last))
    ]
    excused = {at for match in known.innocent_phrases.finditer(text) for at in range(*match.span())}
    return [(start, end) for start, end in spans if not {start, end - 1} <= excused]


@lru_cache(maxsize=16384)
def _read(word: str, known: Vocabulary) -> tuple[tuple[Span, ...], bool]:
    """What to mask within a word, and whether it could be the first piece of a listed one."""
    begins_one = outline(word) in known.beginnings
    if word.isalpha():
        is_bad = known.is_listed(word) or known.has_root(word)
        return ((0, len(word)),) if is_bad else (), begins_one
    stem = word.partition("'")[0]
    if known.is_listed(stem) or known.has_root(stem) or known.is_starred(stem):
        return ((0, len(stem)),), begins_one
    parts = (part for pattern in _PARTS for part in pattern.finditer(stem))
    # Three letters turn up by chance among the digits of an id.
    found = (part.span() for part in parts if len(part[0]) > 3 and known.is_listed(part[0]))
    return tuple(found), begins_one


def _last_piece(words: list[str], first: int, known: Vocabulary) -> int:
    """The last of the words that join up with the first into a listed one, or 0."""
    so_far = outline(words[first])
    if first and len(so_far) == 1 and outline(words[first - 1]) == so_far:
        return 0  # The run was followed from its start.
    ends = []
    for last in range(first + 1, len(words)):
        piece = outline(words[last])
        so_far += piece.removeprefix(so_far[-1])
        if so_far not in known.beginnings:
            break
        ends.append(last)
    return next((last for last in ends[:-17:-1] if _is_broken_word(words, first, last, known)), 0)


def _is_broken_word(words: list[str], first: int, last: int, known: Vocabulary) -> bool:
    pieces = words[first : last + 1]
    word = "".join(pieces)
    if not known.is_listed(word) or 2 * sum(map(str.isdigit, word)) >= len(word):
        return False
    if len(word) > len(pieces):
        is_whole = any(known.is_listed(piece) for piece in (pieces[0], pieces[-1]))
        return len(outline(word)) > 3 and not is_whole and not any(map(str.isdigit, pieces))
    # A short word may be part of a longer one that is being spelled out: "c l a s s".
    around = words[max(first - 1, 0) : first] + words[last + 1 : last + 2]
    is_part = any(len(other) == 1 and other not in _ONE_LETTER_WORDS for other in around)
    return not is_part or len(word) > 4 or known.has_root(word)
