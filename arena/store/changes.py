"""Every write that the server makes, as a value that the writer can commit."""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any, TypeVar

from sqlalchemy import (
    Executable,
    Table,
    Update,
    bindparam,
    case,
    exists,
    insert,
    literal,
    select,
    text,
    update,
)
from sqlmodel import SQLModel, col

from arena.game.forms import Answer
from arena.game.participant import Status
from arena.game.state import (
    Alerted,
    ChatEnded,
    Closed,
    Concern,
    Event,
    Extended,
    Judged,
    Said,
    SteppedOut,
    Waived,
)
from arena.store.tables import (
    AlertRow,
    AnswerRow,
    GameRow,
    MessageRow,
    PlayerAlertRow,
    PlayerRow,
    RoomRow,
    SeatRow,
    VerdictRow,
    time_of_alert,
)

Trace = list[dict[str, Any]]

SET_SETTING = text(
    "INSERT INTO setting (name, value) VALUES (:name, :value) "
    "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
)

R = TypeVar("R", bound=SQLModel)


@dataclass(slots=True)
class Change:
    statement: Executable
    values: dict[str, Any] | None = None


def add(row: SQLModel) -> Change:
    values = row.model_dump()
    if values.get("id", "") is None:
        del values["id"]  # PostgreSQL numbers a row only if no id is given, not even NULL.
    return Change(_insert(type(row)), values)


def edit(table: type[SQLModel], *key: object, **values: object) -> Change:
    """Sets columns of the row that has this primary key."""
    return Change(_update(table), {f"key_{n}": part for n, part in enumerate(key)} | values)


def record(game_id: str, event: Event, trace: Trace | None = None) -> Change:
    match event:
        case Said():
            values = dict(event._asdict(), game_id=game_id, trace=trace, erased=False)
            return Change(_insert(MessageRow), values)
        case Judged():
            return Change(_insert(VerdictRow), _fields(event) | {"game_id": game_id})
        case ChatEnded():
            return edit(GameRow, game_id, ending=event.ending, chat_ended_ms=event.at_ms)
        case Waived():
            return edit(SeatRow, game_id, event.seat, waived=True)
        case SteppedOut():
            return edit(SeatRow, game_id, event.seat, stepped_out=event.why)
        case Extended():
            return edit(
                GameRow, game_id, extra_chat_ms=event.chat_ms, extra_verdict_ms=event.verdict_ms
            )
        case Alerted():
            return _alert_once(game_id, event)
        case Closed():
            return edit(GameRow, game_id, closed_ms=event.at_ms)


def add_answer(player_id: str, n: int, answer: Answer, now: int) -> Change:
    values = _fields(answer) | {"player_id": player_id, "n": n, "at_ms": now}
    values["game_id"] = values.pop("game")
    return Change(_insert(AnswerRow), values)


def set_status(player_id: str, status: Status) -> Change:
    since_ms = status.waiting_since_ms
    waited = {} if since_ms is None else {"has_waited": True}
    return edit(
        PlayerRow,
        player_id,
        game_id=status.game,
        waiting_since_ms=since_ms,
        exit=status.exit,
        **waited,
    )


def set_room(code: str, **values: object) -> Change:
    return edit(RoomRow, code, **values)


def mark_interrupted(game_id: str) -> Change:
    return edit(GameRow, game_id, interrupted=True)


def count_reconnection(game_id: str, seat: int) -> Change:
    return Change(_seat(game_id, seat).values(reconnections=SeatRow.reconnections + 1))


def raise_counts(game_id: str, seat: int, **totals: int) -> Change:
    """A total never falls, so one that is sent twice or late does no harm."""
    columns = _table(SeatRow).columns
    values = {name: case((columns[name] < n, n), else_=columns[name]) for name, n in totals.items()}
    return Change(_seat(game_id, seat).values(values))


def _alert_once(game_id: str, event: Alerted) -> Change:
    key = f"{game_id} {event.seat} {event.concern} {event.command_id}"
    values = {
        "id": f"a_{sha256(key.encode()).hexdigest()[:20]}",
        "game_id": game_id,
        "seat": event.seat,
        "kind": event.concern.value,
        "text": event.text,
        "at_ms": event.at_ms,
        "seen": False,
        "raised_at": time_of_alert(),
    }
    new = select(*map(literal, values.values())).where(
        ~exists().where(col(AlertRow.id) == values["id"])
    )
    return Change(insert(AlertRow).from_select(list(values), new))


def _seat(game_id: str, seat: int) -> Update:
    return update(SeatRow).where(col(SeatRow.game_id) == game_id, col(SeatRow.seat) == seat)


# One statement object for each table, so that the writer can send many rows at once.


@cache
def _insert(row_type: type[SQLModel]) -> Executable:
    return insert(_table(row_type))


@cache
def _update(row_type: type[SQLModel]) -> Executable:
    table = _table(row_type)
    keys = (column == bindparam(f"key_{n}") for n, column in enumerate(table.primary_key))
    return update(table).where(*keys)


def _table(row_type: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(row_type.__tablename__)]


def _fields(event: Judged | Answer) -> dict[str, Any]:
    return {name: getattr(event, name) for name in event.__match_args__}


def draft(table: type[R], **values: object) -> R:
    """A row without the ORM's costly tracking. It can be read and passed to `add`, no more."""
    row: R = table.__new__(table)
    vars(row).update(_defaults(table), **values)
    return row


@cache
def _defaults(table: type[SQLModel]) -> dict[str, Any]:
    fields = table.model_fields.items()
    return {name: field.default for name, field in fields if not field.is_required()}


def form_alert(player_id: str, n: int, text: str, now: int) -> Change:
    """`n` is the form's place among the player's."""
    alert_id = f"f_{player_id}_{n}"
    row = PlayerAlertRow(
        id=alert_id, player_id=player_id, kind=Concern.ANSWER, text=text, at_ms=now
    )
    return add(row)
