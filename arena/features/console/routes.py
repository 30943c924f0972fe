"""The console's pages, and the host's routes for rooms, rounds and single players."""

from io import BytesIO
from typing import Annotated, Any

import segno
from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import (
    Field,
)

from arena.features.console import room_form, room_list, summary
from arena.features.console.model_trial import ModelTrial
from arena.features.console.room_form import RoomForm, StudyFile
from arena.features.export import reports
from arena.features.projector import slides
from arena.features.projector.routes import projector_path
from arena.features.stage import play as stage
from arena.features.vote import starting as vote
from arena.game.participant import Exit
from arena.languages import Translatable
from arena.refusal import Refusal
from arena.rooms import admission, control, interruptions, lobby, matchmaking
from arena.rooms.room import Player, Room
from arena.server import auth
from arena.server.auth import require_host
from arena.server.payloads import Id, Payload, parse, parse_body
from arena.server.site import join_url, known_code, site
from arena.server.translation import browser_language, translated
from arena.simulation.crowd import rehearse
from arena.store.erasure.visits import NOT_KEPT
from arena.store.tables import CLASS_TOKEN_HASH
from arena.study.model import milliseconds

pages = Blueprint("console_pages", __name__)
routes = Blueprint("console", __name__, url_prefix="/api/rooms")
routes.before_request(require_host)


class RoundPayload(Payload):
    transcript: Id | None = None


class ExtendPayload(Payload):
    seconds: Annotated[float, Field(ge=1, le=3600)] = 30


class InterruptionsPayload(Payload):
    count: bool


class LinesQuery(Payload):
    limit: Annotated[int, Field(ge=1, le=1_000_000, strict=False)] | None = None


class NamePayload(Payload):
    name: Annotated[str, Field(max_length=200, pattern=r"^[\s\P{Cc}]*$")]


class LinesPayload(Payload):
    approve: list[str] = []
    reject: list[str] = []


@routes.get("")
def list_rooms() -> ResponseReturnValue:
    return {"rooms": site().rooms.services.store.read(room_list.listed)}


@routes.post("")
def create_room() -> ResponseReturnValue:
    form, rooms = parse_body(RoomForm), site().rooms
    if form.original:
        changed = form.changes_to(rooms.get(form.original).study)
        return {"code": known_code(rooms.copy(form.original, changed))}, 201
    return {"code": known_code(rooms.create(form.study_text(rooms.services.permissions)))}, 201


@routes.post("/model-trial")
def try_model() -> ResponseReturnValue:
    return parse_body(ModelTrial).answer(site().rooms.services.permissions)


@routes.post("/study-text")
def read_study_file() -> ResponseReturnValue:
    return {"study": parse_body(StudyFile).text()}


@routes.get("/<code>")
def show_room(code: str) -> ResponseReturnValue:
    room = site().rooms.get(code)
    links = {"join_url": join_url(room.code), "projector_path": projector_path(room.code)}
    alerted: list[dict[str, Any]] = room.services.store.glance(room_list.unwatched_with_alerts, [])
    shown = summary.summary(room)
    shown["problem"] = shown["problem"] and translated(shown["problem"])
    return shown | links | {"unwatched_rooms": alerted}


@routes.post("/<code>/rounds")
def start_round(code: str) -> ResponseReturnValue:
    room = site().rooms.get(code)
    if request.get_data() and (game_id := parse_body(RoundPayload).transcript) is not None:
        players = vote.start(room, game_id)
        return {"round": room.round, "players": players}, 201
    if room.study.stage:
        stage.start_round(room)
        return {"round": room.round, "players": None}, 201
    players = matchmaking.start_round(room)
    return {"round": room.round, "players": players}, 201


@routes.post("/<code>/reveal")
def reveal(code: str) -> ResponseReturnValue:
    room = site().rooms.get(code)
    players = control.reveal(room)
    if players and not (slides.obstacle(room) or room.study.stage):
        reports.anticipate(room)
    return {"players": players}


@routes.get("/<code>/lines")
def undecided_lines(code: str) -> ResponseReturnValue:
    room = site().rooms.get(code)
    room.require_no_secret()
    memory, limit = room.bots.memory, parse(LinesQuery, dict(request.args)).limit
    lines = [{"id": line.id, "text": line.text} for line in memory.undecided(limit=limit)]
    return {
        "lines": lines,
        "count": memory.count_undecided() if len(lines) == limit else len(lines),
    }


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


@routes.post("/<code>/pause", defaults={"paused": True})
@routes.post("/<code>/resume", defaults={"paused": False})
def set_paused(code: str, paused: bool) -> ResponseReturnValue:
    control.set_paused(site().rooms.get(code), paused=paused)
    return {"paused": paused}


@routes.post("/<code>/extend")
def extend(code: str) -> ResponseReturnValue:
    control.extend(site().rooms.get(code), milliseconds(parse_body(ExtendPayload).seconds))
    return {}


@routes.post("/<code>/end")
def end_round(code: str) -> ResponseReturnValue:
    control.end_round(site().rooms.get(code))
    return {}


@routes.post("/<code>/lock", defaults={"locked": True})
@routes.post("/<code>/unlock", defaults={"locked": False})
def set_locked(code: str, locked: bool) -> ResponseReturnValue:
    site().rooms.get(code).set_locked(locked=locked)
    return {"locked": locked}


@routes.post("/<code>/finish", defaults={"finished": True})
@routes.post("/<code>/reopen", defaults={"finished": False})
def set_finished(code: str, finished: bool) -> ResponseReturnValue:
    _lesson(code).set_finished(finished=finished)
    return {"finished": finished}


@routes.post("/<code>/name")
def rename(code: str) -> ResponseReturnValue:
    room = _lesson(code)
    room.rename(" ".join(parse_body(NamePayload).name.split()) or None)
    return {"name": room.name}


@routes.delete("/<code>/words")
def erase_words(code: str) -> ResponseReturnValue:
    site().rooms.erase_words(_lesson(code).code)
    return {}


@routes.post("/<code>/interruptions")
def count_interrupted(code: str) -> ResponseReturnValue:
    room = site().rooms.get(code)
    interruptions.count_anyway(room, counted=parse_body(InterruptionsPayload).count)
    return interruptions.rounds(room)


@routes.post("/<code>/rehearsal")
def start_rehearsal(code: str) -> ResponseReturnValue:
    return {"code": rehearse(site().rooms, site().rooms.get(code))}, 201


@routes.post("/<code>/players/<id>/remove")
def remove(code: str, id: str) -> ResponseReturnValue:
    lobby.leave(*_find(code, id), Exit.REMOVED)
    return {}


@routes.post("/<code>/players/<id>/readmit")
def readmit(code: str, id: str) -> ResponseReturnValue:
    lobby.readmit(*_find(code, id))
    return {}


@routes.post("/<code>/players/<id>/link")
def new_link(code: str, id: str) -> ResponseReturnValue:
    room, player = _find(code, id)
    token = admission.renew_token(room, player)
    # After the #, so that the token is in no request line and in no proxy's log.
    return {"token": token, "url": f"{join_url(room.code)}#token={token}"}


def _lesson(code: str) -> Room:
    room = site().rooms.get(code)
    if not room.keeps_chats:
        raise Refusal("not_kept", NOT_KEPT)
    return room


def _find(code: str, player_id: str) -> tuple[Room, Player]:
    room = site().rooms.get(code)
    player = admission.by_id(room, player_id) if player_id.isprintable() else None
    if player is None or player.token_hash == CLASS_TOKEN_HASH:
        raise Refusal("unknown_player", Translatable("This room has no such player."))
    return room, player


def _page(template: str, **values: object) -> str:
    return render_template(template, language=browser_language(), **values)


@pages.get("/help/network")
def network_help() -> ResponseReturnValue:
    return _page("console_network_help.html")


@pages.post("/host/sign-out")
def sign_out() -> ResponseReturnValue:
    return auth.sign_out(redirect(url_for(".host"), 303))


pages.add_app_template_global(room_form.starting_points, "preset_settings")
pages.add_app_template_global(room_form.language_choices)


@pages.app_template_global()
def offered_models() -> list[dict[str, str]]:
    return room_form.offered_models(site().rooms.services.permissions)


@pages.route("/host", methods=["GET", "POST"])
def host() -> ResponseReturnValue:
    key, signed_out = request.values.get("key"), auth.has_signed_out()
    if key is None:
        page = "console.html" if auth.has_cookie() else "console_sign_in.html"
        return _page(page, signed_out=signed_out)
    # The console may be on a projector, so the key does not stay in the address bar.
    onward = redirect(url_for(".host"), 303)
    if not auth.is_key(key.strip()):
        auth.count_wrong_key()
        return _page("console_sign_in.html", wrong_key=True, signed_out=signed_out), 401
    if signed_out and "key" in request.args and auth.is_lasting_key(key.strip()):
        return onward  # the link may come from this browser's history
    return auth.sign_in(onward)
