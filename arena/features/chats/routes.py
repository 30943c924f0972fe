"""The page on which the host reads the chats, and what it reads and stores."""

from typing import Annotated, Any, Literal

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field, StringConstraints
from sqlalchemy import Connection, case, func, select

from arena.features.chats import finding, redacting, tagging
from arena.features.explain import transcripts
from arena.features.vote import starting
from arena.game.names import tidy_code
from arena.refusal import Refusal
from arena.rooms.room import Room
from arena.server import auth
from arena.server.payloads import Payload, Text, parse, parse_body
from arena.server.site import site
from arena.server.translation import browser_language, translated
from arena.store import changes
from arena.store.erasure.visits import NOT_KEPT
from arena.store.results import GAME, SEAT
from arena.store.tables import GameRow
from arena.text.redaction import LABELS

LATEST_GAMES = 1000
NAME_CHARS = 40

pages = Blueprint("chats_pages", __name__)
routes = Blueprint("chats", __name__, url_prefix="/api/rooms/<code>")
routes.before_request(auth.require_host)

_Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=NAME_CHARS, pattern=r"^\P{Cc}*$"
    ),
]


class RedactionPayload(Payload):
    words: Text
    label: Literal[LABELS]  # type: ignore[valid-type]


class UndoPayload(Payload):
    redaction: Annotated[int, Field(ge=0, lt=2**31)]


class TagPayload(Payload):
    kind: Literal["strategy", "reason"]
    tag: _Name
    coder: _Name
    seat: int | None = None
    given: bool = True


class CheckedPayload(Payload):
    checked: bool = True


@pages.get("/host/chats/<code>")
def page(code: str) -> ResponseReturnValue:
    if not auth.has_cookie():
        return render_template("console_sign_in.html", language=browser_language()), 401
    return render_template("chats.html", code=tidy_code(code), language=browser_language())


@routes.get("/chats")
def list_chats(code: str) -> ResponseReturnValue:
    room = _room(code)
    given = {name: value for name, value in request.args.items() if value.strip()}
    found = finding.page(room, parse(finding.Filters, given))
    return found | {"games_running": bool(room.games)}


@routes.get("/review")
def overview(code: str) -> ResponseReturnValue:
    """What the filters and the reviewer may choose from, and how far the review has got."""
    room = _room(code)
    store = room.services.store
    chats, checked = store.read_apart(lambda db: _progress(db, room.code))
    seated = store.read_apart(lambda db: _latest_witnesses(db, room.code))
    tags = store.read_apart(lambda db: tagging.vocabulary(db, room.code))
    return {
        "title": room.study.title,
        "format": room.study.format,
        "can_vote": starting.is_possible(room),
        "chats": chats,
        "checked": checked,
        "witnesses": sorted({*room.study.witnesses, *seated}),
        "labels": LABELS,
        "tags": {x: [{"tag": y, "name": translated(y)} for y in tags[x]] for x in tags},
    }


@routes.get("/chats/<id>")
def read_chat(code: str, id: str) -> ResponseReturnValue:
    room = _room(code)
    chat = finding.one(room, id)
    source = select(GAME.c.room).where(GAME.c.id == chat.stored.row.source_game_id)
    return {
        "source_room": room.services.store.read_apart(lambda db: db.scalar(source)),
        "printable": bool(finding.unrefused(room, [chat])),
        **chat.entry(),
        **transcripts.as_seen(room.study, chat.stored, chat.judgements[0].seat),
        "verdicts": [chat.verdict(each) for each in chat.judgements],
        "tags": room.services.store.read(lambda db: tagging.tags_of(db, id)),
        **redacting.review(room, id),
    }


@routes.post("/chats/<id>/redact")
def redact(code: str, id: str) -> ResponseReturnValue:
    room, body = _room(code), parse_body(RedactionPayload)
    finding.require(room, id)
    redacting.redact(room, id, body.words, body.label)
    return read_chat(code, id)


@routes.post("/chats/<id>/undo")
def undo(code: str, id: str) -> ResponseReturnValue:
    room, body = _room(code), parse_body(UndoPayload)
    finding.require(room, id)
    redacting.undo(room, body.redaction)
    return read_chat(code, id)


@routes.post("/chats/<id>/tag")
def tag(code: str, id: str) -> ResponseReturnValue:
    room, body = _room(code), parse_body(TagPayload)
    seats = [each.seat for each in finding.require(room, id)]
    if body.seat not in (None, *seats):
        raise Refusal("invalid_request", f"'seat' should be a judge's, which is one of {seats}.")
    values: dict[str, Any] = {"seat": seats[0]} | body.model_dump(exclude_none=True)
    tagging.set_tag(room, id, **values)
    return read_chat(code, id)


@routes.post("/chats/<id>/check")
def check(code: str, id: str) -> ResponseReturnValue:
    room, body = _room(code), parse_body(CheckedPayload)
    finding.require(room, id)
    room.services.store.commit([changes.edit(GameRow, id, checked=body.checked)])
    return read_chat(code, id)


def _room(code: str) -> Room:
    room = site().rooms.get(code)
    if not room.keeps_chats:
        raise Refusal("not_kept", NOT_KEPT)
    room.require_no_secret()
    return room


def _progress(db: Connection, code: str) -> tuple[int, int]:
    counts = select(func.count(GAME.c.closed_ms), func.count(case((GAME.c.checked, 1))))
    finished, checked = db.execute(counts.where(GAME.c.room == code, finding.LISTED)).one()
    return finished, checked


def _latest_witnesses(db: Connection, code: str) -> list[str]:
    """A workshop's bots are not in the study."""
    games = select(GAME.c.id).where(GAME.c.room == code).order_by(GAME.c.started_ms.desc())
    bots = SEAT.c.game_id.in_(games.limit(LATEST_GAMES)), SEAT.c.player_id.is_(None)
    return list(db.scalars(select(SEAT.c.name).where(*bots).distinct()))
