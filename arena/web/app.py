"""Builds the Flask application."""

from pathlib import Path

from flask import Flask, Response
from flask_socketio import SocketIO

from arena.web import (
    control_api,
    download_api,
    errors,
    explain_api,
    host_api,
    host_pages,
    origins,
    pages,
    player_api,
    projector_api,
    study_api,
    workshop_api,
)
from arena.web.assets import Assets
from arena.web.backlog import Backlogs
from arena.web.logs import library_log
from arena.web.owner_only import owner_only
from arena.web.packets import MAX_FRAME_BYTES, Json, Packet
from arena.web.proxy import settle_forwarding
from arena.web.site import Site
from arena.web.sockets import SocketHandlers
from arena.web.translation import Translations
from arena.web.wires import Wires

API = (
    player_api,
    host_api,
    control_api,
    study_api,
    explain_api,
    workshop_api,
    projector_api,
    download_api,
)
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


def create_app(site: Site, async_mode: str, *, behind_proxy: bool = False) -> Flask:
    app = Flask(__name__, static_folder=_folder("static"), template_folder=_folder("templates"))
    assets = Assets(_folder("static"), _GUARDS | {"Content-Security-Policy": _POLICY})
    app.jinja_env.globals["assets"] = assets
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.extensions["arena"] = site
    Translations().install(app)
    for module in (errors, pages, host_pages, *API):
        app.register_blueprint(module.routes)
    app.before_request(origins.refuse_other_sites)
    app.after_request(_add_headers)
    socketio = SocketIO(
        app,
        async_mode=async_mode,
        async_handlers=False,  # they would reorder one player's commands
        cors_allowed_origins=origins.is_own,
        max_http_buffer_size=MAX_FRAME_BYTES,
        serializer=Packet,
        json=Json,
        logger=library_log,
        engineio_logger=library_log,
    )
    SocketHandlers(socketio.server, site)
    wires = Wires(app.wsgi_app, socketio.server)
    Backlogs(socketio.server.eio, wires, site.rooms.services)
    forwarded = settle_forwarding(owner_only(wires, site.rooms), behind_proxy=behind_proxy)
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
