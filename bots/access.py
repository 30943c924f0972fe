"""A bot's way to the things that its options name."""

import os
from collections.abc import Callable
from pathlib import Path

from bots.errors import BotError


class Access:
    """Allows everything. A server overrides it, since a study may come from a stranger."""

    def read_file(self, name: str) -> bytes:
        try:
            return Path(name).expanduser().read_bytes()
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise BotError(f"Cannot read {name}: {cause}.") from error

    def read_installed(self, name: str, read: Callable[[], bytes]) -> bytes:
        """A script that came with a bot. A server keeps the first result under this name."""
        return read()

    def check_endpoint(self, url: str, key_variable: str | None) -> None:
        """Raise `BotError` unless this endpoint may be called, with the key in that variable."""

    def read_key(self, variable: str) -> str:
        if key := os.environ.get(variable, "").strip():
            return key
        raise BotError(f"The environment variable {variable} is not set. Put the API key in it.")
