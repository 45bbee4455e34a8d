"""Checks on the values of the parameters of views and methods."""

import math
from collections.abc import Collection

from gistmap.errors import GistmapError


def check_range(low: float, high: float = math.inf, **values: float) -> None:
    for name, value in values.items():
        if not low <= value <= high:
            allowed = f"at least {low}" if high == math.inf else f"between {low} and {high}"
            raise GistmapError(f"The parameter {name} must be {allowed}, not {value}.")


def check_choice(choices: Collection[str], **values: str) -> None:
    for name, value in values.items():
        if value not in choices:
            allowed = ", ".join(choices)
            raise GistmapError(f"The parameter {name} must be one of {allowed}; not {value!r}.")
