"""Rebuilds games from their rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection
from sqlmodel import Session, col, select

from arena.formats import Format, reading_format
from arena.game.cast import Cast, Occupant, Outcome, outcome
from arena.game.pacing.learning import Sample
from arena.game.pacing.runs import samples_of
from arena.game.state import (
    ChatEnded,
    Closed,
    Ending,
    Event,
    Extended,
    Game,
    Judged,
    Said,
    SteppedOut,
    Waived,
    evolve_all,
)
from arena.store.imported import UNTIMED
from arena.store.tables import GameRow, MessageRow, RoomRow, SeatRow, VerdictRow
from arena.study.model import Study

CHUNK = 500

Part = TypeVar("Part", SeatRow, MessageRow, VerdictRow)

REMEMBERED_GAMES = 400


@dataclass(frozen=True, slots=True)
class StoredGame:
    row: GameRow
    seats: list[SeatRow]
    messages: list[MessageRow]
    verdicts: list[VerdictRow]

    @property
    def cast(self) -> Cast:
        return tuple(Occupant(seat.name, seat.player_id) for seat in self.seats)

    @property
    def faults(self) -> dict[int, str]:
        return {each.seat: each.fault for each in self.seats if each.fault}

    @property
    def latest_ms(self) -> int:
        row = self.row
        times = [each.at_ms for each in self.messages] + [each.at_ms for each in self.verdicts]
        return max(row.started_ms, row.chat_ended_ms or 0, row.closed_ms or 0, *times)

    def format(self, study: Study) -> Format:
        return reading_format(len(self.seats)) if self.row.source_game_id else study.game_format

    def outcome(self, study: Study, seat: int) -> Outcome:
        return outcome(self.restore(study), self.cast, seat, self.faults)

    def restore(self, study: Study) -> Game:
        row = self.row
        events: list[Event] = [Said(**_values(each, Said)) for each in self.messages]
        events.append(Extended(row.extra_chat_ms, row.extra_verdict_ms))
        if row.ending and row.chat_ended_ms is not None:
            events.append(ChatEnded(Ending(row.ending), row.chat_ended_ms))
        events += [Judged(**_values(each, Judged)) for each in self.verdicts]
        events += [Waived(each.seat) for each in self.seats if each.waived]
        events += [SteppedOut(x.seat, Ending(x.stepped_out)) for x in self.seats if x.stepped_out]
        if row.closed_ms is not None:
            events.append(Closed(row.closed_ms))
        rules = study.with_known_bot() if row.disclosed else study
        return evolve_all(Game.begin(row.id, rules, row.started_ms, self.format(rules)), events)


def games_of(
    connection: Connection,
    room: str | None,
    *where: ColumnElement[bool],
    messages_of: Collection[str] | None = None,
) -> Iterator[StoredGame]:
    """A room's games, oldest first. Open ones always have their messages."""
    with Session(connection) as session:
        # With no room given, the database uses `where` to find a few games, and scans nothing.
        query = select(GameRow).where(*where, *([GameRow.room == room] if room else []))
        query = query.order_by(col(GameRow.started_ms), col(GameRow.round), col(GameRow.id))
        for rows in session.exec(query.execution_options(yield_per=CHUNK)).partitions():
            ids = [row.id for row in rows]
            wanted = [
                row.id
                for row in rows
                if messages_of is None or row.closed_ms is None or row.id in messages_of
            ]
            seats = _by_game(session, SeatRow, ids, SeatRow.seat)
            messages = _by_game(session, MessageRow, wanted, MessageRow.n)
            verdicts = _by_game(session, VerdictRow, ids, VerdictRow.seat)
            for row in rows:
                yield StoredGame(row, seats[row.id], messages[row.id], verdicts[row.id])


def _by_game(
    session: Session, table: type[Part], ids: list[str], order: int
) -> dict[str, list[Part]]:
    parts: dict[str, list[Part]] = defaultdict(list)
    for part in session.exec(select(table).where(col(table.game_id).in_(ids)).order_by(col(order))):
        parts[part.game_id].append(part)
    return parts


def _values(row: MessageRow | VerdictRow, event: type[Said | Judged]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in event.__match_args__}


def latest_games(connection: Connection, room: str) -> list[StoredGame]:
    ids = select(GameRow.id).where(GameRow.room == room).order_by(col(GameRow.started_ms).desc())
    return list(games_of(connection, None, col(GameRow.id).in_(ids.limit(REMEMBERED_GAMES))))


def ended_samples(
    games: Iterable[StoredGame], study: Study, room: RoomRow
) -> list[Sequence[Sample]]:
    """For each game whose chat has ended. An interrupted one's gaps include reconnecting."""
    return [
        samples_of(stored.restore(study), stored.cast, stored.latest_ms, room.pauses_ms or ())
        for stored in games
        if stored.row.ending not in (None, Ending.TRANSCRIPT)
        and all(each.at_ms != UNTIMED for each in stored.messages)
        and not (stored.row.interrupted or any(each.erased for each in stored.messages))
    ]


def seat_in(connection: Connection, game_id: str, player_id: str) -> int | None:
    query = select(SeatRow.seat).where(SeatRow.game_id == game_id, SeatRow.player_id == player_id)
    return connection.scalar(query)


def was_stored(
    connection: Connection,
    table: type[MessageRow] | type[VerdictRow],
    game_id: str,
    seat: int,
    command_id: str,
) -> bool:
    query = select(table.game_id).where(
        table.game_id == game_id, table.seat == seat, table.command_id == command_id
    )
    return connection.execute(query).first() is not None
