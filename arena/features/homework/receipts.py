"""Finds the receipts in what pupils handed in, and says what each stands for."""

import re
import unicodedata
from collections import Counter
from typing import Annotated, Any

from flask import Blueprint
from flask.typing import ResponseReturnValue
from pydantic import Field
from sqlalchemy import Connection, func, select

from arena.game.names import CODE_LETTERS, receipt
from arena.game.participant import FINISHED
from arena.refusal import Refusal
from arena.rooms.room import Room
from arena.server.auth import require_host
from arena.server.payloads import Payload, parse_body
from arena.server.site import site
from arena.store.results import ANSWER, GAME, MESSAGE, OLDEST_FIRST, PLAYER, SEAT, VERDICT

Work = dict[str, Any]

# It looks ahead, so that a name's last letters cannot swallow the start of a receipt.
_RECEIPT = re.compile(rf"(?=([{CODE_LETTERS}]{{4}})[\W_]{{0,3}}([{CODE_LETTERS}]{{4}}))")

routes = Blueprint("homework", __name__, url_prefix="/api/rooms/<code>")
routes.before_request(require_host)


class ReceiptsPayload(Payload):
    text: Annotated[str, Field(max_length=50_000)]


@routes.post("/receipts")
def check_receipts(code: str) -> ResponseReturnValue:
    return {"receipts": check(site().rooms.get(code), parse_body(ReceiptsPayload).text)}


def check(room: Room, text: str) -> list[dict[str, Any]]:
    """An entry for each good receipt, and for each line that has none."""
    if not room.study.homework:
        raise Refusal("invalid_request", "This room is not homework, so it gives no receipts.")
    issued = room.services.store.read_apart(lambda db: _issued(db, room.code))
    found: list[tuple[str, str | None]] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        typed = map("-".join, _RECEIPT.findall(unicodedata.normalize("NFKC", line).upper()))
        good: list[str | None] = [*dict.fromkeys(each for each in typed if each in issued)]
        found += [(line, each) for each in good or [None]]
    uses = Counter(code for _, code in found)
    return [
        {"line": line, "receipt": code, "valid": bool(code)}
        | (issued[code] | {"repeated": uses[code] > 1} if code else {})
        for line, code in found
    ]


def _issued(db: Connection, room: str) -> dict[str, Work]:
    """What each pupil who has finished did, by their receipt."""
    seats = SEAT.alias()

    def count_own(table: Any) -> Any:
        same = (table.c.game_id == seats.c.game_id) & (table.c.seat == seats.c.seat)
        return (
            select(func.count())
            .join_from(seats, table, same)
            .where(seats.c.player_id == PLAYER.c.id)
        )

    first = select(GAME.c.id).join_from(SEAT, GAME).where(SEAT.c.player_id == PLAYER.c.id)
    rated = ANSWER.c.player_id == PLAYER.c.id, ANSWER.c.game_id.is_not(None)
    facts = {
        "game": first.order_by(*OLDEST_FIRST).limit(1),
        "messages": count_own(MESSAGE),
        "ratings": select(func.count()).select_from(ANSWER).where(*rated),
        "verdicts": count_own(VERDICT),
    }
    columns = (each.scalar_subquery().label(name) for name, each in facts.items())
    query = select(PLAYER.c.name, *columns).where(
        PLAYER.c.room == room, PLAYER.c.exit.in_(FINISHED)
    )
    pupils = (row._asdict() for row in db.execute(query))
    return {receipt(each.pop("game")): each for each in pupils}
