"""Writes chats.jsonl, in which a row is a whole game. It repeats what the written tables hold."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from analysis.progress import Tracker
from analysis.release.release import Spool
from analysis.schema import TABLES, Column, Row, Schema
from analysis.writing.text_tables import as_json

Cells = Mapping[str, Iterable[list[object]]]

NAME = "chats"
FILE = f"{NAME}.jsonl"
DESCRIPTION = "A row is one game, with its transcript, its verdict and its tags."


def _columns(table: str, *names: str) -> list[Column]:
    by_name = {column.name: column for column in TABLES[table].columns}
    return [by_name[name] for name in names]


OF_GAME = _columns("games", "game_id", "room", "mode", "format", "witness", "ending", "checked")
OF_VERDICT = _columns(
    "verdicts",
    *("judge_id", "conversation", "judged_human", "correct", "confidence", "reason", "excluded"),
)
LISTS = {
    "transcript": _columns(
        "messages",
        *("conversation", "n", "sender_id", "sender_role", "sender_kind", "shown_text", "at_ms"),
        "why_missing",
    ),
    "other_verdicts": OF_VERDICT,
    "tags": _columns("tags", "judge_id", "kind", "tag", "coder"),
}

_PARTS = {
    "games": OF_GAME,
    "verdicts": OF_VERDICT,
    "messages": LISTS["transcript"],
    "tags": LISTS["tags"],
}


def write_chats(folder: Path, schema: Schema, tables: Cells, tracker: Tracker) -> None:
    """From the tables' cells, in the order of the games."""
    with closing(Spool()) as spool, (folder / FILE).open("w", encoding="utf-8", newline="") as file:
        spool.put(NAME, _parts(schema, tables))
        for _, parts in tracker.rows(NAME, groupby(spool.rows(NAME), itemgetter("game_id"))):
            file.write(as_json(_chat(parts)) + "\n")


def _parts(schema: Schema, tables: Cells) -> Iterator[tuple[str, Row]]:
    """A table's neighbouring rows of one game travel together, which is much faster."""
    places: dict[object, str] = {}
    for table, columns in _PARTS.items():
        names, header = [each.name for each in columns], schema[table].names
        wanted = itemgetter(*map(header.index, names))
        for game_id, rows in groupby(tables[table], itemgetter(header.index("game_id"))):
            kept = [dict(zip(names, wanted(row), strict=True)) for row in rows]
            place = places.setdefault(game_id, f"{len(places):012}")
            yield place, {"game_id": game_id, "table": table, "rows": kept}


def _chat(parts: Iterator[dict[str, Any]]) -> Row:
    chat: dict[str, Any] = dict.fromkeys(each.name for each in (*OF_GAME, *OF_VERDICT))
    rows: dict[str, list[Row]] = {table: [] for table in _PARTS}
    for part in parts:
        chat["game_id"] = part["game_id"]
        rows[part["table"]] += part["rows"]
    for row in (*rows["games"][:1], *rows["verdicts"][:1]):
        chat.update(row)
    lists = rows["messages"], rows["verdicts"][1:], rows["tags"]
    return chat | dict(zip(LISTS, lists, strict=True))
