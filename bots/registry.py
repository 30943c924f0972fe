"""Finds bots by name. The built-in ones register as a third party's do."""

import inspect
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from bots.base import Bot
from bots.context import Context
from bots.errors import BotError

GROUP = "arena.bots"


def names() -> list[str]:
    """The names of all installed bots."""
    return sorted(entry_points(group=GROUP).names)


def create(name: str, context: Context | None = None, /, **options: object) -> Bot:
    """Start a conversation with the bot of this name, checking its options first."""
    bot_class = _load(name)
    parameters = _option_parameters(bot_class)
    for key, parameter in parameters.items():
        if parameter.default is parameter.empty and key not in options:
            raise BotError(f"The bot '{name}' needs the option '{key}'.")
    checked = {key: _check_option(name, key, value) for key, value in options.items()}
    return bot_class(context or Context(), **checked)


@cache
def _load(name: str) -> type[Bot]:
    if name not in names():
        raise BotError(f"There is no bot called '{name}'. {_hint(name, names())}")
    try:
        bot_class = entry_points(group=GROUP)[name].load()
    except Exception as error:
        raise BotError(f"The bot '{name}' is installed but fails to load: {error}") from error
    if not (isinstance(bot_class, type) and issubclass(bot_class, Bot)):
        raise BotError(f"The entry point '{name}' must name a subclass of bots.Bot.")
    return bot_class


@cache
def _option_parameters(bot_class: type[Bot]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(bot_class, eval_str=True).parameters
    return {key: each for key, each in parameters.items() if each.kind is each.KEYWORD_ONLY}


@cache
def _validator(name: str, key: str) -> TypeAdapter[Any]:
    parameter = _option_parameters(_load(name))[key]
    annotation = Any if parameter.annotation is parameter.empty else parameter.annotation
    return TypeAdapter(annotation, config=ConfigDict(strict=True, arbitrary_types_allowed=True))


def _check_option(name: str, key: str, value: object) -> object:
    known = _option_parameters(_load(name))
    if key not in known:
        raise BotError(f"The bot '{name}' has no option '{key}'. {_hint(key, known)}")
    try:
        return _validator(name, key).validate_python(value)
    except ValidationError as error:
        problem = error.errors()[0]["msg"].removeprefix("Input ")
        raise BotError(f"The option '{key}' of the bot '{name}' {problem}.") from error


def _hint(wrong: str, choices: Iterable[str]) -> str:
    known = list(choices)
    if nearest := get_close_matches(wrong.lower(), known, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(known)}." if known else "It takes none."
