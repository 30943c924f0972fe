"""What the projector reads, and how the host steers it."""

from typing import Annotated, Any

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field

from arena.game.commands import Refusal
from arena.game.labels import tidy_code
from arena.live import picks, projector, slides
from arena.live.room import Room
from arena.web import numbers
from arena.web.host_key import projector_key, require_host, require_projector
from arena.web.payloads import Id, Payload, parse_body
from arena.web.site import site

MOST_REASONS = 4

_SHOWN = ("witnesses", "overall", "calibration", "chips", "published", "ratings")

routes = Blueprint("projector_api", __name__, url_prefix="/api/rooms/<code>")


class SlidePayload(Payload):
    name: Id | None = None
    reasons: Annotated[list[Id], Field(max_length=MOST_REASONS)] = []
    game: Id | None = None
    open: Annotated[int, Field(ge=0, le=1_000_000)] | None = None


def projector_path(code: str) -> str:
    # After the #, so that the key is in no request line and in no proxy's log.
    return f"{url_for('host_pages.projector', code=code)}#{projector_key(code)}"


@routes.get("/projector")
def show(code: str) -> ResponseReturnValue:
    require_projector(tidy_code(code))
    room = site().rooms.get(code)
    view = projector.view(room)
    if view["slide"] and view["slide"]["name"] in slides.COUNTED:
        view["slide"] |= {"numbers": _numbers(room), "failed": numbers.has_failed(room)}
    return view


@routes.post("/slide")
def choose(code: str) -> ResponseReturnValue:
    require_host()
    changed = parse_body(SlidePayload).model_dump(exclude_unset=True)
    return slides.choose(site().rooms.get(code), changed).model_dump()


@routes.get("/picks")
def list_picks(code: str) -> ResponseReturnValue:
    room = _revealed_room(code)
    return {"reasons": picks.reasons(room), "games": picks.chats(room)}


@routes.get("/picks/<id>")
def read_transcript(code: str, id: str) -> ResponseReturnValue:
    room = _revealed_room(code)
    if id.isprintable() and (game := projector.transcript(room, id)):
        return game
    raise Refusal("invalid_request", "That is not one of the chats that can be shown.")


def _revealed_room(code: str) -> Room:
    require_host()
    room = site().rooms.get(code)
    slides.require_clear(room)
    return room


def _numbers(room: Room) -> dict[str, Any] | None:
    """None until they are counted. They hold no survey answer and nobody's words."""
    if (report := numbers.at_hand(room)) is None:
        return None
    found = report["formats"].get(room.study.format, {})
    return {key: found[key] for key in _SHOWN if key in found}
