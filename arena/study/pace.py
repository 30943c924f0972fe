"""What a room has learned about how its people write. A study may carry it, frozen."""

from typing import Annotated

from pydantic import Field

from arena.study.section import Section

Seconds = Annotated[float, Field(gt=0, le=10_000_000)]
Chars = Annotated[float, Field(ge=0, le=100_000)]
Power = Annotated[float, Field(ge=0, le=1)]


class PersonPace(Section):
    """One person in one game. Times are adjusted to messages of the usual length."""

    seconds: list[Seconds] = []
    unanswered_seconds: Seconds | None = None
    """How long the last message had waited when the chat ended."""
    spoke_first: bool = False
    capitals: bool | None = None
    full_stops: bool | None = None


class Pace(Section):
    """A reply's time grows as a power of its length, and of the length of what it answers."""

    usual_seconds: Seconds
    usual_chars: Annotated[Chars, Field(ge=1)]
    usual_heard_chars: Chars
    chars_power: Power
    heard_power: Power
    bot_chars: dict[str, Annotated[Chars, Field(ge=1)]] = {}
    people: list[PersonPace] = []
