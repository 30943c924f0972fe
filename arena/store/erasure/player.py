"""Erases one player's words, also where a bot or another person has repeated them.

Rows stay wherever a count or a turn rests on them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    and_,
    cast,
    delete,
    exists,
    or_,
    true,
    update,
)
from sqlmodel import col, select

from arena.game.exclusions import ALWAYS
from arena.game.forms import FormId, free_text
from arena.game.participant import Exit
from arena.game.state import ChatEnded, Closed, Ending, Event, Waived
from arena.store import changes, redactions
from arena.store.erasure.scrub import note_due
from arena.store.games import StoredGame, games_of
from arena.store.progress import unclaimed_exits
from arena.store.results import GAME, Source
from arena.store.tables import (
    AlertRow,
    AnswerRow,
    GameRow,
    LineRow,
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
from arena.text.quoting import Wording

GAMES_PER_QUERY = 100


@dataclass(slots=True)
class WordsInGame:
    """What one game holds of the person's words."""

    game: StoredGame
    own_seat: int | None
    messages: set[int] = field(default_factory=set)
    _wordings: list[Wording] = field(default_factory=list)

    def judges_deciding(self, study: Study) -> list[int]:
        """The seats of other people who could see these words vanish, and have yet to judge."""
        if not self.messages or self.game.row.closed_ms is not None:
            return []
        game, cast = self.game.restore(study), self.game.cast
        others = (x for x in game.format.judges if x != self.own_seat and cast[x].player)
        return [seat for seat in others if not game.is_over_for(seat)]

    def is_quoted_in(self, text: str) -> bool:
        """A short text such as "lol" counts as a quotation only within the person's own games."""
        wording, own = Wording(text), self.own_seat is not None
        return any(wording.repeats(x) or (own and wording.is_same(x)) for x in self._wordings)

    def is_repeated_in(self, text: str) -> bool:
        """Stricter, for a survey: the answer "Netherlands" does not quote a chat with that word."""
        return any(map(Wording(text).quotes, self._wordings))

    def follow(self, echoes: Collection[int]) -> None:
        """A bot can rephrase what it has heard, so from then on all that it says goes too."""
        self._wordings = []
        told: set[int] = set()
        for said in self.game.messages:
            is_bot = self.game.seats[said.seat].player_id is None
            if is_bot and (said.n in echoes or said.conversation in told):
                self.messages.add(said.n)
            elif not is_bot and (
                said.seat == self.own_seat or said.erased or self.is_quoted_in(said.text)
            ):
                self.messages.add(said.n)
                told.add(said.conversation)
            if said.n in echoes or (said.n in self.messages and not is_bot):
                self._wordings += map(Wording, {said.text, said.shown_text})


def words_of(connection: Connection, room: str, player_id: str) -> list[WordsInGame]:
    affected: dict[str, WordsInGame] = {}
    echoes = _from_scripts(connection, room, player_id)
    played = connection.scalars(select(SeatRow.game_id).where(SeatRow.player_id == player_id))
    due = {*played, *echoes}
    while due:
        ids = sorted(due)[:GAMES_PER_QUERY]
        due -= set(ids)
        for game in list(
            games_of(connection, None, col(GameRow.id).in_(set(ids) - affected.keys()))
        ):
            own = next((each.seat for each in game.seats if each.player_id == player_id), None)
            affected[game.row.id] = WordsInGame(game, own)
        for game_id in ids:
            affected[game_id].follow(echoes[game_id])
        for game_id, n in _from_memory(connection, room, [affected[each] for each in ids]):
            if n not in echoes[game_id]:
                echoes[game_id].add(n)
                due.add(game_id)
    return list(affected.values())


_SPEAKER = and_(col(SeatRow.game_id) == MessageRow.game_id, col(SeatRow.seat) == MessageRow.seat)


def _from_scripts(connection: Connection, room: str, player_id: str) -> dict[str, set[int]]:
    """A bot that runs their workshop script says what they wrote."""
    written = select(ScriptRow.witness).where(ScriptRow.player_id == player_id)
    found: dict[str, set[int]] = defaultdict(set)
    if names := [name for name in connection.scalars(written) if name]:
        query = select(MessageRow.game_id, MessageRow.n).join(GameRow).join(SeatRow, _SPEAKER)
        query = query.where(GameRow.room == room, col(SeatRow.name).in_(names))
        for game_id, n in connection.execute(query.where(col(SeatRow.player_id).is_(None))):
            found[game_id].add(n)
    return found


def _from_memory(
    connection: Connection, room: str, affected: list[WordsInGame]
) -> Iterator[tuple[str, int]]:
    """The bots' messages whose trace names one of these messages as its line."""
    wanted = {(words.game.row.id, n) for words in affected for n in words.messages}
    in_games = col(LineRow.game_id).in_({game_id for game_id, _ in wanted})
    kept = select(LineRow.game_id, LineRow.n, LineRow.position).where(in_games)
    positions = {
        f"{game_id}.{n}": position
        for game_id, n, position in connection.execute(kept)
        if position is not None and (game_id, n) in wanted
    }
    if not positions:
        return
    games = {line.rpartition(".")[0] for line in positions}
    named = or_(*(cast(MessageRow.trace, Text).contains(each) for each in games))
    query = select(MessageRow.game_id, MessageRow.n, MessageRow.trace).join(GameRow)
    query = query.join(SeatRow, _SPEAKER).where(GameRow.room == room, named)
    query = query.where(col(SeatRow.lines_known) > min(positions.values()))
    for game_id, n, trace in connection.execute(query):
        if any(str(step["data"].get("line")) in positions for step in trace):
            yield game_id, n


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
    connection: Connection, room: str, player_id: str, *, games_run: bool = False
) -> Erased:
    """The external id stays, since someone who withdraws is still paid.

    Lines that vanish would tell a judge that a person wrote them. So while `games_run`, a game
    that awaits a verdict keeps its words, and this must be called again once it has closed.
    Otherwise such a game is closed without a verdict.
    """
    source = Source.of(connection, room)
    study = source.study
    affected = words_of(connection, room, player_id)
    reason = _settle_exit(source, player_id, affected)
    erased = Erased([words.game.row.id for words in affected], reason)
    for words in affected:
        judges = words.judges_deciding(study)
        if judges and games_run:
            erased.waits_for.add(words.game.row.id)
        else:
            _erase_messages(connection, words, erased)
            _close_unjudged(connection, words.game, judges)
        _erase_remarks(connection, words, erased)
        _erase_tags(connection, words)
        _erase_quoting_answers(connection, study, words, erased)
        _erase_from_readings(connection, words, erased, excludes=True)
        if words.own_seat is not None:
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
    connection: Connection, room: str, player_id: str, *, games_run: bool = False
) -> Erased:
    """From outside the server, which finds its memory of the room stale and reloads it."""
    stale = update(RoomRow).where(col(RoomRow.code) == room).values(epoch=RoomRow.epoch + 1)
    connection.execute(stale)
    erased = erase_player(connection, room, player_id, games_run=games_run)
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


def _erase_remarks(connection: Connection, words: WordsInGame, erased: Erased) -> None:
    """An alert stays without its text: the host must still learn that something was wrong."""
    game_id = words.game.row.id
    for verdict in words.game.verdicts:
        if verdict.seat != words.own_seat and words.is_quoted_in(verdict.reason):
            _apply(connection, changes.edit(VerdictRow, game_id, verdict.seat, reason=""))
            erased.quotes += 1
    alerts = select(AlertRow.id, AlertRow.seat, AlertRow.text).where(AlertRow.game_id == game_id)
    for alert_id, seat, text in connection.execute(alerts).all():
        if text and (seat == words.own_seat or words.is_quoted_in(text)):
            _apply(connection, changes.edit(AlertRow, alert_id, text=""))
            erased.messages += seat == words.own_seat
            erased.quotes += seat != words.own_seat


def _erase_tags(connection: Connection, words: WordsInGame) -> None:
    """A tag describes what was said, so all those on the person's own games go."""
    tags = select(TagRow.id, TagRow.tag).where(TagRow.game_id == words.game.row.id)
    for tag_id, tag in connection.execute(tags).all():
        if words.own_seat is not None or words.is_quoted_in(tag):
            connection.execute(delete(TagRow).where(col(TagRow.id) == tag_id))


def _erase_quoting_answers(
    connection: Connection, study: Study, words: WordsInGame, erased: Erased
) -> None:
    """A survey may well ask what gave the partner away."""
    seats = words.game.seats
    others = [each.player_id for each in seats if each.player_id and each.seat != words.own_seat]
    query = select(AnswerRow.player_id, AnswerRow.n, AnswerRow.answers)
    query = query.where(col(AnswerRow.player_id).in_(others), AnswerRow.form == FormId.SURVEY)
    for player_id, n, answers in connection.execute(query).all():
        typed = free_text(study, FormId.SURVEY, answers)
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
    """Before these games are deleted: what readers elsewhere have quoted from their chats."""
    readings = GAME.alias()
    was_read = exists().where(readings.c.source_game_id == GAME.c.id)
    for game in list(games_of(connection, None, games, was_read)):
        words = WordsInGame(game, own_seat=None)
        words.follow({said.n for said in game.messages})
        _erase_from_readings(connection, words, Erased([], None), excludes=False)


def _erase_from_readings(
    connection: Connection, words: WordsInGame, erased: Erased, *, excludes: bool
) -> None:
    """A reader's game holds no copy of the chat, but their reason or survey may quote it."""
    of_this_game = col(GameRow.source_game_id) == words.game.row.id
    for reading in list(games_of(connection, None, of_this_game)):
        seen = replace(words, game=reading, own_seat=None)
        _erase_remarks(connection, seen, erased)
        _erase_tags(connection, seen)
        study = Source.of(connection, reading.row.room).study
        _erase_quoting_answers(connection, study, seen, erased)
        redactions.drop_erased(connection, reading.row.room)
        if excludes and words.own_seat is not None:
            _apply(connection, changes.edit(SeatRow, reading.row.id, 0, excluded=ALWAYS))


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
