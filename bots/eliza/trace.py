"""A trace that is only written out when someone reads it."""

from collections.abc import Sequence
from functools import cached_property
from typing import overload

from bots.base import Step
from bots.eliza.turn import Note

_HEAD, _TAIL = 40, 10


class Trace(Sequence[Step]):
    def __init__(self, notes: Sequence[Note]) -> None:
        self._notes = notes

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        omitted = len(self._notes) - _HEAD - _TAIL
        if omitted < 2:
            return tuple(note() for note in self._notes)
        return (
            *(note() for note in self._notes[:_HEAD]),
            Step("omitted", f"{omitted:,} more steps are left out here.", {"count": omitted}),
            *(note() for note in self._notes[-_TAIL:]),
        )

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self._steps[index]

    def __len__(self) -> int:
        return len(self._steps)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._steps == tuple(other)

    def __repr__(self) -> str:
        return repr(self._steps)
