"""The table of players."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Exists, bindparam, case, exists, select

from arena.game.cast import Outcome
from arena.game.forms import YES, Answer, FormId
from arena.game.record import Record
from arena.store.dataset.earlier import played_before
from arena.store.dataset.plays import plays
from arena.store.dataset.source import ANSWER, PLAYER, SEAT, Row, Source

_IN_ROOM = PLAYER.c.room == bindparam("room")
_SURVEYED = [Answer("", FormId.SURVEY, None, {}, passed=True)]


def _passed(form: FormId) -> Exists:
    return exists().where(
        ANSWER.c.player_id == PLAYER.c.id, ANSWER.c.form == form.value, ANSWER.c.passed
    )


_STAGES = {
    "surveyed": _passed(FormId.SURVEY),
    "played": exists().where(SEAT.c.player_id == PLAYER.c.id),
    "waited": PLAYER.c.has_waited,
    "passed_check": _passed(FormId.CHECK),
    "consented": _passed(FormId.CONSENT),
}
_CONSENT = (
    select(ANSWER.c.answers)
    .where(ANSWER.c.player_id == PLAYER.c.id, ANSWER.c.form == FormId.CONSENT.value)
    .order_by(ANSWER.c.n.desc())
    .limit(1)
)
_PLAYERS = (
    select(
        *PLAYER.c["id", "name", "exit", "external_id", "joined_at", "erased"],
        _CONSENT.scalar_subquery(),
        case(*((reached, stage) for stage, reached in _STAGES.items()), else_="joined"),
    )
    .where(_IN_ROOM)
    .order_by(PLAYER.c.joined_at, PLAYER.c.id)
)


def players(source: Source) -> Iterator[Row]:
    veterans, study = played_before(source), source.study
    outcomes: Mapping[str, dict[str, Outcome]] | None = None
    for row in source.stream(_PLAYERS):
        player_id, name, way_out, external_id, joined_at, erased, consent, stage = row
        if way_out is None and study.matching == "queue" and stage in ("played", "surveyed"):
            # Someone who closes the tab after their last step has completed all the same.
            outcomes = _outcomes(source) if outcomes is None else outcomes
            record = Record(outcomes[player_id], answers=_SURVEYED if stage == "surveyed" else [])
            way_out = (earned := record.earned_exit(study)) and earned.value
        yield {
            "player_id": player_id,
            "room": source.room.code,
            "name": name,
            "exit": way_out,
            "external_id": external_id,
            "joined_at": joined_at,
            "stage": stage,
            "consent_version": _accepted_version(consent),
            "may_publish": _may_publish(consent),
            "played_before": player_id in veterans,
            "erased": erased,
        }


def _accepted_version(consent: Mapping[str, Any] | None) -> object:
    return consent.get("version") if consent and consent.get("consent") == YES else None


def _may_publish(consent: Mapping[str, Any] | None) -> bool | None:
    """Refusing to take part, and withdrawing, both say no."""
    if consent is None or (consent.get("consent") == YES and "publish" not in consent):
        return None
    return consent.get("publish") == YES


def _outcomes(source: Source) -> Mapping[str, dict[str, Outcome]]:
    outcomes: dict[str, dict[str, Outcome]] = defaultdict(dict)
    for play in plays(source):
        for seat, position in zip(*play, strict=True):
            if seat.player_id and position.is_over:
                outcomes[seat.player_id][seat.game_id] = position.outcome
    return outcomes
