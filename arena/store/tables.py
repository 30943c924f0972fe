"""Each fact is stored once. Columns that end in `_ms` are times on the room's clock."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, UniqueConstraint
from sqlmodel import Field, SQLModel

# Or every command would wait for each table's validator, though few are ever used.
SQLModel.model_config["defer_build"] = True

_NEVER_REUSES_IDS = {"sqlite_autoincrement": True}

CLASS_TOKEN_HASH = "class"
"""Marks the player who is a whole class. It is no token's hash, so only the host can play it."""


class SettingRow(SQLModel, table=True):
    """The server's own keys and notes. A backup holds none of them."""

    __tablename__ = "setting"

    name: str = Field(primary_key=True)
    value: str


class WorkerRow(SQLModel, table=True):
    """A server that shares PostgreSQL with others. Its times are on the database's clock."""

    __tablename__ = "worker"

    id: str = Field(primary_key=True)
    backend: int
    """The process in PostgreSQL that serves its connection."""
    renewed_ms: int = Field(sa_type=BigInteger)
    unsteady_ms: int = Field(sa_type=BigInteger)
    """When it last renewed after a gap."""


class RoomRow(SQLModel, table=True):
    __tablename__ = "room"

    code: str = Field(primary_key=True)
    mode: str
    study_text: str
    settings: dict[str, Any] = Field(sa_type=JSON)
    """The study with its defaults filled in, so that a new default changes no old room."""
    study_hash: str = ""
    created_at: str
    seed: int = Field(default=0, sa_type=BigInteger)
    draws: int = 0
    """How far the queue has got in the sequence of witnesses that the seed gives."""
    clock_ms: int = Field(default=0, sa_type=BigInteger)
    paused: bool = False
    pauses_ms: list[int] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    """When the host's latest pauses were. A reply that spans one has no known delay."""
    locked: bool = False
    finished: bool = False
    """Its lesson is over, so it takes no newcomers."""
    name: str | None = None
    """The host's own name for it, which no player sees."""
    words_erased_at: str | None = None
    slide: dict[str, Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    """What the host has put on the projector."""
    owner: str | None = None
    """The run of a server that has the room in memory."""
    epoch: int = 0
    """Rises whenever that memory stops being the truth. A write under an older one is refused."""
    restarts: int = 0
    published: bool = False
    """Its games were imported from a folder that is public, so their text needs no consent."""
    deleting: bool = False
    """It is gone for every purpose, and its rows are being deleted a part at a time."""


class RoomFileRow(SQLModel, table=True):
    """A script as it was when the room opened."""

    __tablename__ = "room_file"

    room: str = Field(primary_key=True, foreign_key="room.code")
    name: str = Field(primary_key=True)
    content: bytes


class PlayerRow(SQLModel, table=True):
    __tablename__ = "player"
    __table_args__ = (
        UniqueConstraint("external_id", "room", name="one_record_per_external_id"),
        Index("ix_player_room", "room", "joined_at"),
        Index("ix_player_waiting", "room", "waiting_since_ms"),
        Index("ix_player_exit", "room", "exit"),
        Index("ix_player_external_id", "room", "external_id"),
    )

    id: str = Field(primary_key=True)
    room: str = Field(foreign_key="room.code")
    name: str
    token_hash: str = Field(index=True)
    external_id: str | None = None
    recruiter_study: str | None = None
    recruiter_session: str | None = None
    earlier_ids: list[str] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    """Who a reader's browser was in the rooms whose chats they read."""
    joined_at: str
    half: str | None = None
    condition: str | None = None
    has_waited: bool = False
    erased: bool = False
    erasure_waits: bool = Field(default=False, index=True)
    """Some of their words are still on the screen of a judge who has yet to decide."""
    erased_successes: int = 0
    """Those whose verdict was erased, so that a withdrawal costs nobody their bonus."""
    seq: int = Field(default=0, sa_type=BigInteger)
    """The number of the last frame, as of when the player was last dropped from memory."""
    game_id: str | None = Field(default=None, foreign_key="game.id", index=True)
    waiting_since_ms: int | None = Field(default=None, sa_type=BigInteger)
    exit: str | None = None


class GameRow(SQLModel, table=True):
    __tablename__ = "game"
    __table_args__ = (
        Index("ix_game_room", "room", "started_ms"),
        Index("ix_game_interrupted", "room", "interrupted"),
    )

    id: str = Field(primary_key=True)
    room: str = Field(foreign_key="room.code")
    round: int | None = None
    started_at: str
    started_ms: int = Field(sa_type=BigInteger)
    extra_chat_ms: int = Field(default=0, sa_type=BigInteger)
    extra_verdict_ms: int = Field(default=0, sa_type=BigInteger)
    ending: str | None = None
    chat_ended_ms: int | None = Field(default=None, sa_type=BigInteger)
    closed_ms: int | None = Field(default=None, sa_type=BigInteger, index=True)
    interrupted: bool = False
    checked: bool = False
    """Somebody has read it for personal details."""
    counted_anyway: bool = False
    """The host has decided that its interruption excludes no verdict."""
    incomplete: bool = False
    """It was imported without some of its messages."""
    source_game_id: str | None = Field(default=None, index=True)
    """The game whose chat a reader judges. No word of it is copied, and its room may be deleted."""
    disclosed: bool = False
    """The class on a stage knew that it was questioning a bot."""
    hands_human: int | None = None
    hands_machine: int | None = None


class SeatRow(SQLModel, table=True):
    __tablename__ = "seat"

    game_id: str = Field(primary_key=True, foreign_key="game.id")
    seat: int = Field(primary_key=True)
    name: str
    player_id: str | None = Field(default=None, foreign_key="player.id", index=True)
    waited_ms: int | None = Field(default=None, sa_type=BigInteger)
    waived: bool = False
    revealed_by_host: bool = False
    stepped_out: str | None = None
    """Why the seat left the game early: reported or safety."""
    fault: str | None = None
    pastes: int = 0
    hidden_tabs: int = 0
    reconnections: int = 0
    bot_seed: int | None = Field(default=None, sa_type=BigInteger)
    bot_version: str | None = None
    bot_hash: str | None = None
    bot_style: dict[str, bool] | None = Field(default=None, sa_type=JSON)
    """Stored before its first message. It is drawn from the room's people, who change."""
    lines_known: int | None = None
    """How many lines the room remembered when this bot sat down."""
    excluded: str | None = None
    """Why its verdict does not count, where the cause lies outside this room."""
    game_number: int | None = None
    """In an imported game: which of the judge's verdicts this was."""


class MessageRow(SQLModel, table=True):
    __tablename__ = "message"

    game_id: str = Field(primary_key=True, foreign_key="game.id")
    n: int = Field(primary_key=True)
    conversation: int
    seat: int
    command_id: str
    text: str
    shown_text: str
    at_ms: int = Field(sa_type=BigInteger)
    typing_at_ms: int = Field(sa_type=BigInteger)
    trace: list[dict[str, Any]] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    erased: bool = False
    """Its texts are then empty. The row stays, so that counts and turns stay right."""


class VerdictRow(SQLModel, table=True):
    __tablename__ = "verdict"

    game_id: str = Field(primary_key=True, foreign_key="game.id")
    seat: int = Field(primary_key=True)
    command_id: str
    choice: str
    confidence: int | None
    """Only an imported verdict may have none."""
    reason: str
    chips: list[str] = Field(default_factory=list, sa_type=JSON)
    at_ms: int = Field(sa_type=BigInteger)


class AnswerRow(SQLModel, table=True):
    """One filled form. A consent's answers are `consent`, `publish` (yes or no) and `version`."""

    __tablename__ = "answer"

    player_id: str = Field(primary_key=True, foreign_key="player.id")
    n: int = Field(primary_key=True)
    """Its place among the player's forms, from 0."""
    command_id: str
    form: str
    game_id: str | None = Field(default=None, foreign_key="game.id", index=True)
    answers: dict[str, Any] = Field(sa_type=JSON)
    """Empty once the player is erased."""
    passed: bool = True
    """False for a refused consent, a wrong check or a declined survey."""
    at_ms: int = Field(sa_type=BigInteger)


def time_of_alert() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class AlertRow(SQLModel, table=True):
    """Something that only the host is told: a withheld message, or a report."""

    __tablename__ = "alert"

    id: str = Field(primary_key=True)
    game_id: str = Field(foreign_key="game.id", index=True)
    seat: int
    kind: str
    text: str
    at_ms: int = Field(sa_type=BigInteger)
    seen: bool = Field(default=False, index=True)
    raised_at: str | None = None
    """The first release did not store it."""


class PlayerAlertRow(SQLModel, table=True):
    """Worrying words outside a game: to a script on the workbench, or in a form."""

    __tablename__ = "player_alert"

    id: str = Field(primary_key=True)
    player_id: str = Field(foreign_key="player.id", index=True)
    kind: str
    text: str
    at_ms: int = Field(sa_type=BigInteger)
    seen: bool = False
    raised_at: str | None = Field(default_factory=time_of_alert)


class ScriptRow(SQLModel, table=True):
    """An ELIZA script from the workshop. It never changes, since games are played with it."""

    __tablename__ = "script"

    id: str = Field(primary_key=True)
    room: str = Field(foreign_key="room.code", index=True)
    player_id: str = Field(foreign_key="player.id")
    text: str
    submitted_at: str
    witness: str | None = None
    """Its name in the results, once the host has entered it."""
    entered: bool = False


class LineRow(SQLModel, table=True):
    """The decision on whether a room's bots may repeat a message."""

    __tablename__ = "line"

    game_id: str = Field(primary_key=True, foreign_key="game.id")
    n: int = Field(primary_key=True)
    position: int | None = None
    """Its place in the room's memory, or None if the host turned it down."""


class RedactionRow(SQLModel, table=True):
    """Where a label replaces some words. It holds their position, and never the words."""

    __tablename__ = "redaction"
    __table_args__ = _NEVER_REUSES_IDS

    id: int | None = Field(default=None, primary_key=True)
    room: str = Field(foreign_key="room.code", index=True)
    game_id: str = Field(foreign_key="game.id", index=True)
    """For an answer, the game beside which it was read."""
    author: str | None = Field(default=None, foreign_key="player.id", index=True)
    part: str
    """message, reason or answer."""
    n: int
    """The message's number, the judge's seat or the form's number."""
    question: str = ""
    start: int
    stop: int
    label: str


class TagRow(SQLModel, table=True):
    """One coder's word for a judge's strategy or reason."""

    __tablename__ = "tag"
    __table_args__ = _NEVER_REUSES_IDS

    id: int | None = Field(default=None, primary_key=True)
    room: str = Field(foreign_key="room.code", index=True)
    game_id: str = Field(foreign_key="game.id", index=True)
    seat: int
    kind: str
    tag: str
    coder: str


class ReleaseKeyRow(SQLModel, table=True):
    """The one secret from which releases derive their ids. Unlike a setting, a backup holds it."""

    __tablename__ = "release_key"

    secret: str = Field(primary_key=True)


class SpendingRow(SQLModel, table=True):
    __tablename__ = "spending"

    id: int | None = Field(default=None, primary_key=True)
    room: str = Field(foreign_key="room.code", index=True)
    witness: str
    tokens: int
