"""One request to a server that speaks the OpenAI-compatible chat protocol."""

import json
import os
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from gistmap.errors import GistmapError

KEY_VARIABLE = "GISTMAP_API_KEY"
TIMEOUT = 120
"""Seconds; a local server may have to load its model first."""
_ATTEMPTS = 3
_LONGEST_PAUSE = 30
_LARGEST_REPLY = 1 << 20
_PATH = "/chat/completions"
_NOT_UNDERSTOOD = (400, 422)
_CURES = {
    401: f"set {KEY_VARIABLE} to a valid key",
    403: f"set {KEY_VARIABLE} to a key that may use this model",
    404: "check the address and the model's name",
}


class ChatError(Exception):
    """Why there is no reply, in words that hold nothing the server sent."""

    def __init__(self, reason: str, *, lasting: bool = False, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status
        self.lasting = lasting
        """Whether every other request would fail too."""


class _NoRedirects(HTTPRedirectHandler):
    """Neither the key nor the texts go anywhere but where the user said."""

    def redirect_request(self, *_: Any) -> None:
        return None


class Chat:
    """Making one checks the address and the key, and sends nothing."""

    def __init__(self, url: str, model: str) -> None:
        try:
            parts = urlsplit(url.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or not url.isascii() or len(url.split()) > 1:
            raise GistmapError(
                "The language model's address must start with http:// or https://, "
                "as in http://localhost:11434/v1."
            )
        if "@" in parts.netloc:
            raise GistmapError(f"Take the login out of the address; put the key in {KEY_VARIABLE}.")
        if not model.strip():
            raise GistmapError("Say which language model to ask, with --name-model NAME.")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise GistmapError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        path = (parts.path.rstrip("/") or "/v1").removesuffix(_PATH) + _PATH
        self._url, self._model = parts._replace(path=path, fragment="").geturl(), model
        self.host, self._takes_schema = parts.netloc, True
        # A proxy from the environment would take texts meant for this machine off it.
        local = parts.hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if local else None))

    def ask(self, instructions: str, question: str, schema: dict[str, Any]) -> str:
        """The reply's text, in a JSON `schema` if the server can hold the model to one.

        A busy server is asked again after a pause.
        """
        roles = {"system": instructions, "user": question}
        messages = [{"role": role, "content": content} for role, content in roles.items()]
        # No temperature or token limit: reasoning models refuse one and use up the other.
        body: dict[str, Any] = {"model": self._model, "messages": messages}
        form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        if self._takes_schema:
            try:
                return self._reply(body | {"response_format": form})
            except ChatError as error:
                if error.status not in _NOT_UNDERSTOOD:
                    raise
        reply = self._reply(body)
        self._takes_schema = False
        return reply

    def _reply(self, body: dict[str, Any]) -> str:
        try:
            reply = json.loads(self._post(json.dumps(body).encode()))
            content = reply["choices"][0]["message"]["content"]
            if isinstance(content, list):  # typed parts, of which the reasoning is no text
                content = "".join(it["text"] for it in content if it.get("type") == "text")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            content = None
        if not isinstance(content, str) or (len(self._key) > 15 and self._key in content):
            raise ChatError("the reply was not a chat completion")
        return content

    def _post(self, body: bytes, attempt: int = 1) -> bytes:
        headers = {"Content-Type": "application/json", "User-Agent": "gistmap"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        try:
            with self._opener.open(Request(self._url, body, headers), timeout=TIMEOUT) as response:
                return bytes(response.read(_LARGEST_REPLY))
        except HTTPError as error:
            error.close()
            if attempt == _ATTEMPTS or not (error.code == 429 or error.code >= 500):
                raise _refusal(error.code) from None
            asked = error.headers.get("Retry-After", "")
            time.sleep(min(int(asked) if asked.isdecimal() else 2**attempt, _LONGEST_PAUSE))
            return self._post(body, attempt + 1)
        except TimeoutError:
            raise ChatError("the server timed out") from None
        except URLError as error:
            raise ChatError(
                f"the server cannot be reached ({error.reason})", lasting=True
            ) from None
        except (OSError, HTTPException):
            raise ChatError("the connection broke") from None


def _refusal(status: int) -> ChatError:
    if 300 <= status < 400:
        return ChatError("the server redirects; give the address that it leads to", lasting=True)
    if status in _CURES:
        return ChatError(f"the server answered {status}; {_CURES[status]}", lasting=True)
    reason = "the rate limit was hit" if status == 429 else f"the server answered {status}"
    return ChatError(reason, status=status)
