"""Erases one player. Rows stay wherever a count or a turn rests on them."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, update
from sqlmodel import col, select

from arena.game.forms import FormId, free_text
from arena.game.standing import Exit
from arena.store import changes
from arena.store.erasure.scrub import note_due
from arena.store.erasure.spread import Trail, trails_of
from arena.store.progress import way_out
from arena.store.tables import (
    AlertRow,
    AnswerRow,
    MessageRow,
    PlayerAlertRow,
    PlayerRow,
    RoomRow,
    ScriptRow,
    SeatRow,
    VerdictRow,
)
from arena.study.model import Study


@dataclass(slots=True)
class Erased:
    games: list[str]
    """All that were changed, their own and other people's."""
    exit: Exit | None
    messages: int = 0
    quotes: int = 0
    """Other people's and bots' messages, reasons, answers and alerts."""
    verdicts: int = 0
    forms: int = 0
    scripts: int = 0


def records_of(connection: Connection, wanted: str) -> list[tuple[str, str]]:
    """The room and player id for a player id or, failing that, for each use of an external id."""
    query = select(PlayerRow.room, PlayerRow.id).order_by(col(PlayerRow.joined_at))
    found = connection.execute(query.where(PlayerRow.id == wanted)).all()
    found = found or connection.execute(query.where(PlayerRow.external_id == wanted)).all()
    return [(room, player_id) for room, player_id in found]


def erase_player(connection: Connection, room: str, player_id: str) -> Erased:
    """The external id stays, since someone who withdraws is still paid."""
    settings = connection.scalar(select(RoomRow.settings).where(RoomRow.code == room))
    study = Study.model_validate(settings)
    trails = trails_of(connection, room, player_id)
    reason = _settle_exit(connection, study, player_id, trails)
    erased = Erased([trail.game.row.id for trail in trails], reason)
    for trail in trails:
        _erase_messages(connection, trail, erased)
        _erase_remarks(connection, trail, erased)
        _erase_quoting_answers(connection, study, trail, erased)
        if trail.own_seat is not None:
            _vacate(connection, study, trail, trail.own_seat, erased)
    answers = update(AnswerRow).where(col(AnswerRow.player_id) == player_id)
    erased.forms = connection.execute(answers.values(answers={})).rowcount
    alerts = update(PlayerAlertRow).where(col(PlayerAlertRow.player_id) == player_id)
    connection.execute(alerts.values(text=""))
    scripts = update(ScriptRow).where(col(ScriptRow.player_id) == player_id)
    erased.scripts = connection.execute(scripts.values(text="", entered=False)).rowcount
    _apply(connection, changes.set_room(room, slide=None))
    note_due(connection)
    return erased


def forget_player(connection: Connection, room: str, player_id: str) -> Erased:
    """From outside the server, which finds its memory of the room stale and reloads it."""
    stale = update(RoomRow).where(col(RoomRow.code) == room).values(epoch=RoomRow.epoch + 1)
    connection.execute(stale)
    erased = erase_player(connection, room, player_id)
    ids = dict.fromkeys(("external_id", "recruiter_study", "recruiter_session"))
    _apply(connection, changes.edit(PlayerRow, player_id, erased_successes=0, **ids))
    return erased


def _settle_exit(
    connection: Connection, study: Study, player_id: str, trails: list[Trail]
) -> Exit | None:
    query = select(way_out(study), PlayerRow.waiting_since_ms).where(PlayerRow.id == player_id)
    reason, waiting_since_ms = connection.execute(query).one()
    playing = any(x.own_seat is not None and x.game.row.closed_ms is None for x in trails)
    if not reason and (playing or waiting_since_ms is not None):
        reason = Exit.LEFT
    settled = changes.edit(PlayerRow, player_id, erased=True, exit=reason, waiting_since_ms=None)
    _apply(connection, settled)
    return Exit(reason) if reason else None


def _erase_messages(connection: Connection, trail: Trail, erased: Erased) -> None:
    blank = {"text": "", "shown_text": "", "trace": None, "erased": True}
    for said in trail.game.messages:
        if said.n in trail.messages and not said.erased:
            _apply(connection, changes.edit(MessageRow, said.game_id, said.n, **blank))
            erased.messages += said.seat == trail.own_seat
            erased.quotes += said.seat != trail.own_seat


def _erase_remarks(connection: Connection, trail: Trail, erased: Erased) -> None:
    """An alert stays without its text: the host must still learn that something was wrong."""
    game_id = trail.game.row.id
    for verdict in trail.game.verdicts:
        if verdict.seat != trail.own_seat and trail.is_quoted_in(verdict.reason):
            _apply(connection, changes.edit(VerdictRow, game_id, verdict.seat, reason=""))
            erased.quotes += 1
    alerts = select(AlertRow.id, AlertRow.seat, AlertRow.text).where(AlertRow.game_id == game_id)
    for alert_id, seat, text in connection.execute(alerts).all():
        if text and (seat == trail.own_seat or trail.is_quoted_in(text)):
            _apply(connection, changes.edit(AlertRow, alert_id, text=""))
            erased.messages += seat == trail.own_seat
            erased.quotes += seat != trail.own_seat


def _erase_quoting_answers(
    connection: Connection, study: Study, trail: Trail, erased: Erased
) -> None:
    """A survey may well ask what gave the partner away."""
    seats = trail.game.seats
    others = [each.player_id for each in seats if each.player_id and each.seat != trail.own_seat]
    query = select(AnswerRow.player_id, AnswerRow.n, AnswerRow.answers)
    query = query.where(col(AnswerRow.player_id).in_(others), AnswerRow.form == FormId.SURVEY)
    for player_id, n, answers in connection.execute(query).all():
        typed = free_text(study, FormId.SURVEY, answers)
        if quoting := {key for key, text in typed.items() if trail.is_repeated_in(text)}:
            kept = {key: answer for key, answer in answers.items() if key not in quoting}
            _apply(connection, changes.edit(AnswerRow, player_id, n, answers=kept))
            erased.quotes += len(quoting)
    alerts = select(PlayerAlertRow.id, PlayerAlertRow.text)
    alerts = alerts.where(col(PlayerAlertRow.player_id).in_(others))
    for alert_id, text in connection.execute(alerts).all():
        if trail.is_repeated_in(text):
            _apply(connection, changes.edit(PlayerAlertRow, alert_id, text=""))
            erased.quotes += 1


def _vacate(connection: Connection, study: Study, trail: Trail, seat: int, erased: Erased) -> None:
    stored, game = trail.game, trail.game.restore(study)
    if not game.chat_end:
        _apply(connection, changes.edit(SeatRow, game.id, seat, fault=Exit.LEFT))
    if not game.verdict_of(seat):
        return
    if stored.outcome(study, seat).correct:
        people = col(PlayerRow.id).in_([each.player for each in stored.cast if each.player])
        kept = update(PlayerRow).values(erased_successes=PlayerRow.erased_successes + 1)
        connection.execute(kept.where(people))
    # Waived, so that the game stays over for them and the witness is not told that they left.
    _apply(connection, changes.edit(SeatRow, game.id, seat, waived=True))
    own = (col(VerdictRow.game_id) == game.id, col(VerdictRow.seat) == seat)
    erased.verdicts += connection.execute(delete(VerdictRow).where(*own)).rowcount


def _apply(connection: Connection, change: changes.Change) -> None:
    connection.execute(change.statement, change.values)
