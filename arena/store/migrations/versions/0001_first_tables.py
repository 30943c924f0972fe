"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(name: str, *definition: Any) -> sa.Column[Any]:
    return sa.Column(name, *definition, nullable=False)


def _key(name: str, *definition: Any) -> sa.Column[Any]:
    return sa.Column(name, *definition, primary_key=True)


def upgrade() -> None:
    op.create_table("setting", _key("name", sa.String), _required("value", sa.String))
    op.create_table(
        "worker",
        _key("id", sa.String),
        _required("backend", sa.Integer),
        _required("renewed_ms", sa.BigInteger),
        _required("unsteady_ms", sa.BigInteger),
    )
    op.create_table(
        "room",
        _key("code", sa.String),
        _required("mode", sa.String),
        _required("study_text", sa.String),
        _required("settings", sa.JSON),
        _required("study_hash", sa.String),
        _required("created_at", sa.String),
        _required("seed", sa.BigInteger),
        _required("draws", sa.Integer),
        _required("clock_ms", sa.BigInteger),
        _required("paused", sa.Boolean),
        _required("locked", sa.Boolean),
        sa.Column("slide", sa.JSON),
        sa.Column("owner", sa.String),
        _required("epoch", sa.Integer),
        _required("restarts", sa.Integer),
    )
    op.create_table(
        "room_file",
        _key("room", sa.String, sa.ForeignKey("room.code")),
        _key("name", sa.String),
        _required("content", sa.LargeBinary),
    )
    op.create_table(
        "game",
        _key("id", sa.String),
        _required("room", sa.String, sa.ForeignKey("room.code")),
        sa.Column("round", sa.Integer),
        _required("started_at", sa.String),
        _required("started_ms", sa.BigInteger),
        _required("extra_chat_ms", sa.BigInteger),
        _required("extra_verdict_ms", sa.BigInteger),
        sa.Column("ending", sa.String),
        sa.Column("chat_ended_ms", sa.BigInteger),
        sa.Column("closed_ms", sa.BigInteger),
        _required("interrupted", sa.Boolean),
    )
    op.create_index("ix_game_room", "game", ["room", "started_ms"])
    op.create_index("ix_game_closed_ms", "game", ["closed_ms"])
    op.create_table(
        "player",
        _key("id", sa.String),
        _required("room", sa.String, sa.ForeignKey("room.code")),
        _required("name", sa.String),
        _required("token_hash", sa.String),
        sa.Column("external_id", sa.String),
        sa.Column("recruiter_study", sa.String),
        sa.Column("recruiter_session", sa.String),
        _required("joined_at", sa.String),
        sa.Column("half", sa.String),
        _required("has_waited", sa.Boolean),
        _required("erased", sa.Boolean),
        _required("erased_successes", sa.Integer),
        _required("seq", sa.BigInteger),
        sa.Column("game_id", sa.String, sa.ForeignKey("game.id")),
        sa.Column("waiting_since_ms", sa.BigInteger),
        sa.Column("exit", sa.String),
        sa.UniqueConstraint("external_id", "room", name="one_record_per_external_id"),
    )
    op.create_index("ix_player_room", "player", ["room", "joined_at"])
    op.create_index("ix_player_waiting", "player", ["room", "waiting_since_ms"])
    op.create_index("ix_player_token_hash", "player", ["token_hash"])
    op.create_index("ix_player_game_id", "player", ["game_id"])
    op.create_table(
        "seat",
        _key("game_id", sa.String, sa.ForeignKey("game.id")),
        _key("seat", sa.Integer),
        _required("name", sa.String),
        sa.Column("player_id", sa.String, sa.ForeignKey("player.id")),
        sa.Column("waited_ms", sa.BigInteger),
        _required("waived", sa.Boolean),
        _required("revealed_by_host", sa.Boolean),
        sa.Column("stepped_out", sa.String),
        sa.Column("fault", sa.String),
        _required("pastes", sa.Integer),
        _required("hidden_tabs", sa.Integer),
        _required("reconnections", sa.Integer),
        sa.Column("bot_seed", sa.BigInteger),
        sa.Column("bot_version", sa.String),
        sa.Column("bot_hash", sa.String),
        sa.Column("bot_style", sa.JSON),
        sa.Column("lines_known", sa.Integer),
    )
    op.create_index("ix_seat_player_id", "seat", ["player_id"])
    op.create_table(
        "message",
        _key("game_id", sa.String, sa.ForeignKey("game.id")),
        _key("n", sa.Integer),
        _required("conversation", sa.Integer),
        _required("seat", sa.Integer),
        _required("command_id", sa.String),
        _required("text", sa.String),
        _required("shown_text", sa.String),
        _required("at_ms", sa.BigInteger),
        _required("typing_at_ms", sa.BigInteger),
        sa.Column("trace", sa.JSON),
        _required("erased", sa.Boolean),
    )
    op.create_table(
        "verdict",
        _key("game_id", sa.String, sa.ForeignKey("game.id")),
        _key("seat", sa.Integer),
        _required("command_id", sa.String),
        _required("choice", sa.String),
        _required("confidence", sa.Integer),
        _required("reason", sa.String),
        _required("chips", sa.JSON),
        _required("at_ms", sa.BigInteger),
    )
    op.create_table(
        "answer",
        _key("player_id", sa.String, sa.ForeignKey("player.id")),
        _key("n", sa.Integer),
        _required("command_id", sa.String),
        _required("form", sa.String),
        sa.Column("game_id", sa.String, sa.ForeignKey("game.id")),
        _required("answers", sa.JSON),
        _required("passed", sa.Boolean),
        _required("at_ms", sa.BigInteger),
    )
    op.create_index("ix_answer_game_id", "answer", ["game_id"])
    op.create_table(
        "alert",
        _key("id", sa.String),
        _required("game_id", sa.String, sa.ForeignKey("game.id")),
        _required("seat", sa.Integer),
        _required("kind", sa.String),
        _required("text", sa.String),
        _required("at_ms", sa.BigInteger),
        _required("seen", sa.Boolean),
    )
    op.create_index("ix_alert_game_id", "alert", ["game_id"])
    op.create_index("ix_alert_seen", "alert", ["seen"])
    op.create_table(
        "player_alert",
        _key("id", sa.String),
        _required("player_id", sa.String, sa.ForeignKey("player.id")),
        _required("kind", sa.String),
        _required("text", sa.String),
        _required("at_ms", sa.BigInteger),
        _required("seen", sa.Boolean),
    )
    op.create_index("ix_player_alert_player_id", "player_alert", ["player_id"])
    op.create_table(
        "script",
        _key("id", sa.String),
        _required("room", sa.String, sa.ForeignKey("room.code")),
        _required("player_id", sa.String, sa.ForeignKey("player.id")),
        _required("text", sa.String),
        _required("submitted_at", sa.String),
        sa.Column("witness", sa.String),
        _required("entered", sa.Boolean),
    )
    op.create_index("ix_script_room", "script", ["room"])
    op.create_table(
        "line",
        _key("game_id", sa.String, sa.ForeignKey("game.id")),
        _key("n", sa.Integer),
        sa.Column("position", sa.Integer),
    )
    op.create_table(
        "spending",
        _key("id", sa.Integer),
        _required("room", sa.String, sa.ForeignKey("room.code")),
        _required("witness", sa.String),
        _required("tokens", sa.Integer),
    )
    op.create_index("ix_spending_room", "spending", ["room"])
