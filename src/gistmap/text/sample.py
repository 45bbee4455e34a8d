"""A sample of texts that does not depend on their order."""

import heapq
from collections.abc import Iterable
from zlib import crc32


def sample(texts: Iterable[str], size: int) -> list[str]:
    """Up to `size` distinct texts that are not blank, in an order set by their content."""
    distinct = {text for text in texts if text and not text.isspace()}
    return [text for _, text in heapq.nsmallest(size, zip(map(_rank, distinct), distinct))]  # noqa: B905


def _rank(text: str) -> int:
    spread = text[:: len(text) // 100 + 1]
    return crc32(spread.encode("utf-8", "replace"), len(text))
