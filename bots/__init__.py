"""Chat bots that explain themselves: text in, text and a trace out. Needs no server."""

from bots.access import Access
from bots.base import Bot, Reply, Step
from bots.budget import Budget
from bots.context import Context, Line
from bots.errors import BotError
from bots.registry import create, names

__all__ = [
    "Access",
    "Bot",
    "BotError",
    "Budget",
    "Context",
    "Line",
    "Reply",
    "Step",
    "create",
    "names",
]
