"""Changes some keys of a study file, which keeps its comments."""

from collections.abc import Mapping

import tomlkit
from tomlkit.exceptions import ParseError

from arena.study.reader import normal
from arena.study.straighten import straighten


def edited(text: str, values: Mapping[str, object]) -> str:
    """None takes a key out."""
    try:
        document = tomlkit.parse(normal(text))
    except ParseError:
        document = tomlkit.parse(straighten(normal(text)))
    for key, value in values.items():
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    return tomlkit.dumps(document)
