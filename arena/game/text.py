"""Checks on what players type, the same for people and bots."""

import re
import unicodedata

from arena.game.commands import Refusal
from arena.game.typography import plain

REASON_CHARS = 2000

# No database stores a lone surrogate, and some refuse NUL.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NO_INK = {"Zs", "Cf", "Mn", "Me"}


def is_storable(text: str) -> bool:
    return not _UNSTORABLE.search(text)


def check_text(text: str, what: str, limit: int) -> None:
    if not is_storable(text):
        raise Refusal("invalid_text", f"The {what} holds characters that are not valid Unicode.")
    if len(text) > limit:
        raise Refusal(
            "too_long", f"The {what} is too long: {len(text)} characters, and the limit is {limit}."
        )


def shown_message(text: str, limit: int) -> str:
    check_text(text, "message", limit)
    shown = plain(text)
    if all(unicodedata.category(char) in _NO_INK for char in shown):
        raise Refusal("blank", "The message is blank. Type something first.")
    return shown


def fit(text: str, limit: int) -> str:
    """Cuts a bot's reply at a word, as the message box would have stopped a person."""
    if len(text) <= limit:
        return text
    text = text.strip()[: limit + 1]
    return (text.rpartition(" ")[0] or text)[:limit].rstrip()
