"""What the app's pages can ask of a workspace, over HTTP."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from gistmap.app.faults import own_fault
from gistmap.app.session import Outdated
from gistmap.app.uploads import TooLarge
from gistmap.app.workspace import Missing, Workspace
from gistmap.errors import GistmapError
from gistmap.io.limits import MB
from gistmap.report import bundle

LARGEST_REQUEST = 32 * MB
"""For all but a file's content. A move of every document that a page holds takes 10 MB."""
_PAGE = Path(__file__).parent / "page"
_POLL_SECONDS = 0.3
_STATUSES: dict[type[Exception], int] = {Missing: 404, Outdated: 409, TooLarge: 413}


def application(space: Workspace) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        space.close()

    async def receive_file(request: Request) -> Response:
        upload = space.upload(request.path_params["id"])
        await upload.receive(request.path_params["number"], request.stream())
        return _json(None)

    def progress(id: str) -> dict[str, Any]:
        space.job(id).wait(_POLL_SECONDS)
        return space.progress(id)

    def download(run: str, body: Any) -> Response:
        suffix = _field(body, "suffix", str, among=("html", "xlsx"))
        content = space.session(run).download(suffix, text=_field(body, "text", bool))
        return Response(content, media_type="application/octet-stream")

    def start(id: str, body: Any) -> dict[str, Any]:
        task = _field(body, "task", str, among=("preview", "cluster", "update"))
        arguments = _field(body, "arguments", dict)
        return space.progress(space.start(task, id, arguments, str(body.get("run", ""))))

    def expect(body: Any) -> str:
        files = _field(body, "files", list)
        return space.expect([(_field(it, "name", str), _field(it, "size", int)) for it in files])

    def change(run: str, body: Any) -> dict[str, Any]:
        changes = _field(body, "changes", list, of=dict)
        return space.session(run).apply(changes, _seen(body))

    def analyse(run: str, body: Any) -> dict[str, Any] | None:
        docs = _field(body, "docs", list, of=int)
        return space.session(run).analysis(docs, _seen(body))

    answers: dict[str, Callable[..., Any]] = {
        "GET /": lambda: _page("start.js"),
        "GET /runs": space.listing,
        "POST /uploads": expect,
        "DELETE /uploads/{id}": space.discard,
        "POST /uploads/{id}/jobs": start,
        "GET /jobs/{id}": progress,
        "DELETE /jobs/{id}": lambda id: space.job(id).cancel(),
        "GET /runs/{run}/": lambda run: _page("editor.js"),
        "GET /runs/{run}/state": lambda run: space.session(run).state(),
        "GET /runs/{run}/texts": lambda run: space.session(run).texts(),
        "GET /runs/{run}/news": lambda run: space.session(run).news(),
        "POST /runs/{run}/changes": change,
        "POST /runs/{run}/undo": lambda run, body: space.session(run).undo(_seen(body)),
        "POST /runs/{run}/redo": lambda run, body: space.session(run).redo(_seen(body)),
        "POST /runs/{run}/analysis": analyse,
        "POST /runs/{run}/export": lambda run, body: space.session(run).export(),
        "POST /runs/{run}/download": download,
    }
    routes = [_route(name, answer) for name, answer in answers.items()]
    routes.append(Route("/uploads/{id}/{number:int}", receive_file, methods=["PUT"]))
    refusals = dict.fromkeys((GistmapError, OSError, ClientDisconnect, Exception), _refusal)
    return Starlette(routes=routes, exception_handlers=refusals, lifespan=lifespan)


def _route(name: str, answer: Callable[..., Any]) -> Route:
    """`answer` gets the path's parameters and a POST's `body`, and runs on a thread."""
    method, path = name.split()

    async def endpoint(request: Request) -> Response:
        body = {"body": await _body(request)} if method == "POST" else {}
        answered = await run_in_threadpool(answer, **request.path_params, **body)
        return answered if isinstance(answered, Response) else _json(answered)

    return Route(path, endpoint, methods=[method])


async def _body(request: Request) -> Any:
    too_large = TooLarge(f"The request is over the limit of {LARGEST_REQUEST // MB} MB.")
    if int(request.headers.get("content-length", 0)) > LARGEST_REQUEST:
        raise too_large
    content = bytearray()
    async for block in request.stream():
        content += block
        if len(content) > LARGEST_REQUEST:
            raise too_large
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise GistmapError("The request is not JSON. Reload the page.") from None


def _field(body: Any, name: str, kind: type, of: type = object, among: tuple[str, ...] = ()) -> Any:
    """A request's value, which must be of a `kind`, a list `of` some kind, or `among` a few."""
    value = body.get(name) if isinstance(body, dict) else None
    items = value if isinstance(value, list) else []
    is_right = isinstance(value, kind) and all(isinstance(it, of) for it in items)
    if not is_right or (among and value not in among):
        raise GistmapError(f"The request lacks a valid {name!r}. Reload the page.")
    return value


def _seen(body: Any) -> dict[str, str]:
    return dict(_field(body, "seen", dict))


def _page(entry: str) -> Response:
    return HTMLResponse(bundle.page(_PAGE / entry, "gistmap", connects=True))


def _json(value: Any, status: int = 200) -> Response:
    # With escapes, even a file's name that is not Unicode can be sent.
    return Response(json.dumps(value, separators=(",", ":")), status, media_type="application/json")


def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, GistmapError | OSError):
        return _json({"error": str(error)}, _STATUSES.get(type(error), 400))
    return _json({"error": own_fault(error)}, 500)
