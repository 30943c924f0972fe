"""A game's events and state. It has seats, and does not know who sits in them.

Times are milliseconds on the room's clock.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from types import MappingProxyType
from typing import NamedTuple, Self

from arena.formats import Format
from arena.study.model import Study, milliseconds


class Ending(StrEnum):
    TIME = "time"
    EARLY_VERDICT = "early_verdict"
    MESSAGE_LIMIT = "message_limit"
    HOST = "host"
    REPORTED = "reported"
    SAFETY = "safety"
    TRANSCRIPT = "transcript"
    """The chat was another game's."""


class Concern(StrEnum):
    WITHHELD = "withheld"
    """A message that reached no partner."""
    REASON = "reason"
    """A verdict whose reason is worrying."""
    ANSWER = "answer"
    """A form with a worrying answer."""
    REPORTED = "reported"


# `Said` and `Game` are tuples: each message makes one of each, and a frozen dataclass is slow.


class Said(NamedTuple):
    n: int
    """Its place among all of the game's messages, from 0."""
    conversation: int
    seat: int
    command_id: str
    text: str
    shown_text: str
    at_ms: int
    typing_at_ms: int
    """When the sender starts to see the partner 'typing', whoever the partner is."""


@dataclass(frozen=True, slots=True)
class ChatEnded:
    ending: Ending
    at_ms: int


@dataclass(frozen=True, slots=True)
class Judged:
    seat: int
    command_id: str
    choice: str
    confidence: int
    reason: str
    at_ms: int
    chips: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Waived:
    seat: int


@dataclass(frozen=True, slots=True)
class SteppedOut:
    seat: int
    why: Ending


@dataclass(frozen=True, slots=True)
class Extended:
    """All the extra time so far."""

    chat_ms: int
    verdict_ms: int


@dataclass(frozen=True, slots=True)
class Alerted:
    """For the host alone. It changes nothing in the game."""

    seat: int
    command_id: str
    concern: Concern
    text: str
    at_ms: int


@dataclass(frozen=True, slots=True)
class Closed:
    """Every verdict is in, or the time for them has run out."""

    at_ms: int


Event = Said | ChatEnded | Judged | Waived | SteppedOut | Extended | Alerted | Closed

_NO_EXTRA_TIME = Extended(0, 0)


class Game(NamedTuple):
    id: str
    study: Study
    format: Format
    started_ms: int
    deadline_ms: int
    """When the chat ends or, after that, the time for verdicts."""
    transcripts: tuple[tuple[Said, ...], ...]
    ids_tried: set[tuple[int, str]]
    """Ids that may have been used, so that a new id needs no search. Shared by a game's states."""
    chat_end: ChatEnded | None = None
    verdicts: tuple[Judged, ...] = ()
    waived: tuple[int, ...] = ()
    stepped_out: Mapping[int, Ending] = MappingProxyType({})
    """Why each of these seats left early."""
    extra: Extended = _NO_EXTRA_TIME
    closed: bool = False

    @classmethod
    def begin(cls, game_id: str, study: Study, now: int, format: Format | None = None) -> Self:
        format = format or study.game_format
        transcripts = ((),) * len(format.conversations)
        return cls(game_id, study, format, now, 0, transcripts, set()).with_deadline()

    def with_deadline(self) -> Self:
        if self.chat_end:
            allowed_ms = milliseconds(self.study.verdict_seconds) + self.extra.verdict_ms
            return self._replace(deadline_ms=self.chat_end.at_ms + allowed_ms)
        allowed_ms = milliseconds(self.study.chat_seconds) + self.extra.chat_ms
        return self._replace(deadline_ms=self.started_ms + allowed_ms)

    @property
    def message_count(self) -> int:
        return sum(map(len, self.transcripts))

    def has_said(self, seat: int, command_id: str) -> bool:
        return (seat, command_id) in self.ids_tried and any(
            said.seat == seat and said.command_id == command_id
            for transcript in self.transcripts
            for said in transcript
        )

    def speaker(self, conversation: int) -> int:
        """The seat whose turn it is."""
        return self.format.conversations[conversation][len(self.transcripts[conversation]) % 2]

    def verdict_of(self, seat: int) -> Judged | None:
        for verdict in self.verdicts:
            if verdict.seat == seat:
                return verdict
        return None

    def is_over_for(self, seat: int) -> bool:
        """A judge never waits for the other's verdict, since only a person would take time."""
        if self.closed or seat in self.waived or seat in self.stepped_out:
            return True
        return self.verdict_of(seat) is not None

    def owes_message(self, seat: int) -> bool:
        return any(
            self.speaker(side.conversation) == seat for side in self.format.sides[seat].values()
        )

    def heard_from_all(self, seat: int) -> bool:
        """Whether each of this seat's partners has spoken."""
        return all(
            any(said.seat == side.partner for said in self.transcripts[side.conversation][:2])
            for side in self.format.sides[seat].values()
        )


def evolve(game: Game, event: Event) -> Game:
    match event:
        case Said():
            game.ids_tried.add((event.seat, event.command_id))
            transcripts = list(game.transcripts)
            transcripts[event.conversation] += (event,)
            return game._replace(transcripts=tuple(transcripts))
        case ChatEnded():
            return game._replace(chat_end=event).with_deadline()
        case Judged():
            return game._replace(verdicts=(*game.verdicts, event))
        case Waived():
            return game._replace(waived=(*game.waived, event.seat))
        case SteppedOut():
            return game._replace(stepped_out={**game.stepped_out, event.seat: event.why})
        case Extended():
            return game._replace(extra=event).with_deadline()
        case Alerted():
            return game
        case Closed():
            return game._replace(closed=True)


def evolve_all(game: Game, events: Iterable[Event]) -> Game:
    return reduce(evolve, events, game)
