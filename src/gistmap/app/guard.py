"""Who may use the server: the holder of its link, from the app's own page."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    """Serves an app beneath a secret path, to requests whose Host and Origin are this server.

    The secret is in the path because a cookie would go to every other port of this machine too.
    """

    def __init__(self, app: ASGIApp, port: int, page: str = "") -> None:
        """The link leads to `page` of the app."""
        self._app = app
        self._root, self._ticket = (f"/{secrets.token_urlsafe(24)}" for _ in range(2))
        self._is_ticket_used = False
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"{name}{suffix}" for name in (HOST, "localhost")}
        self.link = f"http://{HOST}{suffix}{self._root}/{page}"
        self.single_use_link = f"http://{HOST}{suffix}{self._ticket}"
        """Leads to `link` once. It is for a browser's command line, which other users can read."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        else:
            app = self._turned_away(scope) or self._app
            await app({**scope, "root_path": self._root}, receive, send_with_headers)

    def _turned_away(self, scope: Scope) -> Response | None:
        headers, path = Headers(scope=scope), scope["path"]
        host = headers.get("host", "").lower()
        if host not in self._hosts or headers.get("origin") not in (None, f"http://{host}"):
            return PlainTextResponse("gistmap answers only its own page, on this machine.", 403)
        if not self._is_ticket_used and _starts_with(path, self._ticket):
            self._is_ticket_used = True
            return RedirectResponse(self.link, 303)
        if not _starts_with(f"{path}/", f"{self._root}/"):
            return PlainTextResponse(
                "Open the whole link that `gistmap app` printed. It is new at each start.", 403
            )
        return None


def _starts_with(path: str, secret: str) -> bool:
    return secrets.compare_digest(path[: len(secret)].encode(errors="replace"), secret.encode())
