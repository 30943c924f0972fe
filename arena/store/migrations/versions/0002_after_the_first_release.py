"""What the second release stores besides."""

import hashlib
import secrets

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_review()
    _add_lessons()
    _add_release_key()
    _add_transcripts()
    op.add_column(
        "player", sa.Column("erasure_waits", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_index("ix_player_erasure_waits", "player", ["erasure_waits"])
    op.add_column("player", sa.Column("condition", sa.String))
    op.create_index("ix_player_exit", "player", ["room", "exit"])
    op.create_index("ix_player_external_id", "player", ["room", "external_id"])
    op.add_column(
        "room", sa.Column("deleting", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column(
        "game", sa.Column("counted_anyway", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_index("ix_game_interrupted", "game", ["room", "interrupted"])
    op.add_column("room", sa.Column("pauses_ms", sa.JSON))
    for table in ("alert", "player_alert"):
        op.add_column(table, sa.Column("raised_at", sa.String))


def _add_lessons() -> None:
    for table, name in (("room", "finished"), ("game", "disclosed")):
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    for name in ("name", "words_erased_at"):
        op.add_column("room", sa.Column(name, sa.String))
    for name in ("hands_human", "hands_machine"):
        op.add_column("game", sa.Column(name, sa.Integer))


def _add_review() -> None:
    op.add_column(
        "game", sa.Column("checked", sa.Boolean, nullable=False, server_default=sa.false())
    )
    own: dict[str, list[sa.schema.SchemaItem]] = {
        "redaction": [
            sa.Column("author", sa.String, sa.ForeignKey("player.id"), index=True),
            *(sa.Column(x, sa.String, nullable=False) for x in ("part", "question", "label")),
            *(sa.Column(x, sa.Integer, nullable=False) for x in ("n", "start", "stop")),
        ],
        "tag": [
            sa.Column("seat", sa.Integer, nullable=False),
            *(sa.Column(x, sa.String, nullable=False) for x in ("kind", "tag", "coder")),
        ],
    }
    for name, columns in own.items():
        op.create_table(
            name,
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("room", sa.String, sa.ForeignKey("room.code"), nullable=False, index=True),
            sa.Column("game_id", sa.String, sa.ForeignKey("game.id"), nullable=False, index=True),
            *columns,
            sqlite_autoincrement=True,
        )


def _add_transcripts() -> None:
    for table, name in (("room", "published"), ("game", "incomplete")):
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("game", sa.Column("source_game_id", sa.String))
    op.create_index("ix_game_source_game_id", "game", ["source_game_id"])
    op.add_column("player", sa.Column("earlier_ids", sa.JSON))
    op.add_column("seat", sa.Column("excluded", sa.String))
    op.add_column("seat", sa.Column("game_number", sa.Integer))
    with op.batch_alter_table("verdict") as verdict:
        verdict.alter_column("confidence", existing_type=sa.Integer, nullable=True)


def _add_release_key() -> None:
    """An export upgrades a fresh copy of an older file each time, and must find the same key.

    So where there are players, the key comes from random values that no export holds.
    """
    table = op.create_table("release_key", sa.Column("secret", sa.String, primary_key=True))
    earliest = sa.text(
        "SELECT token_hash, seed, created_at FROM player JOIN room ON room.code = player.room "
        "ORDER BY joined_at, id LIMIT 20"
    )
    values = " ".join(str(value) for row in op.get_bind().execute(earliest) for value in row)
    secret = hashlib.sha256(values.encode()).hexdigest() if values else secrets.token_hex(32)
    op.bulk_insert(table, [{"secret": secret}])
