"""Authentication, cross-site request checks and security headers."""

import hmac
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler, Middleware

from edge_agent.http.responses import create_error_response
from edge_agent.settings.connections import is_loopback

SAFE_METHODS = ("GET", "HEAD")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_authentication_middleware(password: str | None) -> Middleware:
    """Require `password`, as a bearer token or with any user name, and refuse other sites."""

    @web.middleware
    async def authenticate_request(request: web.Request, handler: Handler) -> web.StreamResponse:
        if password and not hmac.compare_digest(get_presented_secret(request), password.encode()):
            response = create_error_response(401, "a password is required")
            response.headers["WWW-Authenticate"] = 'Basic realm="Plantwatch", charset="UTF-8"'
            return response
        # Against DNS rebinding: such a request carries the other site's host name.
        if not password and not is_loopback(_parse_hostname(request.host)):
            return create_error_response(
                403, "use localhost or 127.0.0.1, or set http.password_file"
            )
        if request.method not in SAFE_METHODS and _is_cross_site(request):
            return create_error_response(403, "requests from other sites are refused")
        return await handler(request)

    return authenticate_request


async def add_security_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def get_presented_secret(request: web.Request) -> bytes:
    header = request.headers.get("Authorization", "")
    scheme, _, secret = header.partition(" ")
    if scheme.lower() == "bearer":
        return secret.encode(errors="replace")
    with suppress(ValueError):
        return BasicAuth.decode(header, encoding="utf-8").password.encode()
    return b""


def _parse_hostname(authority: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{authority}").hostname or ""
    return ""


def _is_cross_site(request: web.Request) -> bool:
    """Browsers send the origin of a request. Other clients send none, and are accepted."""
    origin = request.headers.get("Origin")
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    return origin is not None and origin.partition("://")[2] != request.host
