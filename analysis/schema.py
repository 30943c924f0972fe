"""The tables of a dataset: their columns, in order, with types and meanings."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

MODES = ("live", "practice", "pilot", "simulated")
FORMATS = ("two-party", "three-party", "mutual", "disclosed")


class Column(NamedTuple):
    name: str
    type: Literal["string", "integer", "boolean", "datetime", "array"]  # as in Table Schema
    description: str


_GAME_ID = Column("game_id", "string", "The game.")
_ROOM = Column("room", "string", "The room's code.")
_MODE = Column("mode", "string", f"Why the game was played: {', '.join(MODES)}.")
_FORMAT = Column("format", "string", f"The game's format: {', '.join(FORMATS)}.")
_WITNESS = Column("witness", "string", "The witness's name in the study; human for a person.")

TABLES: Mapping[str, tuple[Column, ...]] = {
    "verdicts": (
        _GAME_ID,
        _ROOM,
        _MODE,
        _FORMAT,
        Column("judge_id", "string", "The player who was asked for the verdict."),
        Column("judge_game_number", "integer", "Which of the judge's games this was, from 1."),
        _WITNESS,
        Column("witness_kind", "string", "What the witness was: human or machine."),
        Column("witness_id", "string", "The human witness's player id, if there was one."),
        Column("judged_human", "boolean", "Whether the verdict was human; missing if none came."),
        Column("correct", "boolean", "Whether the verdict was right; missing if none came."),
        Column("confidence", "integer", "The judge's confidence, from 0 to 100."),
        Column("reason", "string", "The judge's reason, as typed."),
        Column("excluded", "boolean", "Whether reports leave this row out of the rates."),
        Column("exclusion_reason", "string", "Why it is excluded: interrupted or witness_silent."),
        Column(
            "wait_ms", "integer", "Milliseconds that the judge waited, once ready, for this game."
        ),
        Column("conversation", "string", "The judge's conversation with this witness: A or B."),
    ),
    "messages": (
        _GAME_ID,
        Column("conversation", "string", "The conversation's label within the game."),
        Column("n", "integer", "The message's place in its conversation, from 1."),
        Column("sender_id", "string", "The player who sent it; missing for a bot."),
        Column("sender_role", "string", "The sender's role: interrogator or witness."),
        Column("sender_kind", "string", "What the sender was: human or machine."),
        Column("text", "string", "What was typed, untouched."),
        Column("shown_text", "string", "What the partner saw."),
        Column("at_ms", "integer", "Milliseconds since the game began."),
        Column("flagged", "boolean", "Whether a bot named itself or admitted to being a machine."),
        Column("trace", "array", "How a bot came to its reply, step by step; missing for people."),
    ),
    "games": (
        _GAME_ID,
        _ROOM,
        _MODE,
        _FORMAT,
        Column("round", "integer", "The round in which the game was played, if there was one."),
        _WITNESS,
        Column(
            "ending",
            "string",
            "How the chat ended: time, early_verdict, message_limit, host, reported or safety; "
            "missing while it runs.",
        ),
        Column("started_at", "datetime", "When the game began, in ISO 8601 and UTC."),
        Column("interrupted", "boolean", "Whether the server was down during the game."),
        Column("witness_fault", "string", "What went wrong, if anything: left or bot_failed."),
        Column("bot_version", "string", "The bot's version; missing for people."),
        Column("bot_hash", "string", "SHA-256 of the bot's script or prompt, if it has one."),
        Column("chat_ms", "integer", "Milliseconds that the chat lasted; missing while it runs."),
    ),
    "players": (
        Column("player_id", "string", "The player."),
        _ROOM,
        Column("name", "string", "The name that the player went by in the room."),
        Column("exit", "string", "How the player left, if so: completed, no_partner or left."),
    ),
}
