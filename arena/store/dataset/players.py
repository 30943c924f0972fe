"""The table of players."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Exists, bindparam, case, exists, select

from arena.game.forms import YES, FormId
from arena.store.dataset.earlier import played_before
from arena.store.dataset.source import ANSWER, PLAYER, SEAT, Row, Source, json_text, parsed
from arena.store.progress import way_out

_IN_ROOM = PLAYER.c.room == bindparam("room")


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
_STAGE = case(*((reached, stage) for stage, reached in _STAGES.items()), else_="joined")
_CONSENT = (
    select(json_text(ANSWER.c.answers))
    .where(ANSWER.c.player_id == PLAYER.c.id, ANSWER.c.form == FormId.CONSENT.value)
    .order_by(ANSWER.c.n.desc())
    .limit(1)
)
_PLAYERS = (
    select(
        *PLAYER.c["id", "name", "external_id", "joined_at", "erased"],
        _CONSENT.scalar_subquery(),
        _STAGE,
    )
    .where(_IN_ROOM)
    .order_by(PLAYER.c.joined_at, PLAYER.c.id)
)


def players(source: Source) -> Iterator[Row]:
    veterans = played_before(source)
    for row in source.stream(_PLAYERS.add_columns(way_out(source.study))):
        player_id, name, external_id, joined_at, erased, answers, stage, reason = row
        consent = parsed(answers)
        yield {
            "player_id": player_id,
            "room": source.room.code,
            "name": name,
            "exit": reason,
            "external_id": external_id,
            "joined_at": joined_at,
            "stage": stage,
            "consent_version": _accepted_version(consent),
            "may_publish": _may_publish(consent),
            "played_before": player_id in veterans,
            "erased": erased,
        }


def progress(source: Source) -> Iterator[Row]:
    """Only how far each player got, which is all that a report reads."""
    query = _PLAYERS.with_only_columns(PLAYER.c.id, _STAGE, way_out(source.study)).order_by(None)
    room = source.room.code
    for player_id, stage, reason in source.stream(query):
        yield {"player_id": player_id, "room": room, "exit": reason, "stage": stage}


def _accepted_version(consent: Mapping[str, Any] | None) -> object:
    return consent.get("version") if consent and consent.get("consent") == YES else None


def _may_publish(consent: Mapping[str, Any] | None) -> bool | None:
    """Refusing to take part, and withdrawing, both say no."""
    if consent is None or (consent.get("consent") == YES and "publish" not in consent):
        return None
    return consent.get("publish") == YES
