"""Knows the host, by the key or by the console's cookie."""

import hmac

from flask import request
from werkzeug import Response

from arena.game.commands import Refusal
from arena.web.allowance import visitor
from arena.web.origins import require_own_page
from arena.web.site import site, vouched

COOKIE_SECONDS = 30 * 24 * 3600
STRONG_KEY_CHARS = 16


def bearer_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def is_key(candidate: str) -> bool:
    if candidate and len(site().host_key) < STRONG_KEY_CHARS:
        site().doors.wait_to_try_key(visitor(request.environ))
    return _same(candidate, site().host_key)


def count_wrong_key() -> None:
    site().doors.keys.spend(visitor(request.environ))


def has_cookie() -> bool:
    name, value = _cookie()
    return _same(request.cookies.get(name, ""), value)


def give_cookie(response: Response) -> Response:
    name, value = _cookie()
    response.set_cookie(
        name, value, COOKIE_SECONDS, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response


def take_cookie(response: Response) -> Response:
    response.delete_cookie(_cookie()[0])
    return response


def projector_key(code: str) -> str:
    """It opens one room's projector, and the host's key cannot be worked out from it."""
    return hmac.new(site().secret, f"projector {code}".encode(), "sha256").hexdigest()[:24]


def require_projector(code: str) -> None:
    if not _same(bearer_token(), projector_key(code)):
        require_host()


def require_host() -> None:
    if not is_key(bearer_token()):
        if not has_cookie():
            if bearer_token():
                count_wrong_key()
            raise Refusal("unauthorized", "This needs the host's key, which `arena serve` prints.")
        require_own_page()
    if code := (request.view_args or {}).get("code"):
        vouched(code)


def _cookie() -> tuple[str, str]:
    """Browsers share cookies between ports, so each key has a cookie of its own name."""
    digest = hmac.new(site().secret, b"console", "sha256").hexdigest()
    return f"arena_host_{digest[:8]}", digest[8:]


def _same(candidate: str, secret: str) -> bool:
    return hmac.compare_digest(candidate.encode(errors="replace"), secret.encode())
