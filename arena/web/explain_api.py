"""The route behind "Why did it say that?"."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from arena.game.commands import Refusal
from arena.live import admission, transcripts
from arena.live.player import Player
from arena.live.room import Room
from arena.web.host_key import bearer_token
from arena.web.site import site

routes = Blueprint("explain_api", __name__, url_prefix="/api/rooms/<code>")


@routes.get("/games/<id>")
def own_game(code: str, id: str) -> ResponseReturnValue:
    return transcripts.own(*calling_player(code), id)


def calling_player(code: str) -> tuple[Room, Player]:
    room = site().rooms.get(code)
    player = admission.find_player(room, bearer_token())
    if player is None:
        raise Refusal("unknown_token", "This room does not know you. Join it again.")
    return room, player
