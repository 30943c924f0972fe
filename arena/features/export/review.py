"""What the host's review adds to the exported rows: tags, and for a release the redactions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import and_, bindparam, select
from sqlmodel import col

from arena.features.export.source import ExportedRoom, Row
from arena.formats import Kind
from arena.game.forms import FormId, free_text
from arena.store.redactions import Redactions
from arena.store.results import GAME, SEAT
from arena.store.tables import RedactionRow, TagRow
from arena.text import redaction

_TAGS = (
    select(
        col(TagRow.game_id),
        SEAT.c.player_id.label("judge_id"),
        *(col(each) for each in (TagRow.kind, TagRow.tag, TagRow.coder)),
    )
    .join(SEAT, and_(SEAT.c.game_id == TagRow.game_id, SEAT.c.seat == TagRow.seat))
    .where(col(TagRow.room) == bindparam("room"))
    .order_by(col(TagRow.id))
)
_REDACTED_READINGS = (
    select(SEAT.c.player_id, GAME.c.source_game_id)
    .join_from(GAME, SEAT, SEAT.c.game_id == GAME.c.id)
    .where(GAME.c.source_game_id.in_(select(col(RedactionRow.game_id))))
    .where(GAME.c.room == bindparam("room"), SEAT.c.player_id.is_not(None))
)


def tags(source: ExportedRoom) -> Iterator[Row]:
    return (row._asdict() for row in source.stream(_TAGS))


class Redactor:
    def __init__(self, redactions: Redactions, sources: Sequence[ExportedRoom]) -> None:
        self._redactions = redactions
        self._studies = {source.code: source.study for source in sources}
        self._read_by: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            for reader, game_id in source.stream(_REDACTED_READINGS):
                self._read_by[reader].append(game_id)

    def __call__(self, table: str, row: Mapping[str, Any]) -> Row:
        """The row's texts, with the redactions applied."""
        redactions, game_id = self._redactions, row.get("game_id", "")
        if table == "messages" and row["shown_text"] is not None:
            by_bot = row["sender_kind"] == Kind.MACHINE
            return redactions.message(
                game_id, row["text"], row["shown_text"], row["trace"], by_bot=by_bot
            ) | {"needs_redaction": False}
        if table == "verdicts" and row["reason"]:
            reason = redactions.text(game_id, row["reason"])
            if read := row["source_game_id"]:  # perhaps before its words were replaced
                reason = redaction.without(reason, redactions.phrases(read))
            return {"reason": reason}
        if table == "answers" and row["answer"]:
            return {"answer": self._answer(row)}
        if table == "tags":  # which may have been made elsewhere
            return {"tag": redaction.without(row["tag"], redactions.phrases(game_id))}
        return {}

    def _answer(self, row: Mapping[str, Any]) -> str:
        """In their own words, a reader may quote any chat that they read."""
        answer = self._redactions.text(row["player_id"], row["answer"])
        for read in self._read_by.get(row["player_id"], ()):
            if free_text(
                self._studies[row["room"]], FormId(row["form"]), {row["question"]: answer}
            ):
                answer = redaction.without(answer, self._redactions.phrases(read))
        return answer
