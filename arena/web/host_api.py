"""The routes that need the host's key."""

import subprocess
import sys
from io import BytesIO

import segno
from flask import Blueprint, Response
from flask.typing import ResponseReturnValue

from arena.game.commands import Refusal
from arena.live import control, hosting, matchmaking
from arena.live.room import Mode
from arena.live.services import log
from arena.store import queries
from arena.study.presets import preset
from arena.web.host_key import require_host
from arena.web.payloads import LinesPayload, RoomPayload, parse_body
from arena.web.site import join_url, site

REPORT_SECONDS = 120

routes = Blueprint("host_api", __name__, url_prefix="/api/rooms")
routes.before_request(require_host)


@routes.get("")
def list_rooms() -> ResponseReturnValue:
    rows = site().rooms.services.lane.read(queries.room_list)
    return {"rooms": [row._asdict() for row in rows if row.mode != Mode.PRACTICE]}


@routes.post("")
def create_room() -> ResponseReturnValue:
    body = parse_body(RoomPayload)
    study = preset(body.preset) if body.preset is not None else body.study or ""
    return {"code": site().rooms.create(study)}, 201


@routes.get("/<code>")
def show_room(code: str) -> ResponseReturnValue:
    room = site().rooms.get(code)
    return {**hosting.summary(room), "join_url": join_url(room.code)}


@routes.post("/<code>/rounds")
def start_round(code: str) -> ResponseReturnValue:
    room = site().rooms.get(code)
    players = matchmaking.start_round(room)
    return {"round": room.round, "players": players}, 201


@routes.post("/<code>/reveal")
def reveal(code: str) -> ResponseReturnValue:
    return {"players": control.reveal(site().rooms.get(code))}


@routes.get("/<code>/lines")
def undecided_lines(code: str) -> ResponseReturnValue:
    lines = site().rooms.get(code).bots.memory.undecided()
    return {"lines": [{"id": line.id, "text": line.text} for line in lines]}


@routes.post("/<code>/lines")
def decide_lines(code: str) -> ResponseReturnValue:
    room, body = site().rooms.get(code), parse_body(LinesPayload)
    room.bots.memory.decide(set(body.approve), set(body.reject))
    return undecided_lines(code)


@routes.get("/<code>/qr.svg")
def qr_code(code: str) -> ResponseReturnValue:
    image = BytesIO()
    qr = segno.make_qr(join_url(site().rooms.get(code).code))
    qr.save(image, kind="svg", omitsize=True, border=2, light="#fff")
    return Response(image.getvalue(), mimetype="image/svg+xml")


@routes.get("/<code>/report")
def report(code: str) -> ResponseReturnValue:
    """From a child process, since importing the statistics would freeze every game."""
    options = ["--json", "--room", site().rooms.get(code).code, "--db", str(site().database)]
    child = subprocess.run(
        # -P keeps files in the host's own folder from standing in for our modules.
        [sys.executable, "-P", "-m", "arena", "report", *options],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=REPORT_SECONDS,
        check=False,
    )
    if child.returncode:
        log.error("The report failed: %s", child.stderr.decode(errors="replace"))
        raise Refusal("report_failed", "The report failed. Run `arena report` to see why.")
    return Response(child.stdout, mimetype="application/json")
