"""Random ids, room codes and players' names."""

import re
from collections.abc import Container
from random import Random

# No digits, and no letter that handwriting or a projector makes into one, or into a U or V.
CODE_LETTERS = "CDFHJKMNPRTWXY"
CODE_LENGTH = 5
_RUDE_CODE = re.compile("FCK|FKN|FK[DR]|CNT|KNT|DCK|DYK|KKK|KYK|WNK|WTF|TWT|XXX|PRN|RTRD|CCK|NCK")
_ID_LETTERS = "bcdfghjkmnpqrstvwxz23456789"

_ADJECTIVES = """Amber Bold Brave Bright Calm Clever Cosmic Curious Daring Eager Fearless Gentle
Golden Happy Jolly Keen Kind Lively Lucky Merry Mighty Nimble Noble Polar Quick Quiet Rapid Silver
Sunny Swift Wise Witty"""
_ANIMALS = """Alpaca Badger Bison Cheetah Condor Crane Dolphin Eagle Falcon Finch Fox Gazelle Gecko
Heron Ibex Jaguar Koala Lemur Lynx Marten Narwhal Ocelot Otter Owl Panda Penguin Puffin Raven Robin
Tiger Toucan Wombat"""
_NAMES = [f"{first} {second}" for first in _ADJECTIVES.split() for second in _ANIMALS.split()]


def new_id(prefix: str, rng: Random) -> str:
    return f"{prefix}_{''.join(rng.choices(_ID_LETTERS, k=12))}"


def new_code(taken: Container[str], rng: Random) -> str:
    while True:
        code = "".join(rng.choices(CODE_LETTERS, k=CODE_LENGTH))
        if code not in taken and not _RUDE_CODE.search(code):
            return code


def tidy_code(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()


def new_name(taken: Container[str], rng: Random) -> str:
    name = base = rng.choice(_NAMES)
    for _ in range(5):
        if name in taken:
            name = base = rng.choice(_NAMES)
    while name in taken:
        name = f"{base} {rng.randrange(2, 100_000)}"
    return name
