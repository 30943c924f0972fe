"""Keeps other sites' pages from using a visitor's browser against this server."""

from typing import Any

from flask import request
from werkzeug.wsgi import get_host

from arena.game.commands import Refusal
from arena.live.services import log

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


def is_own(origin: str | None, environ: dict[str, Any]) -> bool:
    """A client that names no origin is not a page."""
    scheme, _, host = (origin or "").lower().partition("://")
    named = host.removesuffix(":443" if scheme == "https" else ":80")
    if not origin or (scheme, named) == (environ["wsgi.url_scheme"], get_host(environ).lower()):
        return True
    log.warning(
        "Refused a page from another origin. If it is this server's own, check --behind-proxy "
        "and the proxy's X-Forwarded-Proto and X-Forwarded-Host."
    )
    return False


def refuse_other_sites() -> None:
    """A browser lets no other site add a bearer, so a request that has one is not theirs."""
    has_bearer = request.headers.get("Authorization", "").lower().startswith("bearer ")
    if not (
        request.method in SAFE_METHODS or has_bearer or is_own(request.origin, request.environ)
    ):
        raise Refusal("wrong_origin", "This request came from another site's page.")


def require_own_page() -> None:
    """For a change made on the strength of a cookie, which a browser sends for other pages too.

    Two checks, either of which would do. No form can send JSON, and another site's script may
    only after a preflight, which we never grant.
    """
    if request.method in SAFE_METHODS:
        return
    if not (request.origin and is_own(request.origin, request.environ)):
        raise Refusal("wrong_origin", "This request did not come from the console. Use the key.")
    if request.method == "POST" and not request.is_json:
        raise Refusal("wrong_origin", "With the console's cookie, send application/json.")
