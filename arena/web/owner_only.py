"""Turns a socket away before its handshake if another worker runs the room."""

import json
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response

from arena.game.commands import Refusal
from arena.live.rooms import Rooms
from arena.web.errors import as_refusal


def owner_only(app: WSGIApplication, rooms: Rooms) -> WSGIApplication:
    """The proxy passes a 503 on to the next worker. It cannot see a refusal inside Socket.IO."""

    def checked(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ.get("PATH_INFO", "").startswith("/socket.io"):
            try:
                with suppress(Refusal):
                    rooms.get(parse_qs(environ.get("QUERY_STRING", "")).get("room", [""])[0])
            except Exception as error:
                refusal = as_refusal(error)
                body = json.dumps({"error": refusal.code, "message": refusal.message})
                return Response(body, 503, mimetype="application/json")(environ, start)
        return app(environ, start)

    return checked if rooms.shared else app
