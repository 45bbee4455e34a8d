"""A few coordinates in which neighbours lie together.

The descent is UMAP's (McInnes, Healy and Melville, 2018) with a Cauchy kernel, which needs no
powers. It runs on one thread, so that the result does not depend on timing.
"""

import numpy as np

from gistmap.arrays import Array, Sparse, kernel

_PUSHES = 4


def embed(graph: Sparse, start: Array, seed: int = 0) -> Array:
    """Move the `start` coordinates along the graph's edges."""
    positions = np.array(start - start.mean(axis=0), np.float32, order="C")
    positions *= 3 / max(float(positions[:, 0].std()), 1e-6)
    random = np.random.default_rng(seed)
    positions += random.normal(0, 0.01, positions.shape).astype(np.float32)
    links = graph.tocoo()
    # In random order, consecutive updates do not wait for one another.
    order = random.permutation(links.nnz)
    heads, tails = links.row[order].astype(np.int32), links.col[order].astype(np.int32)
    strangers = random.integers(0, len(positions), 2**16 + _PUSHES, np.int32)
    epochs = int(np.clip(500_000 // len(positions), 60, 200))
    _descend(positions, heads, tails, links.data[order].astype(np.float32), strangers, epochs)
    return positions


@kernel
def _descend(
    positions: Array, heads: Array, tails: Array, weights: Array, strangers: Array, epochs: int
) -> None:
    width, one, drawn = positions.shape[1], np.float32(1), 0
    for epoch in range(epochs):
        rate = np.float32(1 - epoch / epochs)
        for edge in range(len(heads)):
            # An edge takes its turn in a share of the epochs equal to its weight.
            if int((epoch + 1) * weights[edge]) == int(epoch * weights[edge]):
                continue
            head = heads[edge]
            drawn = (drawn + _PUSHES + 1) & 0xFFFF
            for turn in range(_PUSHES + 1):
                other = strangers[drawn + turn - 1] if turn else tails[edge]
                distance = np.float32(0)
                for axis in range(width):
                    gap = positions[head, axis] - positions[other, axis]
                    distance += gap * gap
                force = rate * np.float32(2) / (one + distance)
                if turn:
                    force /= np.float32(0.1) + distance
                    for axis in range(width):
                        gap = positions[head, axis] - positions[other, axis]
                        positions[head, axis] += force * gap
                else:
                    force = min(force, np.float32(0.5))
                    for axis in range(width):
                        step = force * (positions[head, axis] - positions[other, axis])
                        positions[head, axis] -= step
                        positions[other, axis] += step
