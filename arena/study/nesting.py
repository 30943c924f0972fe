"""Reads TOML, unless it is nested so deeply that reading or quoting it would hold up the server."""

import re
import tomllib
from typing import Any

MAX_DEPTH = 50

# The time to parse a dotted key grows with the square of its parts, so this is found first.
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{MAX_DEPTH}}}")


def shallow_toml(text: str) -> dict[str, Any]:
    """Raises `RecursionError` past the limit, as tomllib does past its own."""
    if _LONG_KEY.search(text):
        raise RecursionError
    data = tomllib.loads(text)
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [x for values in inside for x in values if isinstance(x, dict | list)]
    if level:
        raise RecursionError
    return data
