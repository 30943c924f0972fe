"""Each game with its seats and verdicts, and what the rules make of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from sqlalchemy import and_, bindparam, exists, select

from arena.game.cast import Occupant, Outcome, outcome, subject
from arena.game.events import Ending, Judged
from arena.game.state import Game
from arena.store.dataset.source import (
    GAME,
    MESSAGE,
    OLDEST_FIRST,
    PLAYER,
    SEAT,
    VERDICT,
    Source,
    json_text,
)
from arena.study.model import Study


class Seat(NamedTuple):
    """A seat's row, joined with those of its game, verdict and player."""

    game_id: str
    round: int | None
    started_at: str
    ending: str | None
    chat_ms: int | None
    closed: bool
    interrupted: bool
    name: str
    player_id: str | None
    waited_ms: int | None
    waived: bool
    stepped_out: str | None
    fault: str | None
    pastes: int
    hidden_tabs: int
    reconnections: int
    bot_version: str | None
    bot_hash: str | None
    choice: str | None
    confidence: int | None
    reason: str | None
    chips: str | None  # as JSON
    erased: bool | None
    spoke: bool


_WITHDRAWN = select(PLAYER.c.id).where(PLAYER.c.room == bindparam("room"), PLAYER.c.erased)
_COLUMNS = {
    **{column.name: column for table in (VERDICT, GAME, SEAT) for column in table.columns},
    "chat_ms": GAME.c.chat_ended_ms - GAME.c.started_ms,
    "closed": GAME.c.closed_ms.is_not(None),
    "chips": json_text(VERDICT.c.chips),
    "erased": SEAT.c.player_id.in_(_WITHDRAWN),
    "spoke": exists().where(MESSAGE.c.game_id == SEAT.c.game_id, MESSAGE.c.seat == SEAT.c.seat),
}
_STANDING = attrgetter("closed", "waived", "stepped_out", "fault", "choice")
_SEATS = (
    select(*(_COLUMNS[name] for name in Seat._fields))
    .join_from(GAME, SEAT, SEAT.c.game_id == GAME.c.id)
    .outerjoin(VERDICT, and_(VERDICT.c.game_id == SEAT.c.game_id, VERDICT.c.seat == SEAT.c.seat))
    .where(GAME.c.room == bindparam("room"))
    .order_by(*OLDEST_FIRST, SEAT.c.seat)
)


@dataclass(frozen=True, slots=True)
class Position:
    """How a game stands for one seat. Its `outcome` names no game and no player."""

    outcome: Outcome
    is_over: bool
    partners: tuple[int, ...]
    subject: int
    conversation: str


class Play(NamedTuple):
    seats: list[Seat]
    positions: list[Position]

    @property
    def ending(self) -> str | None:
        """A witness steps out unseen, so the stored ending is then the judge's."""
        left = [seat.stepped_out for seat in self.seats if seat.stepped_out]
        if not left:
            return self.seats[0].ending
        return Ending.SAFETY.value if Ending.SAFETY in left else left[0]

    def partners(self, seat: int) -> list[Seat]:
        return [self.seats[partner] for partner in self.positions[seat].partners]


def plays(source: Source) -> Iterator[Play]:
    """A room's games, oldest first."""
    if source.streams:
        return _read(source)
    if source.plays is None:
        source.plays = list(_read(source))
    return iter(source.plays)


def _read(source: Source) -> Iterator[Play]:
    known: dict[object, list[Position]] = {}
    for _, rows in groupby(source.stream(_SEATS), itemgetter(0)):
        seats = list(map(Seat._make, rows))
        # Games come in few shapes, so the rules are asked once for each.
        shape = tuple([(not seat.player_id, _STANDING(seat)) for seat in seats])
        if shape not in known:
            known[shape] = _positions(source.study, seats)
        yield Play(seats, known[shape])


def _positions(study: Study, seats: list[Seat]) -> list[Position]:
    numbered = list(enumerate(seats))
    game = replace(
        Game.begin("", study, 0),
        verdicts=tuple(Judged(n, "", x.choice, 0, "", 0) for n, x in numbered if x.choice),
        waived=tuple(n for n, seat in numbered if seat.waived),
        stepped_out=tuple(n for n, seat in numbered if seat.stepped_out),
        closed=seats[0].closed,
    )
    cast = tuple(Occupant("", "anyone" if seat.player_id else None) for seat in seats)
    faulty = [n for n, seat in numbered if seat.fault]
    positions = []
    for n, _ in numbered:
        labels = {side.partner: label for label, side in game.format.sides[n].items()}
        about, result = subject(game, cast, n), outcome(game, cast, n, faulty)
        positions.append(Position(result, game.is_over_for(n), tuple(labels), about, labels[about]))
    return positions
