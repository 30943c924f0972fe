"""Renames the files that a study names by path, since a path may hold its author's name."""

import re
from itertools import count
from pathlib import PureWindowsPath
from typing import Any

_ABSOLUTE = re.compile(r"(?:~\w*|[A-Za-z]:)?[\\/][^\s\\/]+[\\/][^\n]*[^\n\\/][\\/]?")
_WITHOUT_FOLDER = re.compile(r"(?:scripts/)?[^\\/]*")


def public_paths(settings: Any) -> dict[str, str]:
    """For each path among the witnesses' options, its place in the release."""
    named = [
        value
        for witness in ((settings or {}).get("witnesses") or {}).values()
        for key, given in witness.items()
        for value in (given if isinstance(given, list) else [given])
        if isinstance(value, str) and (key == "script" or _ABSOLUTE.fullmatch(value))
    ]
    taken = {PureWindowsPath(x).name.casefold() for x in named if _WITHOUT_FOLDER.fullmatch(x)}
    public = {}
    for value in dict.fromkeys(x for x in named if not _WITHOUT_FOLDER.fullmatch(x)):
        path = PureWindowsPath(value)  # which knows both separators
        names = (f"{path.stem}-{n}{path.suffix}" if n > 1 else path.name for n in count(1))
        name = next(each for each in names if each.casefold() not in taken)
        taken.add(name.casefold())
        public[value] = f"scripts/{name}"
    return public


def without_paths(text: str, paths: dict[str, str]) -> str:
    """A study file's comments included, and with backslashes doubled or not."""
    spellings = paths | {old.replace("\\", "\\\\"): new for old, new in paths.items()}
    pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(pattern, lambda found: spellings[found[0]], text) if paths else text
