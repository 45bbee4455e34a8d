"""What a run says while it works. The command shows it; the library only logs it."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("gistmap")
"""`log.info` announces a choice or a stage; `log.warning` is for what the user must know."""

watchers: list[Callable[[str, int, int | None], None]] = []
"""Each is told a stage's title, the amount done and the total, in place of a progress bar."""

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Users' text without the characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


@contextmanager
def stage(title: str, total: int | None, unit: str = "texts") -> Iterator[Callable[[int], object]]:
    """Show a stage's progress and time left; call the result with each amount done."""
    if total == 0 or not log.isEnabledFor(logging.INFO):
        yield lambda done: None
        return
    if watchers:
        yield _watched(title, total)
        return
    from tqdm import tqdm

    in_terminal = sys.stderr.isatty()
    if not in_terminal:
        log.info("%s%s", title, "" if total in (None, 1) else f" ({total:,} {unit})")
    # A log file gets a line now and then, and only from long stages.
    pause = 0.1 if in_terminal else 15
    with tqdm(
        desc=title,
        total=total,
        unit=f" {unit}",
        unit_scale=total is None or total > 99_999,
        leave=False,
        mininterval=pause,
        delay=0 if in_terminal else pause,
    ) as bar:
        yield bar.update


def _watched(title: str, total: int | None) -> Callable[[int], None]:
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        for watcher in watchers:
            watcher(title, done, total)

    advance(0)
    return advance
