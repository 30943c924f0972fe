"""Finds the witnesses with a special part: the people, ELIZA and Echo."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from analysis.tables import Settings

_PEOPLE = re.compile(
    r"(the |a )?(real )?(humans?|people|persons?|mensch(en)?|humains?|humanos?|umano|mens)"
    r"( (witness(es)?|beings?|players?|baseline|control))?( \d+| [a-z])?"
)


class Roles(NamedTuple):
    kinds: Mapping[str, str]
    eliza: str | None
    echo: str | None


def find_roles(
    sizes: Mapping[str, int], stated: Mapping[str, str], studies: Iterable[Settings]
) -> Roles:
    """`sizes` has each witness's number of verdicts, and `stated` its kind in the table."""
    bots = {
        name: witness.get("bot") or name
        for study in studies
        for name, witness in study.get("witnesses", {}).items()
        if name != "human"
    }
    people = {name for name in sizes if stated[name] == "human"}
    people = people or {name for name in sizes if name not in bots and _sounds_human(name)}
    machines = {name: n for name, n in sizes.items() if name not in people}
    kinds = {name: "human" if name in people else "machine" for name in sizes}
    return Roles(kinds, _played_by("eliza", machines, bots), _played_by("echo", machines, bots))


def _sounds_human(name: str) -> bool:
    return bool(_PEOPLE.fullmatch(" ".join(_words(re.sub(r"\(.*\)", "", name)))))


def _played_by(bot: str, sizes: Mapping[str, int], bots: Mapping[str, str]) -> str | None:
    """Of several, the one that is plainly named so, and else the one with the most verdicts."""

    def plays(name: str) -> bool:
        if name in bots:
            return bots[name] == bot
        words = _words(name)
        return bool({bot, f"{bot}bot"} & {*words, "".join(words)})

    def preference(name: str) -> tuple[bool, bool, int]:
        return sizes[name] > 0, _words(name) == [bot], sizes[name]

    return max(filter(plays, sorted(sizes)), key=preference, default=None)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", name).casefold())
