"""What the surroundings tell a bot. The defaults suit a notebook or a terminal."""

from dataclasses import dataclass, field

from bots.access import Access


@dataclass(frozen=True, slots=True)
class Context:
    seed: int | None = None
    """With the same seed and inputs, a bot gives the same replies."""

    in_game: bool = False
    """In a game a bot writes as a person might: never a blank, never all in capitals."""

    max_chars: int | None = None
    """The longest reply that the game accepts."""

    access: Access = field(default_factory=Access)
