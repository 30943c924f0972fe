"""What the surroundings tell a bot. The defaults suit a notebook or a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bots.access import Access
from bots.budget import Budget


@dataclass(frozen=True, slots=True)
class Line:
    """Something a person said in an earlier game, and that a bot may repeat."""

    id: str
    text: str
    author: str
    prompt: str | None = None
    """The message that a witness was answering; None for an interrogator's line."""


@dataclass(frozen=True, slots=True)
class Context:
    seed: int | None = None
    """With the same seed and inputs, a bot gives the same replies."""

    in_game: bool = False
    """In a game a bot writes as a person might: never a blank, never all in capitals."""

    max_chars: int | None = None
    """The longest reply that the game accepts."""

    partner: str | None = None
    """Who the bot is talking to: the author of all that it hears."""

    room_lines: Sequence[Line] = ()
    """What the room remembered when this game began, in the order in which it was heard."""

    budget: Budget = field(default_factory=Budget)
    access: Access = field(default_factory=Access)
