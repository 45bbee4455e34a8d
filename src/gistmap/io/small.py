"""The short text files that go with a command, such as a list of changes."""

import json
import os
from pathlib import Path
from typing import Any

from gistmap.errors import GistmapError
from gistmap.io.decoding import decode
from gistmap.io.limits import DOCUMENT_BYTES, Unreadable, read_whole, reason


def read_small(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open("rb") as file:
            return decode(read_whole(file, DOCUMENT_BYTES))
    except (OSError, Unreadable) as error:
        raise GistmapError(f"Cannot read {str(path)[:200]}: {reason(error)}.") from error


def read_json(path: str | os.PathLike[str]) -> Any:
    text = read_small(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise GistmapError(f"{path} is not valid JSON: {error}.") from error
