"""An API key, held so that it cannot be shown by accident."""

import json

import regex

from bots.access import Access
from bots.errors import BotError

SHORT = 8
"""A shorter key is a placeholder such as "x", which must not be struck out of every word."""


class Key:
    def __init__(self, variable: str | None, access: Access) -> None:
        self._value = ""
        if variable is None:
            return
        # The error leaves the value out, since the usual mistake is to paste the key itself.
        if not regex.fullmatch(r"[A-Z_][A-Z0-9_]*", variable):
            raise BotError(
                "The option 'key_variable' takes the name of an environment variable, in capitals, "
                "such as OPENAI_API_KEY. Put the key itself in that variable."
            )
        self._value = access.read_key(variable)
        if not regex.fullmatch(r"[!-~]+", self._value):
            raise BotError(f"The key in {variable} has a space or an odd character. Copy it again.")

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._value}"} if self._value else {}

    def hide(self, text: str) -> str:
        """The text without the key, as it is or as JSON writes it."""
        if not self._value:
            return text
        escaped = json.dumps(self._value)[1:-1]
        forms = "|".join(map(regex.escape, (self._value, escaped, escaped.replace("/", "\\/"))))
        pattern = rf"(?<!\w)(?:{forms})(?!\w)" if len(self._value) < SHORT else forms
        return regex.sub(pattern, "[key]", text, flags=regex.IGNORECASE)
