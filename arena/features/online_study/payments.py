"""Who is owed what. These lists hold external ids, so they are no part of the dataset."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import chain

from sqlalchemy import ColumnElement, Connection, select

from arena.refusal import Refusal
from arena.rooms.room import Room
from arena.rooms.services import in_turns
from arena.store.progress import count_games, unclaimed_exits
from arena.store.results import PLAYER, Source
from arena.study.sections import Recruiter
from arena.text.spreadsheet import as_csv

PAGE = 1000
BONUSES_PER_REQUEST = 200

_PLAIN_ID = re.compile(r"[A-Za-z0-9][\w.@+-]*", re.ASCII)
_PROLIFIC_ID = re.compile("[0-9a-f]{24}")


@dataclass(frozen=True, slots=True)
class Participant:
    external_id: str
    id: str
    name: str
    erased: bool
    exit: str | None
    games: int
    missed: int
    successes: int
    no_chat: int
    study_id: str | None
    session_id: str | None


def participants(source: Source, *where: ColumnElement[bool]) -> list[Participant]:
    """One page of them, in the order of their external ids."""
    query = select(*PLAYER.c["external_id", "id", "name", "erased", "exit", "erased_successes"])
    query = query.add_columns(*PLAYER.c["recruiter_study", "recruiter_session"])
    query = query.where(PLAYER.c.room == source.code, PLAYER.c.external_id.is_not(None), *where)
    rows = source.connection.execute(query.order_by(PLAYER.c.external_id).limit(PAGE)).all()
    ids = [row.id for row in rows]
    exits, counts = unclaimed_exits(source, ids), count_games(source, ids)
    return [
        Participant(
            external_id=row.external_id,
            id=row.id,
            name=row.name,
            erased=row.erased,
            exit=row.exit or exits.get(row.id),
            games=counts.games[row.id],
            missed=counts.missed[row.id],
            successes=counts.successes[row.id] + row.erased_successes,
            no_chat=counts.no_chat[row.id],
            study_id=row.recruiter_study,
            session_id=row.recruiter_session,
        )
        for row in rows
    ]


def payment_list(room: Room) -> str:
    recruiter = room.study.prolific or Recruiter()

    def cells(row: Participant) -> list[object]:
        code = recruiter.code(row.exit) if row.exit else None
        owed = [row.exit, code, row.games, _bonus(row, recruiter)]
        return [row.external_id, *owed, row.missed, row.no_chat, row.study_id, row.session_id]

    header = ["external_id", "exit", "code", "games", "bonus", "missed"]
    header += ["no_chat", "study_id", "session_id"]
    return as_csv(chain([header], map(cells, _everyone(room))))


@dataclass(frozen=True, slots=True)
class BonusPart:
    """What one request to Prolific can pay."""

    study_id: str | None
    amounts: dict[str, Decimal]

    @property
    def lines(self) -> str:
        return "".join(f"{who},{amount}\n" for who, amount in self.amounts.items())


def bonuses(room: Room) -> tuple[list[BonusPart], list[str]]:
    """The parts of the bonus list, and the ids that have a bonus but are left out of it."""
    recruiter, everyone = room.study.prolific or Recruiter(), list(_everyone(room))
    payable, left_out = _payable(everyone), []
    by_study: dict[str | None, list[tuple[str, Decimal]]] = {}
    for row in in_turns(everyone):
        if (bonus := _bonus(row, recruiter)) and row in payable:
            by_study.setdefault(row.study_id, []).append((row.external_id, bonus))
        elif bonus:
            left_out.append(row.external_id)
    parts = [
        BonusPart(study_id, dict(amounts[start : start + BONUSES_PER_REQUEST]))
        for study_id, amounts in by_study.items()
        for start in range(0, len(amounts), BONUSES_PER_REQUEST)
    ]
    return parts, left_out


def bonus_list(room: Room, part: int | None = None) -> str:
    """All of it, or the part with this number, from 1."""
    parts, _ = bonuses(room)
    if part is None:
        return "".join(each.lines for each in parts)
    if not 1 <= part <= len(parts):
        raise Refusal("invalid_request", f"The bonus list has {len(parts)} parts, from 1.")
    return parts[part - 1].lines


def _payable(everyone: list[Participant]) -> set[Participant]:
    """Prolific refuses a whole list for one id that did not take part, such as a test's."""
    # The list has no quoting, so an id with a comma could pay somebody else.
    plain = {row for row in in_turns(everyone) if _PLAIN_ID.fullmatch(row.external_id)}
    recruited = {row for row in in_turns(plain) if _PROLIFIC_ID.fullmatch(row.external_id)}
    # An id that was pasted into the link by hand comes without a submission's.
    submitted = {row for row in recruited if _PROLIFIC_ID.fullmatch(row.session_id or "")}
    return (submitted if 2 * len(submitted) >= len(recruited) else recruited) or plain


def owed(db: Connection, code: str, player_id: str | None = None) -> list[str]:
    """A line for each participant with a bonus or a code. Whether it is paid is not known here."""
    source = Source.of(db, code)
    recruiter = source.study.prolific or Recruiter()
    only = [PLAYER.c.id == player_id] if player_id else []
    lines = []
    for row in _by_pages(lambda later: participants(source, later, *only)):
        bonus, completion = _bonus(row, recruiter), row.exit and recruiter.code(row.exit)
        if bonus or completion:
            who = row.external_id if _PLAIN_ID.fullmatch(row.external_id) else repr(row.external_id)
            ending = f"{row.exit or 'not finished'}{f' (code {completion})' if completion else ''}"
            lines.append(f"{who} in room {code}: bonus {bonus}, {ending}")
    return lines


def _everyone(room: Room) -> Iterator[Participant]:
    """A page at a time, so that other long reads get their turn."""
    code, study, read = room.code, room.study, room.services.store.read_apart
    return _by_pages(lambda later: read(lambda db: participants(Source(db, code, study), later)))


def _by_pages(page: Callable[[ColumnElement[bool]], list[Participant]]) -> Iterator[Participant]:
    last = ""
    while rows := page(PLAYER.c.external_id > last):
        yield from rows
        last = rows[-1].external_id


def _bonus(row: Participant, recruiter: Recruiter) -> Decimal:
    amount: Decimal = row.games * Decimal(str(recruiter.bonus_per_game))
    amount += row.successes * Decimal(str(recruiter.bonus_per_success))
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)
