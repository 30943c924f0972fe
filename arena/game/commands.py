"""What a seat can ask of a game, and how it is refused."""

from dataclasses import dataclass

from arena.game.events import Ending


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
    chips: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Waive:
    """A judge who will give no verdict says so, and the game need not wait for one."""

    seat: int


@dataclass(frozen=True, slots=True)
class Report:
    seat: int
    id: str
    reason: str


@dataclass(frozen=True, slots=True)
class StepOut:
    seat: int
    why: Ending


@dataclass(frozen=True, slots=True)
class Extend:
    """More time for the chat or, once that has ended, for the verdict."""

    ms: int


@dataclass(frozen=True, slots=True)
class EndChat:
    pass


@dataclass(frozen=True, slots=True)
class EndVerdicts:
    pass


@dataclass(frozen=True, slots=True)
class Tick:
    """Asks for nothing but the deadlines that are due."""


Command = Say | Judge | Waive | Report | StepOut | Extend | EndChat | EndVerdicts | Tick


class Refusal(Exception):
    """A request that changed nothing: a code for programs, and a sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
