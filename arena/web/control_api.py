"""The host's routes for running a round, and for looking after single players."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from arena.game.commands import Refusal
from arena.game.standing import Exit
from arena.live import admission, alerts, control, lobby, roster
from arena.live.player import Player
from arena.live.room import Room
from arena.simulation.rehearsal import rehearse
from arena.study.model import milliseconds
from arena.web.host_key import require_host
from arena.web.payloads import AlertPayload, ExtendPayload, parse_body
from arena.web.site import join_url, site

routes = Blueprint("control_api", __name__, url_prefix="/api/rooms/<code>")
routes.before_request(require_host)


@routes.post("/pause", defaults={"paused": True})
@routes.post("/resume", defaults={"paused": False})
def set_paused(code: str, paused: bool) -> ResponseReturnValue:
    control.set_paused(site().rooms.get(code), paused=paused)
    return {"paused": paused}


@routes.post("/extend")
def extend(code: str) -> ResponseReturnValue:
    control.extend(site().rooms.get(code), milliseconds(parse_body(ExtendPayload).seconds))
    return {}


@routes.post("/end")
def end_round(code: str) -> ResponseReturnValue:
    control.end_round(site().rooms.get(code))
    return {}


@routes.post("/lock", defaults={"locked": True})
@routes.post("/unlock", defaults={"locked": False})
def set_locked(code: str, locked: bool) -> ResponseReturnValue:
    control.set_locked(site().rooms.get(code), locked=locked)
    return {"locked": locked}


@routes.post("/rehearsal")
def start_rehearsal(code: str) -> ResponseReturnValue:
    return {"code": rehearse(site().rooms, site().rooms.get(code))}, 201


@routes.post("/players/<id>/remove")
def remove(code: str, id: str) -> ResponseReturnValue:
    lobby.leave(*_find(code, id), Exit.REMOVED)
    return {}


@routes.post("/players/<id>/readmit")
def readmit(code: str, id: str) -> ResponseReturnValue:
    lobby.readmit(*_find(code, id))
    return {}


@routes.post("/players/<id>/link")
def new_link(code: str, id: str) -> ResponseReturnValue:
    room, player = _find(code, id)
    token = admission.renew_token(room, player)
    # After the #, so that the token is in no request line and in no proxy's log.
    return {"token": token, "url": f"{join_url(room.code)}#token={token}"}


@routes.get("/alerts")
def unseen_alerts(code: str) -> ResponseReturnValue:
    return {"alerts": alerts.unseen(site().rooms.get(code))}


@routes.post("/alerts/<id>")
def settle_alert(code: str, id: str) -> ResponseReturnValue:
    alerts.settle(site().rooms.get(code), id, stop_chat=parse_body(AlertPayload).stop_chat)
    return {}


def _find(code: str, player_id: str) -> tuple[Room, Player]:
    room = site().rooms.get(code)
    player = roster.by_id(room, player_id) if player_id.isprintable() else None
    if player is None:
        raise Refusal("unknown_player", "This room has no such player.")
    return room, player
