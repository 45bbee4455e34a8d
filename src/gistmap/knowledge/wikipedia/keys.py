"""Counting over more keys than Python objects could hold."""

import numpy as np

from gistmap.arrays import Array


def largest(values: Array, count: int) -> Array:
    """The places of the `count` largest values, largest first; the earlier wins a tie."""
    return np.argsort(-values, kind="stable")[:count]


class Tally:
    """Counts of keys, each with a tag that is part of its identity.

    Past `limit` distinct entries it forgets the rarest, which bounds its memory.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._parts = [(np.empty(0, np.uint64), np.empty(0, np.uint64), np.empty(0, np.int32))]
        self._waiting = 0

    def add(self, keys: Array, counts: Array, tags: Array | None = None) -> None:
        tags = np.zeros_like(keys) if tags is None else tags.astype(np.uint64)
        self._parts.append((keys, tags, counts.astype(np.int32)))
        self._waiting += len(keys)
        if self._waiting > max(len(self._parts[0][0]) // 2, 100_000):
            self.totals()

    def totals(self) -> tuple[Array, Array, Array]:
        """The keys, tags and counts, in an order that does not depend on the order of adding."""
        keys, tags, counts = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts.clear()
        pairs = keys + tags * np.uint64(0x9E3779B97F4A7C15)
        order = np.argsort(pairs)
        pairs = pairs[order]
        starts = np.flatnonzero(np.concatenate([[True], pairs[1:] != pairs[:-1]])[: len(pairs)])
        counts, first = np.add.reduceat(counts[order], starts, dtype=np.int32), order[starts]
        if len(first) > self._limit:
            kept = np.sort(largest(counts, self._limit))
            counts, first = counts[kept], first[kept]
        self._parts, self._waiting = [(keys[first], tags[first], counts)], 0
        return self._parts[0]
