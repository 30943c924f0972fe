"""A bot's way to the things that its options name."""

from pathlib import Path

from bots.errors import BotError


class Access:
    """Allows everything. A server overrides it, since a study may come from a stranger."""

    def read_file(self, name: str) -> bytes:
        try:
            return Path(name).expanduser().read_bytes()
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise BotError(f"Cannot read {name}: {cause}.") from error
