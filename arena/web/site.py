"""What the handlers share."""

from dataclasses import dataclass

from flask import current_app, request, url_for

from arena.live.rooms import Rooms
from arena.store.location import Location


@dataclass(frozen=True)
class Site:
    rooms: Rooms
    host_key: str
    database: Location
    lan_url: str | None = None
    """Where phones reach this server, if the host's own address would not work for them."""


def site() -> Site:
    current: Site = current_app.extensions["arena"]
    return current


def join_url(code: str) -> str:
    return (site().lan_url or request.host_url.rstrip("/")) + url_for("pages.play", code=code)
