"""Each room's `arena report --json`, kept until its games change."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from arena.game.commands import Refusal
from arena.live.room import Room
from arena.store import lesson
from arena.web.children import is_busy, run_module
from arena.web.site import site

RETRY_MS = 15_000

Report = dict[str, Any]


@dataclass
class _Kept:
    of_games: tuple[int, ...] | None = None
    of_forms: int = 0
    report: Report = field(default_factory=dict)
    counting: threading.Lock = field(default_factory=threading.Lock)
    is_due: bool = False
    failed_ms: int | None = None


_kept: WeakKeyDictionary[Room, _Kept] = WeakKeyDictionary()


def current(room: Room) -> Report:
    """Waits for the count, if one is needed."""
    return _count(room, site().database)


def anticipate(room: Room) -> None:
    """For numbers that nobody may ever ask for, so they must not queue ahead of a projector's."""
    if not is_busy():
        _prepare(room)


def _prepare(room: Room) -> None:
    """Counts in the background."""
    kept, database, clock = _of(room), site().database, room.services.clock

    def count() -> None:
        try:
            with suppress(Refusal):
                _count(room, database)
        finally:
            kept.is_due = False

    if not kept.is_due and (kept.failed_ms is None or clock.now_ms() > kept.failed_ms + RETRY_MS):
        kept.is_due = True
        clock.call_later(0, count)


def at_hand(room: Room) -> Report | None:
    """Never waits. While forms come in it lags behind them, but it is never of other games."""
    kept, (of_games, of_forms) = _of(room), _revision(room)
    if (kept.of_games, kept.of_forms) != (of_games, of_forms):
        _prepare(room)
    return kept.report if kept.of_games == of_games else None


def has_failed(room: Room) -> bool:
    return _of(room).failed_ms is not None


def _count(room: Room, database: object) -> Report:
    kept = _of(room)
    with kept.counting:
        # Read first: a game that changes meanwhile then makes the result count as old.
        revision = _revision(room)
        if (kept.of_games, kept.of_forms) != revision:
            try:
                output = run_module(
                    "arena", "report", "--json", "--room", room.code, database=database
                )
            except Refusal:
                kept.failed_ms = room.services.clock.now_ms()
                raise
            kept.report, kept.failed_ms = json.loads(output), None
            kept.of_games, kept.of_forms = revision
        return kept.report


def _of(room: Room) -> _Kept:
    return _kept.setdefault(room, _Kept())


def _revision(room: Room) -> tuple[tuple[int, ...], int]:
    return room.services.lane.read(lambda db: lesson.revision(db, room.code))
