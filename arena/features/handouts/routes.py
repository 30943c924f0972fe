"""Chats to judge on paper, and cards with which to play ELIZA by hand."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from arena import languages
from arena.features.chats.finding import Chat
from arena.features.explain import transcripts
from arena.features.projector import picks, slides
from arena.game.names import without_names
from arena.rooms.room import Room
from arena.server import auth
from arena.server.site import site
from arena.server.translation import browser_language
from arena.text.filters import is_worrying, mask, without_masks

routes = Blueprint("handouts", __name__)


@routes.get("/cards")
def cards() -> ResponseReturnValue:
    asked = request.args.get("language", "")
    language = asked if asked in languages.CODES else browser_language()
    settings = {
        "script": languages.load(language, "cards"),
        "languages": {code: languages.load(code)["name"] for code in languages.CODES},
    }
    return render_template("handouts.html", settings=settings, language=language)


@routes.get("/host/handout/<code>")
def handout(code: str) -> ResponseReturnValue:
    if not auth.has_cookie():
        return render_template("console_sign_in.html", language=browser_language()), 401
    room = site().rooms.get(code)
    settings = {"code": room.code}
    return render_template("handouts.html", settings=settings, language=room.study.language)


@routes.get("/api/rooms/<code>/handout")
def list_chats(code: str) -> ResponseReturnValue:
    auth.require_host()
    return {"chats": printable(site().rooms.get(code))}


def printable(room: Room) -> list[dict[str, Any]]:
    """In the order of their random ids. No verdict comes along: a pupil may know their own chat."""
    slides.require_clear(room)
    blind = (chat for chat in picks.latest(room) if not chat.stored.row.disclosed)
    found = (each for chat in blind for each in _conversations(room, chat))
    return sorted(found, key=lambda each: each["id"])


def _conversations(room: Room, chat: Chat) -> list[dict[str, Any]]:
    language, found = room.study.language, []
    seen = transcripts.as_seen(room.study, chat.stored, chat.judgements[0].seat)
    for each in seen["conversations"]:
        said = each["messages"]
        # A study may have its filters off, but a handout does not.
        if all(x["mine"] for x in said) or any(is_worrying(x["text"], language) for x in said):
            continue
        found.append(
            {
                "id": f"{seen['game']}.{each['label']}",
                "kind": each["kind"],
                "name": each["name"],
                "messages": [{"mine": x["mine"], "text": _printed(x, language)} for x in said],
            }
        )
    return found


def _printed(message: dict[str, Any], language: str) -> str:
    """As in a game, a witness's words have no mask, which would mark a person."""
    text = without_names(mask(message["text"], language), language)
    return text if message["mine"] else without_masks(text, language)
