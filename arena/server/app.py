"""Builds the Flask application."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, Response
from flask_socketio import SocketIO
from werkzeug.middleware.proxy_fix import ProxyFix

from arena.refusal import Refusal
from arena.rooms.registry import Rooms
from arena.server import auth, errors, pages
from arena.server.assets import Assets
from arena.server.connections import Backlogs, whole_batches
from arena.server.errors import as_refusal
from arena.server.internals import Transport
from arena.server.logs import library_log
from arena.server.site import Site
from arena.server.sockets import MAX_FRAME_BYTES, Json, Packet, SocketHandlers
from arena.server.translation import Translations

MAX_BODY_BYTES = 1_000_000

_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
_GUARDS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

_FORWARDED = ("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO", "HTTP_X_FORWARDED_HOST")


def create_app(
    site: Site, async_mode: str, features: Iterable[Blueprint], *, behind_proxy: bool = False
) -> Flask:
    app = Flask(__name__, static_folder=_folder("static"), template_folder=_folder("templates"))
    assets = Assets(_folder("static"), _GUARDS | {"Content-Security-Policy": _POLICY})
    app.jinja_env.globals["assets"] = assets
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.extensions["arena"] = site
    Translations().install(app)
    for blueprint in (errors.routes, pages.routes, *features):
        app.register_blueprint(blueprint)
    app.before_request(auth.refuse_other_sites)
    app.after_request(_add_headers)
    socketio = SocketIO(
        app,
        async_mode=async_mode,
        async_handlers=False,  # they would reorder one player's commands
        cors_allowed_origins=auth.is_own,
        max_http_buffer_size=MAX_FRAME_BYTES,
        serializer=Packet,
        json=Json,
        logger=library_log,
        engineio_logger=library_log,
    )
    transport = Transport(app.wsgi_app, socketio.server)
    SocketHandlers(socketio.server, transport, site)
    Backlogs(transport, site.rooms.services)
    owned = owner_only(whole_batches(transport, socketio.server.eio), site.rooms)
    forwarded = settle_forwarding(owned, behind_proxy=behind_proxy)
    app.wsgi_app = assets.before(forwarded)  # type: ignore[method-assign, assignment]
    return app


def _folder(name: str) -> Path:
    """Inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.update(_GUARDS)
    if response.status_code == 429:
        response.headers["Retry-After"] = "1"
    return response


def settle_forwarding(app: WSGIApplication, *, behind_proxy: bool) -> WSGIApplication:
    """Of each header only the last value counts: the visitor may have written the others."""

    def without_headers(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # Socket.IO's origin check would believe them, whoever sent them.
        for name in _FORWARDED:
            environ.pop(name, None)
        return app(environ, start)

    if behind_proxy:
        return ProxyFix(without_headers, x_for=1, x_proto=1, x_host=1)
    return without_headers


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
