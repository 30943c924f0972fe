"""What is wrong with a script, where, and how to mend it."""

from typing import NamedTuple

from bots.errors import BotError


class Place(NamedTuple):
    line: int
    column: int

    @classmethod
    def at_end(cls, source: str) -> "Place":
        lines = source.rstrip().split("\n")
        return cls(len(lines), len(lines[-1]) + 1)


class Fault(NamedTuple):
    place: Place
    problem: str
    cure: str

    def __str__(self) -> str:
        return f"line {self.place.line}, column {self.place.column}: {self.problem} {self.cure}"


class ScriptError(BotError):
    """A fault for which a script is refused."""

    def __init__(self, place: Place, problem: str, cure: str) -> None:
        self.fault = Fault(place, problem, cure)
        super().__init__(str(self.fault))
