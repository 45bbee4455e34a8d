"""How like the learned texts a vector is, whatever its topic.

Texts from elsewhere can lie as near a broad topic's centre as its own members do. What gives them
away is the part of their vector that points where no learned text does.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, on_grid, row_norms, unit_rows

_WIDEST = 512


@dataclass(frozen=True, eq=False)
class Familiarity:
    span: Array
    """The learned vectors' directions, each shortened by how rarely they take it."""
    ridge: float

    @staticmethod
    def of(vectors: Array) -> "Familiarity":
        points = unit_rows(_folded(vectors.astype(np.float32)))
        if not points.size:
            return Familiarity(np.zeros((0, 0), np.float32), 1.0)
        energies, directions = np.linalg.eigh((points.T @ points).astype(np.float64))
        ridge = variance(points) * (1 + 0.3 * len(points) / points.shape[1])
        energies = np.maximum(energies, 0)
        span = directions * np.sqrt(energies / (energies + ridge))
        return Familiarity(span.astype(np.float32), ridge)

    def fits(self, vectors: Array, learned: Array) -> Array:
        """The share of each int8 vector that is explained, by the others if it was `learned`."""
        whole = _folded(vectors.astype(np.float64))
        rest = 1 - (row_norms(whole @ self._exact) / np.maximum(row_norms(whole), 1)) ** 2
        # Sherman and Morrison's formula takes a vector back out.
        rest /= np.where(learned, np.maximum(1 - rest / self.ridge, 1e-6), 1)
        return np.asarray(np.clip(1 - rest, 0, 1))

    @cached_property
    def _exact(self) -> Array:
        return on_grid(self.span)


def variance(points: Array) -> float:
    """Of unit points; never so small that all others would be strange."""
    return max(1 - float(np.square(points.mean(axis=0)).sum()), 0.05)


def _folded(vectors: Array) -> Array:
    """Very wide vectors, with their slices added up. Choosing directions would favour the seen."""
    if vectors.shape[1] <= _WIDEST:
        return vectors
    padded = np.pad(vectors, ((0, 0), (0, -vectors.shape[1] % _WIDEST)))
    return np.asarray(padded.reshape(len(vectors), -1, _WIDEST).sum(axis=1))
