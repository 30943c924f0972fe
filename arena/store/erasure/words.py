"""Erases all that was typed in a room. Verdicts, ratings and every other count stay.

A large room is done in parts, between which other rooms can store. It is not run until the last.
"""

from sqlalchemy import ColumnElement, Connection, Table, delete, inspect, literal, select, update
from sqlmodel import SQLModel, col

from arena.game.forms import FormId, free_text
from arena.store import changes
from arena.store.erasure.player import erase_readers_quotes
from arena.store.erasure.room import PART, in_room
from arena.store.erasure.scrub import note_due
from arena.store.results import ANSWER, GAME, PLAYER, Source
from arena.store.tables import AnswerRow, RoomRow, SettingRow
from arena.study.model import Study

_BLANKS: dict[str, dict[str, object]] = {
    "message": {"text": "", "shown_text": "", "trace": None, "erased": True},
    "verdict": {"reason": ""},
    "alert": {"text": ""},
    "player_alert": {"text": ""},
    "script": {"text": "", "entered": False},
}
"""By table. The first column of each holds the words."""
_ABOUT_WORDS = ("redaction", "tag")
_NOTE = "erasing_words "
"""With a room's code, it names a setting that says how many games and players are done."""
_NOTES = select(col(SettingRow.name), col(SettingRow.value)).where(
    col(SettingRow.name).startswith(_NOTE)
)


def erase_words(connection: Connection, code: str, at: str) -> None:
    """In one piece."""
    begin_erasing_words(connection, code, at)
    while erase_words_part(connection):
        pass


def begin_erasing_words(connection: Connection, code: str, at: str) -> None:
    """The room is then finished. A server that runs it finds its memory stale, and reloads it."""
    room = update(RoomRow).where(col(RoomRow.code) == code)
    stale = {"epoch": RoomRow.epoch + 1, "slide": None}
    connection.execute(room.values(words_erased_at=at, finished=True, **stale))
    _erase_part(connection, code, 0)


def being_emptied(connection: Connection) -> dict[str, int]:
    return {name.removeprefix(_NOTE): int(done) for name, done in connection.execute(_NOTES)}


def erase_words_part(connection: Connection) -> bool:
    """Of a room whose erasure has begun. False if there is none."""
    # Locked first, so that two workers on PostgreSQL take turns.
    connection.execute(_NOTES.with_for_update())
    for code, done in being_emptied(connection).items():
        _erase_part(connection, code, done)
        return True
    return False


def _erase_part(connection: Connection, code: str, done: int) -> None:
    games, players = (
        connection.scalars(
            select(x.c.id).where(x.c.room == code).order_by(since, x.c.id).offset(done).limit(PART)
        ).all()
        for x, since in ((GAME, GAME.c.started_ms), (PLAYER, PLAYER.c.joined_at))
    )

    def theirs(table: Table) -> ColumnElement[bool]:
        is_of_games = "game_id" in table.c
        return table.c.game_id.in_(games) if is_of_games else table.c.player_id.in_(players)

    erase_readers_quotes(connection, GAME.c.id.in_(games))
    for name, blank in _BLANKS.items():
        connection.execute(update(_table(name)).where(theirs(_table(name))).values(blank))
    for table in map(_table, _ABOUT_WORDS):
        connection.execute(delete(table).where(theirs(table)))
    # With no players, the room may have been deleted since the last part.
    study = Source.of(connection, code).study if players else Study()
    forms = select(*ANSWER.c["player_id", "n", "form", "answers"]).where(
        ANSWER.c.player_id.in_(players)
    )
    for player_id, n, form, answers in connection.execute(forms).all():
        if typed := free_text(study, FormId(form), answers):
            kept = {key: answer for key, answer in answers.items() if key not in typed}
            change = changes.edit(AnswerRow, player_id, n, answers=kept)
            connection.execute(change.statement, change.values)
    if max(len(games), len(players)) == PART:
        connection.execute(changes.SET_SETTING, {"name": _NOTE + code, "value": str(done + PART)})
    else:
        connection.execute(delete(SettingRow).where(col(SettingRow.name) == _NOTE + code))
        note_due(connection)


def is_older_than_erasure(connection: Connection, code: str, at: str) -> bool:
    """What has been said in the room since that erasure must stay, so the times decide."""
    if any(each["name"] == "words_erased_at" for each in inspect(connection).get_columns("room")):
        latest = select(col(RoomRow.words_erased_at)).where(col(RoomRow.code) == code)
        return (connection.scalar(latest) or "") < at
    # A file of the first release cannot note an erasure, but all that it holds is older than any.
    for name, (column, *_) in _BLANKS.items():
        words = select(literal(1)).where(_table(name).c[column] != "", _own(_table(name), code))
        if connection.scalar(words.limit(1)):
            return True
    return False


def _table(name: str) -> Table:
    return SQLModel.metadata.tables[name]


def _own(table: Table, code: str) -> ColumnElement[bool]:
    if (belongs := in_room(table, code)) is None:
        raise LookupError(f"The table {table} has no rows that are a room's.")
    return belongs
