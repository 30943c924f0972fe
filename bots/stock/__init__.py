"""Stock phrases: what a bot says when it has nothing better. One file holds each language."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, get_args

import regex

from bots.context import Context
from bots.errors import BotError
from bots.wording import fit, gist

Language = Literal["en", "fr", "de", "it", "pt", "es", "nl"]


@dataclass(frozen=True, slots=True)
class Stock:
    hellos: tuple[str, ...]
    """The words with which a greeting begins."""

    openers: tuple[str, ...]
    phrases: tuple[str, ...]

    care: tuple[str, ...]
    """Answers to talk of self-harm or abuse."""

    worrying: tuple[str, ...]
    """Patterns for such talk, in lower case and without accents or apostrophes."""

    harmless: tuple[str, ...] = ()
    """Patterns for everyday phrases that would match those, and are set aside first."""

    def is_greeting(self, text: str) -> bool:
        words = " ".join(regex.findall(r"\p{L}+", text.casefold()))
        return f"{words} ".startswith(tuple(f"{hello} " for hello in self.hellos))


@cache
def load(language: Language) -> Stock:
    if language not in get_args(Language):
        choices = ", ".join(get_args(Language))
        raise BotError(f"There are no stock phrases in '{language}'. Choose from: {choices}.")
    lists = tomllib.loads((files(__name__) / f"{language}.toml").read_text("utf-8"))
    return Stock(**{name: tuple(items) for name, items in lists.items()})


def fitting(phrases: Iterable[str], context: Context) -> list[str]:
    """The phrases within the game's limit. They are cut only if that leaves no choice."""
    fitted = {phrase: fit(phrase, context) for phrase in phrases}
    whole = [phrase for phrase, text in fitted.items() if text == phrase]
    return whole if len(whole) > 2 else [text for text in fitted.values() if gist(text)]
