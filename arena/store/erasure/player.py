"""Erases one player's words, also where a bot or another person has repeated them.

Rows stay wherever a count or a turn rests on them.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    delete,
    exists,
    true,
    update,
)
from sqlmodel import col, select

from arena.game.exclusions import ALWAYS
from arena.game.forms import FormId, free_text
from arena.game.participant import Exit
from arena.game.state import ChatEnded, Closed, Ending, Event, Waived
from arena.store import changes, redactions
from arena.store.erasure.finding import Search, WordsInGame, words_of
from arena.store.erasure.scrub import note_due
from arena.store.games import StoredGame, games_of
from arena.store.progress import unclaimed_exits
from arena.store.results import GAME, Source
from arena.store.tables import (
    AlertRow,
    AnswerRow,
    MessageRow,
    PlayerAlertRow,
    PlayerRow,
    RoomRow,
    ScriptRow,
    SeatRow,
    TagRow,
    VerdictRow,
)
from arena.study.model import Study


@dataclass(slots=True)
class Erased:
    games: list[str]
    """All that were changed, their own and other people's."""
    exit: Exit | None
    waits_for: set[str] = field(default_factory=set)
    """The open games that keep the words until they close."""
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


def erase_player(
    connection: Connection,
    room: str,
    player_id: str,
    search: Search | None = None,
    *,
    games_run: bool = False,
) -> Erased:
    """The external id stays, since someone who withdraws is still paid.

    Lines that vanish would tell a judge that a person wrote them. So while `games_run`, a game
    that awaits a verdict keeps its words, and this must be called again once it has closed.
    Otherwise such a game is closed without a verdict.
    """
    source = Source.of(connection, room)
    study, studies = source.study, _studies(connection)
    affected = words_of(connection, room, player_id, search)
    reason = _settle_exit(source, player_id, affected)
    erased = Erased([words.game.row.id for words in affected], reason)
    for words in affected:
        judges = words.judges_deciding(study)
        if judges and games_run:
            erased.waits_for.add(words.game.row.id)
        else:
            _erase_messages(connection, words, erased)
            _close_unjudged(connection, words.game, judges)
        _erase_quotes(connection, words, GAME.c.id == words.game.row.id, studies, erased)
        _erase_from_readings(connection, [words], studies, erased)
        if words.own_seat is not None:
            readings = select(GAME.c.id).where(GAME.c.source_game_id == words.game.row.id)
            readers = update(SeatRow).where(
                col(SeatRow.game_id).in_(readings), col(SeatRow.seat) == 0
            )
            connection.execute(readers.values(excluded=ALWAYS))
            _vacate(connection, study, words, words.own_seat, erased)
    answers = update(AnswerRow).where(col(AnswerRow.player_id) == player_id)
    erased.forms = connection.execute(answers.values(answers={})).rowcount
    alerts = update(PlayerAlertRow).where(col(PlayerAlertRow.player_id) == player_id)
    connection.execute(alerts.values(text=""))
    scripts = update(ScriptRow).where(col(ScriptRow.player_id) == player_id)
    erased.scripts = connection.execute(scripts.values(text="", entered=False)).rowcount
    redactions.drop_erased(connection, room)
    waits = bool(erased.waits_for)
    _apply(connection, changes.edit(PlayerRow, player_id, erasure_waits=waits, earlier_ids=None))
    _apply(connection, changes.set_room(room, slide=None))
    note_due(connection)
    return erased


def forget_player(
    connection: Connection,
    room: str,
    player_id: str,
    search: Search | None = None,
    *,
    games_run: bool = False,
) -> Erased:
    """From outside the server, which finds its memory of the room stale and reloads it."""
    stale = update(RoomRow).where(col(RoomRow.code) == room).values(epoch=RoomRow.epoch + 1)
    connection.execute(stale)
    erased = erase_player(connection, room, player_id, search, games_run=games_run)
    ids = dict.fromkeys(("external_id", "recruiter_study", "recruiter_session"))
    _apply(connection, changes.edit(PlayerRow, player_id, erased_successes=0, **ids))
    return erased


def unfinished_erasures(connection: Connection) -> list[tuple[str, str]]:
    """The room and id of each player whose words wait for a verdict."""
    query = select(PlayerRow.room, PlayerRow.id).where(col(PlayerRow.erasure_waits) == true())
    return [(room, player_id) for room, player_id in connection.execute(query)]


def _close_unjudged(connection: Connection, game: StoredGame, judges: list[int]) -> None:
    """The judges' verdicts are waived, so that they are not marked as having missed the game."""
    if judges:
        events: list[Event] = [] if game.row.ending else [ChatEnded(Ending.HOST, game.latest_ms)]
        for event in (*events, *map(Waived, judges), Closed(game.latest_ms)):
            _apply(connection, changes.record(game.row.id, event))
        _apply(connection, changes.mark_interrupted(game.row.id))


def _settle_exit(source: Source, player_id: str, affected: list[WordsInGame]) -> Exit | None:
    connection = source.connection
    query = select(PlayerRow.exit, PlayerRow.waiting_since_ms).where(PlayerRow.id == player_id)
    reason, waiting_since_ms = connection.execute(query).one()
    reason = reason or unclaimed_exits(source, [player_id]).get(player_id)
    playing = any(x.own_seat is not None and x.game.row.closed_ms is None for x in affected)
    if not reason and (playing or waiting_since_ms is not None):
        reason = Exit.LEFT
    settled = changes.edit(PlayerRow, player_id, erased=True, exit=reason, waiting_since_ms=None)
    _apply(connection, settled)
    return Exit(reason) if reason else None


def _erase_messages(connection: Connection, words: WordsInGame, erased: Erased) -> None:
    blank = {"text": "", "shown_text": "", "trace": None, "erased": True}
    for said in words.game.messages:
        if said.n in words.messages and not said.erased:
            _apply(connection, changes.edit(MessageRow, said.game_id, said.n, **blank))
            erased.messages += said.seat == words.own_seat
            erased.quotes += said.seat != words.own_seat


def _erase_quotes(
    connection: Connection,
    words: WordsInGame,
    games: ColumnElement[bool],
    studies: Callable[[str], Study],
    erased: Erased,
) -> None:
    """From all but the messages of `games`, which are the one with these words or its readings."""
    ids = select(GAME.c.id).where(games)
    _erase_remarks(connection, words, ids, erased)
    _erase_tags(connection, words, ids)
    _erase_quoting_answers(connection, words, ids, studies, erased)


def _erase_remarks(
    connection: Connection, words: WordsInGame, ids: Select[Any], erased: Erased
) -> None:
    """An alert stays without its text: the host must still learn that something was wrong."""
    reasons = select(VerdictRow.game_id, VerdictRow.seat, VerdictRow.reason)
    reasons = reasons.where(col(VerdictRow.game_id).in_(ids), VerdictRow.reason != "")
    for game_id, seat, reason in connection.execute(reasons).all():
        if seat != words.own_seat and words.is_quoted_in(reason):
            _apply(connection, changes.edit(VerdictRow, game_id, seat, reason=""))
            erased.quotes += 1
    alerts = select(AlertRow.id, AlertRow.seat, AlertRow.text).where(col(AlertRow.game_id).in_(ids))
    for alert_id, seat, text in connection.execute(alerts).all():
        if text and (seat == words.own_seat or words.is_quoted_in(text)):
            _apply(connection, changes.edit(AlertRow, alert_id, text=""))
            erased.messages += seat == words.own_seat
            erased.quotes += seat != words.own_seat


def _erase_tags(connection: Connection, words: WordsInGame, ids: Select[Any]) -> None:
    """A tag describes what was said, so all those on the person's own games go."""
    tags = select(TagRow.id, TagRow.tag).where(col(TagRow.game_id).in_(ids))
    for tag_id, tag in connection.execute(tags).all():
        if words.own_seat is not None or words.is_quoted_in(tag):
            connection.execute(delete(TagRow).where(col(TagRow.id) == tag_id))


def _erase_quoting_answers(
    connection: Connection,
    words: WordsInGame,
    ids: Select[Any],
    studies: Callable[[str], Study],
    erased: Erased,
) -> None:
    """A survey may well ask what gave the partner away."""
    others = select(SeatRow.player_id)
    others = others.where(col(SeatRow.game_id).in_(ids), SeatRow.seat != words.own_seat)
    query = select(PlayerRow.room, AnswerRow.player_id, AnswerRow.n, AnswerRow.answers)
    query = query.join_from(AnswerRow, PlayerRow).where(col(AnswerRow.player_id).in_(others))
    surveys = connection.execute(query.where(AnswerRow.form == FormId.SURVEY)).all()
    for room, player_id, n, answers in surveys:
        typed = free_text(studies(room), FormId.SURVEY, answers)
        if quoting := {key for key, text in typed.items() if words.is_repeated_in(text)}:
            kept = {key: answer for key, answer in answers.items() if key not in quoting}
            _apply(connection, changes.edit(AnswerRow, player_id, n, answers=kept))
            erased.quotes += len(quoting)
    alerts = select(PlayerAlertRow.id, PlayerAlertRow.text)
    alerts = alerts.where(col(PlayerAlertRow.player_id).in_(others))
    for alert_id, text in connection.execute(alerts).all():
        if words.is_repeated_in(text):
            _apply(connection, changes.edit(PlayerAlertRow, alert_id, text=""))
            erased.quotes += 1


def erase_readers_quotes(connection: Connection, games: ColumnElement[bool]) -> None:
    """Before these games' words go: what readers elsewhere have quoted from their chats."""
    readings = GAME.alias()
    was_read = exists().where(readings.c.source_game_id == GAME.c.id)
    read = [WordsInGame(game, None) for game in games_of(connection, None, games, was_read)]
    for words in read:
        words.follow({said.n for said in words.game.messages})
    _erase_from_readings(connection, read, _studies(connection), Erased([], None))


def _erase_from_readings(
    connection: Connection, read: list[WordsInGame], studies: Callable[[str], Study], erased: Erased
) -> None:
    """A reader's game holds no copy of the chat, but their reason or survey may quote it."""
    rooms: set[str] = set()
    for words in read:
        readings = GAME.c.source_game_id == words.game.row.id
        if found := connection.scalars(select(GAME.c.room).where(readings).distinct()).all():
            rooms.update(found)
            _erase_quotes(connection, replace(words, own_seat=None), readings, studies, erased)
    for room in rooms:
        redactions.drop_erased(connection, room)


def _studies(connection: Connection) -> Callable[[str], Study]:
    return cache(lambda room: Source.of(connection, room).study)


def _vacate(
    connection: Connection, study: Study, words: WordsInGame, seat: int, erased: Erased
) -> None:
    stored, game = words.game, words.game.restore(study)
    if not (game.chat_end or game.closed):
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
