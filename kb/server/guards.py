"""Keeps other sites' pages away from a server that can write files and run checks."""

import re
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 4_000_000
"""A draft carries a record of up to 1 MB three times: as it was, as YAML and as a form."""

# Any port, so that `ssh -L` works: a name that was rebound to this machine is caught by the name alone.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_ON_EVERY_RESPONSE = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guards:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_RESPONSE)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope))
        app = JSONResponse({"error": refusal}, 403) if refusal else self.app
        await app(scope, receive, send_guarded)

    def _refusal(self, method: str, headers: Headers) -> str:
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return "the Host must be 127.0.0.1 or localhost"
        if headers.get("origin") not in (None, f"http://{host}"):
            return "the request comes from another site's page"
        given = headers.get("x-kb-token", "")
        if method not in ("GET", "HEAD") and not compare_digest(given.encode(), self.token.encode()):
            return "the token is missing, or is from an earlier `kb serve`; reload the page"
        return ""
