"""What a seat can ask of a game, and how it is refused."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Say:
    seat: int
    id: str
    conversation: str
    text: str


@dataclass(frozen=True, slots=True)
class Judge:
    seat: int
    id: str
    choice: str
    confidence: int
    reason: str


@dataclass(frozen=True, slots=True)
class Waive:
    """A judge who will give no verdict says so, and the game need not wait for one."""

    seat: int


@dataclass(frozen=True, slots=True)
class Tick:
    """Asks for nothing but the deadlines that are due."""


Command = Say | Judge | Waive | Tick


class Refusal(Exception):
    """A request that changed nothing: a code for programs, and a sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
