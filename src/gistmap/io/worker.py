"""Processes for the parsers that hold the interpreter lock, or may crash or hang on a bad file.

They are plain subprocesses, as `multiprocessing` would run the user's script again in each.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from gistmap.io import limits
from gistmap.io.limits import Unreadable, reason

Out = TypeVar("Out")


class Workers:
    """A process for each thread that calls `run`, started when first needed."""

    def __init__(self) -> None:
        self._of_thread: dict[int, subprocess.Popen[bytes]] = {}

    def run(self, function: Callable[..., Out], *arguments: Any) -> Out:
        thread = threading.get_ident()
        if thread not in self._of_thread:
            self._of_thread[thread] = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        process = self._of_thread[thread]
        try:
            _send((function, arguments), cast(IO[bytes], process.stdin))
            result, problem = pickle.load(cast(IO[bytes], process.stdout))
        except (EOFError, OSError, pickle.UnpicklingError):
            _stop(self._of_thread.pop(thread))
            problem = (
                f"damaged: the parser crashed, or needed over {limits.FILE_SECONDS} seconds "
                f"or {limits.WORKER_BYTES // limits.MB:,} MB"
            )
        if problem:
            raise Unreadable(problem)
        return cast(Out, result)

    def close(self) -> None:
        while self._of_thread:
            _stop(self._of_thread.popitem()[1])


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    if sys.platform == "linux":  # Other systems lack this limit, or ignore it.
        import resource

        with suppress(ValueError):  # A lower one is in force.
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_BYTES, limits.WORKER_BYTES))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a parser prints must not mix with the answers.
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(limits.FILE_SECONDS, exit=True)
        try:
            _send((function(*arguments), None), answers)
        except Exception as error:
            _send((None, reason(error)), answers)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
