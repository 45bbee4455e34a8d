"""Telling a speaker's name from other words before a colon, and writing times alike."""

import re

from gistmap.io.columns import name_role

TIME = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
"""A time in a recording, such as 1:05, 01:02:03 or 00:01:05,500."""

_MOST_NAME_WORDS = 5
_NAME_PARTICLES = frozenset("van von de der den del della di da dos du la le al el bin y".split())  # noqa: SIM905
_LINE_KIND = re.compile(
    r"(?:.*\W)?(?:trace|debug|info|notice|warn|warning|error|fatal|critical|severe)(?:\W.*)?"
    r"|re|fwd?|aw|wg",
    re.IGNORECASE,
)
_FIELD_NAMES = ("note", "source", "location", "duration", "participants", "attendees", "year")
"""Beyond the usual column names."""
_ROLES = ("agent", "user", "answer", "response")
"""Usual column names that are speakers too."""


def is_line_kind(label: str) -> bool:
    """Whether a label is a log level such as "ERROR", or a mail's prefix such as "Fwd"."""
    return _LINE_KIND.fullmatch(label) is not None


def is_field_name(label: str) -> bool:
    """Whether a label is one such as "Title" or "Start date"."""
    last = label.split()[-1]
    return last.lower() in _FIELD_NAMES or (bool(name_role(last)) and last.lower() not in _ROLES)


def is_name(label: str) -> bool:
    """Whether a label is written as names are: "Ann van Dijk", "Speaker 2", "Lee, Ann (HR)"."""
    words = re.sub(r"\(.*\)", "", label).split()
    return (
        0 < len(words) <= _MOST_NAME_WORDS
        and all(not word[0].islower() or word in _NAME_PARTICLES for word in words)
        and not (is_field_name(label) or is_line_kind(label))
    )


def clock(time: str) -> str:
    """A `TIME` as hh:mm:ss."""
    parts = [0, *map(int, re.split("[.,]", time)[0].split(":"))]
    hours, minutes, seconds = parts[-3:]
    return f"{hours + minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
