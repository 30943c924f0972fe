"""The route behind "Why did it say that?"."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from arena.live import transcripts
from arena.live.player import Player
from arena.live.room import Room
from arena.web.allowance import visitor
from arena.web.host_key import bearer_token
from arena.web.site import site

routes = Blueprint("explain_api", __name__, url_prefix="/api/rooms/<code>")


@routes.get("/games/<id>")
def own_game(code: str, id: str) -> ResponseReturnValue:
    return transcripts.own(*calling_player(code), id)


def calling_player(code: str) -> tuple[Room, Player]:
    return site().doors.seat(visitor(request.environ), code, bearer_token())
