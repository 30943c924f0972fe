"""The players' pages, and the route by which they join."""

from typing import Annotated, Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field

from arena.game.help import advice_at_home
from arena.game.names import tidy_code
from arena.refusal import Refusal
from arena.rooms import admission
from arena.rooms.room import Mode, Room
from arena.server.errors import front_page, status_of
from arena.server.guessing import visitor
from arena.server.payloads import ExternalId, Payload, parse_body
from arena.server.site import bearer_token, known_code, public_room, site
from arena.server.translation import browser_language
from arena.study.sections import ANSWER_CHARS
from arena.text.messages import REASON_CHARS

EARLIER_TOKENS = 100

routes = Blueprint("pages", __name__)


class JoinPayload(Payload):
    external_id: ExternalId | None = None
    study_id: ExternalId | None = None
    session_id: ExternalId | None = None
    token: str | None = None
    earlier_tokens: Annotated[list[str], Field(max_length=EARLIER_TOKENS)] = []


@routes.get("/healthz")
def health() -> ResponseReturnValue:
    if problem := site().rooms.storage.check():
        return {"ok": False, "error": "not_stored", "message": problem}, 503
    return {"ok": True}


@routes.get("/")
def home() -> ResponseReturnValue:
    return render_template("home.html", language=browser_language())


@routes.get("/join")
def find_room() -> ResponseReturnValue:
    typed = request.args.get("code", "")
    try:
        return redirect(url_for(".play", code=public_room(typed).code))
    except Refusal as refusal:
        return front_page(refusal, code=tidy_code(typed)), status_of(refusal)


@routes.post("/practice")
def practice() -> ResponseReturnValue:
    code = known_code(site().rooms.practice(browser_language()))
    return redirect(url_for(".play", code=code), 303)


@routes.get("/join/<code>")
def play(code: str) -> ResponseReturnValue:
    room = public_room(code)
    if room.is_old_practice:
        return practice()
    return render_template("play.html", settings=settings_of(room), language=room.study.language)


@routes.post("/api/rooms/<code>/players")
def join(code: str) -> ResponseReturnValue:
    room, body = public_room(code), parse_body(JoinPayload)
    limiter, who = site().limiter, visitor(request.environ)
    if room.mode is Mode.PRACTICE:
        limiter.practice.spend(who)
    referral = admission.Referral(body.study_id, body.session_id, body.earlier_tokens)
    old_token = body.token or bearer_token()
    try:
        player, token = admission.join(room, body.external_id, old_token, referral)
    except Refusal as refusal:
        if refusal.code == "already_playing":
            limiter.tokens.spend(who)
        raise
    return {"player": player.id, "token": token, "name": player.name}, 201


def settings_of(room: Room) -> dict[str, Any]:
    study, recruiter = room.study, room.study.prolific
    parameters = recruiter and {
        "id": recruiter.id_parameter,
        "study": recruiter.study_parameter,
        "session": recruiter.session_parameter,
        "secretSessionChars": admission.SECRET_SESSION_CHARS,
    }
    return {
        "code": room.code,
        "mode": room.mode,
        "title": study.title,
        "format": study.format,
        "matching": study.matching,
        "reveal": study.reveal,
        "earlyVerdict": study.game_format.early_verdict,
        "acrossHalves": study.across_halves,
        "stage": study.stage,
        "workshop": study.workshop,
        "homework": study.homework and {"advice": advice_at_home(study)},
        "earlierTokens": EARLIER_TOKENS if study.transcripts else 0,
        "blockPaste": study.block_paste,
        "isStudy": study.is_research,
        "recruiter": parameters,
        "checkAttempts": study.check and study.check.attempts,
        "chatSeconds": study.chat_seconds,
        "messageChars": study.message_chars,
        "reasonChars": REASON_CHARS,
        "answerChars": ANSWER_CHARS,
    }
