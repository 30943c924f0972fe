"""The one HTTP route that players call."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from arena.game.commands import Refusal
from arena.live import admission
from arena.live.room import Mode
from arena.web.allowance import visitor
from arena.web.host_key import bearer_token
from arena.web.payloads import JoinPayload, parse_body
from arena.web.site import public_room, site

routes = Blueprint("player_api", __name__, url_prefix="/api/rooms")


@routes.post("/<code>/players")
def join(code: str) -> ResponseReturnValue:
    room, body = public_room(code), parse_body(JoinPayload)
    doors, who = site().doors, visitor(request.environ)
    if room.mode is Mode.PRACTICE:
        doors.practice.spend(who)
    referral = admission.Referral(body.study_id, body.session_id)
    old_token = body.token or bearer_token()
    try:
        player, token = admission.join(room, body.external_id, old_token, referral)
    except Refusal as refusal:
        if refusal.code == "already_playing":
            doors.tokens.spend(who)
        raise
    return {"player": player.id, "token": token, "name": player.name}, 201
