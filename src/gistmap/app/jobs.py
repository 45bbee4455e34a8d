"""Long work, each piece in a process of its own, so that it can be watched and cancelled."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

_SECONDS_TO_TIDY_UP = 3
_MOST_NOTES = 50
_CRASHED = "The work stopped early, perhaps out of memory. Close other programs, and try again."


class Job:
    """One of the `TASKS` of `worker`, run in `folder`. `finish` learns its last status.

    The worker gets a line of JSON and answers in such lines. It stops when its input closes,
    so it never outlives the server.
    """

    def __init__(
        self, task: str, arguments: dict[str, Any], folder: Path, finish: Callable[[str], None]
    ) -> None:
        self.state: dict[str, Any] = {"status": "running", "stage": None, "notes": []}
        """`Job` of `page/types.d.ts`, but for what the server adds."""
        self._finish, self._is_cancelled = finish, False
        modules = os.pathsep.join(str(Path(it).resolve()) for it in sys.path if it)
        self._process = subprocess.Popen(
            # Without -P, an uploaded file could be imported.
            [sys.executable, "-P", "-m", "gistmap.app.worker"],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": modules},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._input.write(json.dumps([task, arguments]).encode() + b"\n")
        self._input.flush()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def wait(self, seconds: float) -> None:
        self._listener.join(seconds)

    def cancel(self) -> None:
        self._is_cancelled = True
        with suppress(OSError):
            self._input.close()
        self.wait(_SECONDS_TO_TIDY_UP)
        self._process.kill()  # An interrupted write leaves the earlier output whole.
        self.wait(_SECONDS_TO_TIDY_UP)

    def _listen(self) -> None:
        with self._process:
            for line in cast(IO[bytes], self._process.stdout):
                news = json.loads(line) if line.endswith(b"\n") else {}
                if "note" in news:
                    news = {"notes": [*self.state["notes"], news["note"]][-_MOST_NOTES:]}
                self.state = self.state | news
        status = "cancelled" if self._is_cancelled else "failed"
        status = "done" if "result" in self.state else status
        try:
            self._finish(status)
        finally:
            error = self.state.get("error", _CRASHED) if status == "failed" else None
            self.state = self.state | {"status": status, "error": error}
