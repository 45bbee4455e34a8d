"""Starting the app on this machine's loopback address."""

import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import uvicorn
from threadpoolctl import threadpool_limits

from gistmap.app.guard import HOST, Guard
from gistmap.app.routes import application
from gistmap.app.uploads import Upload
from gistmap.app.workspace import Workspace, is_run
from gistmap.errors import GistmapError

_SECONDS_TO_FINISH = 10


def serve(target: Path | None, port: int, announce: Callable[[str], None], *, browse: bool) -> None:
    """Serve until interrupted. `target` is a run to open or an input to preview; port 0 is any."""
    if target and not target.exists():
        raise GistmapError(f"There is no file or folder {str(target)!r}. Check the path.")
    with _listening(port) as listener:
        if target and is_run(target):
            space = Workspace(target.resolve().parent)
            space.session(name := target.resolve().name)
            page = f"runs/{quote(name, errors='surrogateescape')}/"
        else:
            space, page = Workspace(Path.cwd()), ""
            if target:
                typed = str(target) if target.is_absolute() else f"./{target}"
                page = f"#{space.add(Upload(Path.cwd(), [typed], is_ours=False))}"
        guard = Guard(application(space), listener.getsockname()[1], page)
        announce(guard.link)
        if browse:  # A browser in the terminal would not return.
            opening = [guard.single_use_link]
            threading.Thread(target=webbrowser.open, args=opening, daemon=True).start()
        config = uvicorn.Config(
            guard,
            ws="none",
            lifespan="on",
            log_level="warning",
            proxy_headers=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        _stop_with_the_terminal()
        # The matrices of an edit are small, and BLAS's threads would only wait for each other.
        with threadpool_limits(1, "blas"):
            uvicorn.Server(config).run([listener])


def _stop_with_the_terminal() -> None:
    """Closing the terminal stops the app as Ctrl+C does, with its exports, unless under `nohup`."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise GistmapError(
            f"Cannot listen on port {port}, which may be in use. "
            "Choose another with --port, or leave it out."
        ) from error
    # Or each answer would wait for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
