"""Wording that is not what a text is about."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class SetAside:
    """Something that the cleaner ignores."""

    what: str
    """A repeated passage as it was written, or a kind of noise such as "links"."""
    count: int
    """The texts that hold it; an estimate if there are more than were sampled."""
    is_passage: bool


@dataclass(frozen=True)
class Cleaner:
    set_aside: tuple[SetAside, ...] = ()

    @classmethod
    def learn(cls, texts: Sequence[str]) -> "Cleaner":
        return cls()

    def clean(self, texts: Sequence[str]) -> list[str]:
        return [re.sub(r"https?://\S+", " ", html.unescape(t)).strip() or t for t in texts]

    def to_json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`."""
        return {"version": 1}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Cleaner":
        return cls()


def is_stock_answer(text: str) -> bool:
    return text.strip(" .-").lower() in {"", "n/a", "none", "no comment"}
