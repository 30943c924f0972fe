"""Each fact is stored once. Columns that end in `_ms` are times on the room's clock."""

from typing import Any

from sqlalchemy import JSON, BigInteger, UniqueConstraint
from sqlmodel import Field, SQLModel


class SettingRow(SQLModel, table=True):
    __tablename__ = "setting"

    name: str = Field(primary_key=True)
    value: str


class RoomRow(SQLModel, table=True):
    __tablename__ = "room"

    code: str = Field(primary_key=True)
    mode: str
    study_text: str
    settings: dict[str, Any] = Field(sa_type=JSON)
    """The study with its defaults filled in, so that a new default changes no old room."""
    created_at: str
    clock_ms: int = Field(default=0, sa_type=BigInteger)


class RoomFileRow(SQLModel, table=True):
    """A script as it was when the room opened."""

    __tablename__ = "room_file"

    room: str = Field(primary_key=True, foreign_key="room.code")
    name: str = Field(primary_key=True)
    content: bytes


class PlayerRow(SQLModel, table=True):
    __tablename__ = "player"
    __table_args__ = (UniqueConstraint("room", "external_id", name="one_record_per_external_id"),)

    id: str = Field(primary_key=True)
    room: str = Field(foreign_key="room.code")
    name: str
    token_hash: str
    external_id: str | None = None
    joined_at: str
    game_id: str | None = Field(default=None, foreign_key="game.id")
    waiting_since_ms: int | None = Field(default=None, sa_type=BigInteger)
    exit: str | None = None


class GameRow(SQLModel, table=True):
    __tablename__ = "game"

    id: str = Field(primary_key=True)
    room: str = Field(foreign_key="room.code", index=True)
    round: int | None = None
    started_at: str
    started_ms: int = Field(sa_type=BigInteger)
    ending: str | None = None
    chat_ended_ms: int | None = Field(default=None, sa_type=BigInteger)
    closed_ms: int | None = Field(default=None, sa_type=BigInteger, index=True)
    interrupted: bool = False


class SeatRow(SQLModel, table=True):
    __tablename__ = "seat"

    game_id: str = Field(primary_key=True, foreign_key="game.id")
    seat: int = Field(primary_key=True)
    name: str
    player_id: str | None = Field(default=None, foreign_key="player.id")
    waited_ms: int | None = Field(default=None, sa_type=BigInteger)
    waived: bool = False
    revealed_by_host: bool = False
    fault: str | None = None
    bot_seed: int | None = Field(default=None, sa_type=BigInteger)
    bot_version: str | None = None
    bot_hash: str | None = None
    lines_known: int | None = None
    """How many lines the room remembered when this bot sat down."""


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


class VerdictRow(SQLModel, table=True):
    __tablename__ = "verdict"

    game_id: str = Field(primary_key=True, foreign_key="game.id")
    seat: int = Field(primary_key=True)
    command_id: str
    choice: str
    confidence: int
    reason: str
    at_ms: int = Field(sa_type=BigInteger)


class LineRow(SQLModel, table=True):
    """The decision on whether a room's bots may repeat a message."""

    __tablename__ = "line"

    game_id: str = Field(primary_key=True, foreign_key="game.id")
    n: int = Field(primary_key=True)
    position: int | None = None
    """Its place in the room's memory, or None if the host turned it down."""


class SpendingRow(SQLModel, table=True):
    __tablename__ = "spending"

    id: int | None = Field(default=None, primary_key=True)
    room: str = Field(foreign_key="room.code", index=True)
    witness: str
    tokens: int
