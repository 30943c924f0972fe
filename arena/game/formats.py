"""Each format is a table: its seats, who talks to whom, and what the judges are asked."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from string import ascii_uppercase


class Role(StrEnum):
    INTERROGATOR = "interrogator"
    WITNESS = "witness"


class Kind(StrEnum):
    HUMAN = "human"
    MACHINE = "machine"


class Question(Enum):
    HUMAN_OR_MACHINE = auto()
    WHICH_IS_HUMAN = auto()
    HOW_WELL_UNDERSTOOD = auto()


@dataclass(frozen=True)
class Side:
    """One seat's end of a conversation."""

    conversation: int
    partner: int


@dataclass(frozen=True)
class Format:
    seats: tuple[Role, ...]
    conversations: tuple[tuple[int, int], ...]
    """Pairs of seats. The first of each pair speaks first."""
    question: Question
    early_verdict: bool

    @cached_property
    def judges(self) -> tuple[int, ...]:
        return tuple(seat for seat, role in enumerate(self.seats) if role is Role.INTERROGATOR)

    @cached_property
    def judged(self) -> frozenset[int]:
        """The seats that a judge talks to: the witnesses, or both sides of a mutual game."""
        return frozenset(side.partner for seat in self.judges for side in self.sides[seat].values())

    @cached_property
    def sides(self) -> tuple[dict[str, Side], ...]:
        """For each seat, its conversations by label. Every seat's first one is its A."""
        return tuple(self._sides_of(seat) for seat in range(len(self.seats)))

    def choices(self, seat: int) -> tuple[str, ...]:
        return {
            Question.HUMAN_OR_MACHINE: tuple(Kind),
            Question.WHICH_IS_HUMAN: tuple(self.sides[seat]),
            Question.HOW_WELL_UNDERSTOOD: (),
        }[self.question]

    def _sides_of(self, seat: int) -> dict[str, Side]:
        sides = [
            Side(number, partner=second if seat == first else first)
            for number, (first, second) in enumerate(self.conversations)
            if seat in (first, second)
        ]
        return dict(zip(ascii_uppercase, sides, strict=False))


_I, _W = Role.INTERROGATOR, Role.WITNESS

FORMATS = {
    "two-party": Format((_I, _W), ((0, 1),), Question.HUMAN_OR_MACHINE, early_verdict=True),
    "three-party": Format(
        (_I, _W, _W), ((0, 1), (0, 2)), Question.WHICH_IS_HUMAN, early_verdict=True
    ),
    # Only people would leave early, so a mutual game runs its full time.
    "mutual": Format((_I, _I), ((0, 1),), Question.HUMAN_OR_MACHINE, early_verdict=False),
    "disclosed": Format((_I, _W), ((0, 1),), Question.HOW_WELL_UNDERSTOOD, early_verdict=False),
}
