"""Logistic regression on dense and sparse columns, without scikit-learn's import time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, Sparse

_MOST_STEPS = 60

Loss = Callable[[Array], tuple[float, Array]]
"""From each row's score to the total loss and its slope by each score."""


@dataclass(frozen=True, eq=False)
class Columns:
    """Rows of features. Weights have an entry for each dense and sparse column, then a bias."""

    dense: Array
    marks: Sparse

    @property
    def width(self) -> int:
        """The number of weights."""
        return int(self.dense.shape[1] + self.marks.shape[1] + 1)

    def take(self, rows: Array) -> "Columns":
        return Columns(self.dense[rows], self.marks[rows])

    def scores(self, weights: Array) -> Array:
        """Each row's log-odds, which do not depend on the other rows."""
        width = self.dense.shape[1]
        of_dense = np.einsum("ij,j->i", self.dense, weights[:width])
        return np.asarray(of_dense + self.marks @ weights[width:-1] + weights[-1])


def fit(columns: Columns, loss: Loss, ridge: float, start: Array | None = None) -> Array:
    """The weights that minimise the loss plus `ridge` times half the sum of their squares."""
    from scipy.optimize import minimize

    def objective(weights: Array) -> tuple[float, Array]:
        value, slopes = loss(columns.scores(weights.astype(np.float32)))
        slopes = slopes.astype(np.float32)
        gradient = np.concatenate([slopes @ columns.dense, slopes @ columns.marks, [slopes.sum()]])
        return value + ridge / 2 * float(weights @ weights), gradient + ridge * weights

    if start is None:
        start = np.zeros(columns.width)
    options = {"maxiter": _MOST_STEPS, "ftol": 1e-5}
    found = minimize(
        objective, start.astype(np.float64), method="L-BFGS-B", jac=True, options=options
    )
    return np.asarray(found.x, np.float32)


def log_loss(targets: Array, weights: Array) -> Loss:
    """For targets of True and False, with a weight for each row."""

    def loss(scores: Array) -> tuple[float, Array]:
        value = weights @ np.logaddexp(0, np.where(targets, -scores, scores), dtype=np.float64)
        return float(value), weights * (chance(scores) - targets)

    return loss


def chance(scores: Array) -> Array:
    """Log-odds as probabilities."""
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))
