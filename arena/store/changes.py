"""Every write that the server makes, as a value that the lane can commit."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Executable, insert, update
from sqlmodel import SQLModel, col

from arena.game.events import ChatEnded, Closed, Event, Judged, Said, Waived
from arena.game.standing import Standing
from arena.store.tables import (
    GameRow,
    MessageRow,
    PlayerRow,
    RoomRow,
    SeatRow,
    SettingRow,
    VerdictRow,
)

Trace = list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Change:
    statement: Executable
    values: dict[str, Any] | None = None


def add(row: SQLModel) -> Change:
    return Change(insert(type(row)), row.model_dump())


def record(game_id: str, event: Event, trace: Trace | None = None) -> Change:
    match event:
        case Said():
            return Change(insert(MessageRow), {"game_id": game_id, "trace": trace, **asdict(event)})
        case Judged():
            return Change(insert(VerdictRow), {"game_id": game_id, **asdict(event)})
        case ChatEnded():
            return _set_game(game_id, ending=event.ending, chat_ended_ms=event.at_ms)
        case Waived():
            return _set_seat(game_id, event.seat, waived=True)
        case Closed():
            return _set_game(game_id, closed_ms=event.at_ms)


def reveal(game_id: str, seat: int) -> Change:
    return _set_seat(game_id, seat, revealed_by_host=True)


def interrupt_open_games() -> Change:
    return Change(update(GameRow).where(col(GameRow.closed_ms).is_(None)), {"interrupted": True})


def set_standing(player_id: str, standing: Standing) -> Change:
    return _set_player(
        player_id,
        game_id=standing.game,
        waiting_since_ms=standing.waiting_since_ms,
        exit=standing.exit,
    )


def set_token(player_id: str, token_hash: str) -> Change:
    return _set_player(player_id, token_hash=token_hash)


def set_fault(game_id: str, seat: int, fault: str) -> Change:
    return _set_seat(game_id, seat, fault=fault)


def set_clock(code: str, clock_ms: int) -> Change:
    return Change(update(RoomRow).where(col(RoomRow.code) == code), {"clock_ms": clock_ms})


def set_setting(name: str, value: str) -> Change:
    return Change(update(SettingRow).where(col(SettingRow.name) == name), {"value": value})


def _set_game(game_id: str, **values: object) -> Change:
    return Change(update(GameRow).where(col(GameRow.id) == game_id), values)


def _set_seat(game_id: str, seat: int, **values: object) -> Change:
    where = (col(SeatRow.game_id) == game_id, col(SeatRow.seat) == seat)
    return Change(update(SeatRow).where(*where), values)


def _set_player(player_id: str, **values: object) -> Change:
    return Change(update(PlayerRow).where(col(PlayerRow.id) == player_id), values)
