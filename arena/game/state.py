"""A game's state. It has seats, and does not know who sits in them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

from arena.game.events import ChatEnded, Closed, Event, Judged, Said, Waived
from arena.game.formats import FORMATS, Format
from arena.study.model import Study, milliseconds


@dataclass(frozen=True, slots=True)
class Game:
    id: str
    study: Study
    format: Format
    started_ms: int
    transcripts: tuple[tuple[Said, ...], ...]
    chat_end: ChatEnded | None = None
    verdicts: tuple[Judged, ...] = ()
    waived: tuple[int, ...] = ()
    closed: bool = False

    @classmethod
    def begin(cls, game_id: str, study: Study, now: int) -> Self:
        table = FORMATS[study.format]
        return cls(game_id, study, table, now, transcripts=((),) * len(table.conversations))

    @property
    def deadline_ms(self) -> int:
        """When the chat ends or, after that, the time for verdicts."""
        if self.chat_end:
            return self.chat_end.at_ms + milliseconds(self.study.verdict_seconds)
        return self.started_ms + milliseconds(self.study.chat_seconds)

    @property
    def message_count(self) -> int:
        return sum(map(len, self.transcripts))

    def speaker(self, conversation: int) -> int:
        """The seat whose turn it is."""
        return self.format.conversations[conversation][len(self.transcripts[conversation]) % 2]

    def verdict_of(self, seat: int) -> Judged | None:
        return next((verdict for verdict in self.verdicts if verdict.seat == seat), None)

    def is_over_for(self, seat: int) -> bool:
        """A judge never waits for the other's verdict, since only a person would take time."""
        return self.closed or seat in self.waived or self.verdict_of(seat) is not None


def evolve(game: Game, event: Event) -> Game:
    match event:
        case Said():
            transcripts = list(game.transcripts)
            transcripts[event.conversation] += (event,)
            return replace(game, transcripts=tuple(transcripts))
        case ChatEnded():
            return replace(game, chat_end=event)
        case Judged():
            return replace(game, verdicts=(*game.verdicts, event))
        case Waived():
            return replace(game, waived=(*game.waived, event.seat))
        case Closed():
            return replace(game, closed=True)


def evolve_all(game: Game, events: Iterable[Event]) -> Game:
    return reduce(evolve, events, game)
