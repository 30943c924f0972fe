"""Random ids, room codes and players' names."""

import re
import unicodedata
from collections.abc import Collection, Container
from functools import cache
from hashlib import sha256
from random import Random

from arena import languages
from arena.text import MASK

# No digits, and no letter that handwriting or a projector makes into one, or into a U or V.
CODE_LETTERS = "CDFHJKMNPRTWXY"
CODE_LENGTH = 5
_RUDE_CODE = re.compile("FCK|FKN|FK[DR]|CNT|KNT|DCK|DYK|KKK|KYK|WNK|WTF|TWT|XXX|PRN|RTRD|CCK|NCK")
_ID_LETTERS = "bcdfghjkmnpqrstvwxz23456789"

PLAIN_NAMES = 300
"""Later players' names end in their number, so a room need remember no more than these."""


def new_id(prefix: str, rng: Random) -> str:
    return f"{prefix}_{''.join(rng.choices(_ID_LETTERS, k=12))}"


def new_code(taken: Container[str], rng: Random) -> str:
    while True:
        code = "".join(rng.choices(CODE_LETTERS, k=CODE_LENGTH))
        if code not in taken and not _RUDE_CODE.search(code):
            return code


def tidy_code(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()


def is_code(code: str) -> bool:
    return len(code) == CODE_LENGTH and set(code) <= set(CODE_LETTERS)


@cache
def all_names(language: str) -> list[str]:
    words = languages.load(language)["names"]
    return [
        words["order"].format(adjective=adjective, animal=animal)
        for adjective in words["adjectives"].split()
        for animal in words["animals"].split()
    ]


def new_name(number: int, taken: Container[str], language: str, rng: Random) -> str:
    while (name := rng.choice(all_names(language))) in taken:
        pass
    return name if number <= PLAIN_NAMES else f"{name} {number}"


def receipt(game_id: str) -> str:
    """Of the pupil whose first game this is. No other pupil knows that id."""
    digest = game_id.encode()
    while True:
        digest = sha256(digest).digest()
        letters = "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:8])
        if not _RUDE_CODE.search(letters):
            return f"{letters[:4]}-{letters[4:]}"


def without_names(text: str, language: str) -> str:
    """Masks every name that a player could have, so that a room's size does not matter."""
    return _names(language).sub(MASK, text)


@cache
def _names(language: str) -> re.Pattern[str]:
    """With or without accents, with anything or nothing between the words, and with a number."""

    def any_of(words: Collection[str]) -> str:
        spellings = (
            "".join(f"[{re.escape(x + unicodedata.normalize('NFD', x)[0])}]" for x in word)
            for word in sorted(set(words), key=len, reverse=True)
        )
        return f"(?:{'|'.join(spellings)})"

    first, second = zip(*map(str.split, all_names(language)), strict=True)
    return re.compile(rf"{any_of(first)}[\W_]*{any_of(second)}(?:\W?\d{{3,}})?", re.IGNORECASE)
