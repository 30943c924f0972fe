"""The checks on a message's words, the same for people and bots. They are lists, so miss things."""

import re
from collections.abc import Callable

from arena.text import MASK
from arena.text.filters import contacts, swearing, worry
from arena.text.filters.letters import Span, fold, origins

__all__ = ["contact_details", "is_worrying", "mask", "without_masks"]

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_OVERRIDE = "\u202e"
_OVERRIDDEN = re.compile(f"{_OVERRIDE}[^\u202c\n]*")
_STARS = r"\*{3,}+(?: \*{3,}+)*"
# Each takes along the marks that belong to it, which would otherwise show where it stood.
_MASKS = re.compile(
    rf"(?<=[.!?]) {_STARS}[.!?]+"
    rf"""|(?:,? )?(?:"{_STARS}"|'{_STARS}'|\({_STARS}\)|\*{{3,}}+(?:'s)?)(?!\w)|\*{{3,}}"""
)

Finder = Callable[[str, str], list[Span]]


def is_worrying(text: str, language: str) -> bool:
    """Whether the message suggests self-harm or abuse, and so must reach no partner."""
    if _OVERRIDE in text:
        text += " \n" + "".join(text[at] for at in _screen_order(text))
    return worry.shows_a_sign(fold(text), language)


def mask(text: str, language: str) -> str:
    """Replaces slurs, obscenities and ways to reach somebody.

    Marks that change the direction of writing are dropped, so that a screen shows what was checked.
    """
    if spans := _spans(_unwanted, text, language):
        pieces: list[str] = []
        done = 0
        for start, end in sorted(spans):
            if not pieces or start > done:
                pieces += [text[done:start], MASK]
            done = max(done, end)
        text = "".join(pieces) + text[done:]
    return text if text.isascii() else _DIRECTION_MARKS.sub("", text)


def without_masks(masked: str, language: str) -> str:
    """Closes the gaps, so that nothing shows that a word was masked."""
    if MASK not in masked:
        return masked
    closed = _MASKS.sub("", masked).lstrip(" ,.:;!?").rstrip()
    # The pieces on both sides of a gap may join into something that must be masked too.
    return closed if closed and mask(closed, language) == closed else "..."


def contact_details(text: str, language: str) -> list[Span]:
    return _spans(contacts.find, text, language)


def _unwanted(folded: str, language: str) -> list[Span]:
    return swearing.find(folded, language) + contacts.find(folded, language)


def _spans(find: Finder, text: str, language: str) -> list[Span]:
    """What is found in the text as it is stored, or as a screen would show it."""
    spans = _stored_spans(find, text, language)
    if _OVERRIDE in text:
        order = _screen_order(text)
        for start, end in _stored_spans(find, "".join(text[at] for at in order), language):
            spans.append((min(order[start:end]), max(order[start:end]) + 1))
    return spans


def _stored_spans(find: Finder, text: str, language: str) -> list[Span]:
    if not (spans := find(fold(text), language)):
        return spans
    origin = origins(text)
    return [(origin[start], max(origin[end], origin[end - 1] + 1)) for start, end in spans]


def _screen_order(text: str) -> list[int]:
    """The characters' positions from left to right: a right-to-left override reverses its run."""
    order = list(range(len(text)))
    for run in _OVERRIDDEN.finditer(text):
        order[run.start() : run.end()] = reversed(range(*run.span()))
    return order
