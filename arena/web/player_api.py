"""The one HTTP route that players call."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from arena.live import admission
from arena.web.host_key import bearer_token
from arena.web.payloads import JoinPayload, parse_body
from arena.web.site import site

routes = Blueprint("player_api", __name__, url_prefix="/api/rooms")


@routes.post("/<code>/players")
def join(code: str) -> ResponseReturnValue:
    room, body = site().rooms.get(code), parse_body(JoinPayload)
    referral = admission.Referral(body.study_id, body.session_id)
    player, token = admission.join(room, body.external_id, body.token or bearer_token(), referral)
    return {"player": player.id, "token": token, "name": player.name}, 201
