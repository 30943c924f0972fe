"""Case and final punctuation: the habits that a bot takes on for one game."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

# Guesses, for a room that has not yet heard anyone. Most phones add the capital themselves.
STYLE_STEP = "style"
"""The kind of the step with which a trace records a restyling."""

CAPITALS_CHANCE = 0.55
FULL_STOPS_CHANCE = 0.3
MARKS_CHANCE = 0.75

_SENTENCE_START = re.compile(r"""(^["'(¿¡]*|(?<!\.)[.!?] [¿¡]*)(\w)""")
_PRONOUN = re.compile(r"(?<![\w'.-])i(?![\w-]|\.\w)")
_ENDING = re.compile(r"(?<=[\w\"')])([.。]|[?!？！]+)$")
_LONG_DASH = re.compile(r"\s*[—―]\s*")


@dataclass(frozen=True, slots=True)
class Style:
    capitals: bool
    full_stops: bool
    marks: bool
    """Whether a question or an exclamation keeps its mark."""


def draw_style(rng: Random, capitals: bool | None = None, full_stops: bool | None = None) -> Style:
    """Draws whichever habits are not given."""
    if capitals is None:
        capitals = rng.random() < CAPITALS_CHANCE
    if full_stops is None:
        full_stops = capitals and rng.random() < FULL_STOPS_CHANCE
    return Style(capitals, full_stops, marks=full_stops or rng.random() < MARKS_CHANCE)


def restyle(text: str, style: Style, *, english: bool = True) -> str:
    text = _LONG_DASH.sub(" - ", text).strip()
    if style.capitals:
        text = _SENTENCE_START.sub(lambda found: found[1] + found[2].title(), text)
        text = _PRONOUN.sub("I", text) if english else text
    else:
        text = text.lower()
    if ending := _ENDING.search(text):
        kept = style.full_stops if ending[1] in ".。" else style.marks
        return text if kept else text[: ending.start()]
    return f"{text}." if style.full_stops and text[-1:].isalnum() else text


def starts_with_capital(text: str) -> bool | None:
    first = next((char for char in text if char.isalnum()), "")
    return first.isupper() if first.isupper() or first.islower() else None


def ends_with_stop(text: str) -> bool | None:
    """None for a question, a smiley or the like, which says nothing of the habit."""
    if text.endswith((".", "。")) and not text.endswith(".."):
        return True
    return False if text[-1:].isalnum() else None


def majority(habits: Iterable[bool | None]) -> bool | None:
    lead = sum(1 if habit else -1 for habit in habits if habit is not None)
    return lead > 0 if lead else None
