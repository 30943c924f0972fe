"""Decides whether to believe what the X-Forwarded headers say about a request."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

_FORWARDED = ("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO", "HTTP_X_FORWARDED_HOST")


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
