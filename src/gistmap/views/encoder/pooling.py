"""From token vectors to one vector for each text, as sentence-transformers' modules do it.

Every step works on each row alone, so that a text's vector does not depend on its batch.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from gistmap.arrays import Array, unit_rows

_LAYER_NORM_EPSILON = 1e-5  # PyTorch's default


def _weighted_mean(states: Array, first_position: int) -> Array:
    weights = np.arange(1, states.shape[1] + 1, dtype=np.float32) + first_position
    return np.asarray((states * weights[:, None]).sum(axis=1) / weights.sum())


def _gelu(values: Array) -> Array:
    from scipy.special import ndtr

    return np.asarray(values * ndtr(values))


def _sigmoid(values: Array) -> Array:
    return np.asarray((1 + np.tanh(values / 2)) / 2)


POOLINGS: dict[str, Callable[[Array, int], Array]] = {
    "cls": lambda states, _: states[:, 0],
    "max": lambda states, _: states.max(axis=1),
    "mean": lambda states, _: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states, _: states.sum(axis=1) / states.shape[1] ** 0.5,
    "weightedmean": _weighted_mean,
    "lasttoken": lambda states, _: states[:, -1],
}
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "Identity": lambda values: values,
    "Tanh": np.tanh,
    "ReLU": lambda values: np.maximum(values, 0),
    "GELU": _gelu,
    "Sigmoid": _sigmoid,
    "SiLU": lambda values: values * _sigmoid(values),
}


def pool(states: Array, modes: list[str], skip: int) -> Array:
    """Join the poolings of `states` (texts, tokens, width), without the first `skip` tokens."""
    return np.hstack([POOLINGS[mode](states[:, skip:], skip) for mode in modes])


def apply_layer(vectors: Array, layer: Mapping[str, Any], weights: Mapping[str, Array]) -> Array:
    """Apply a Normalize, LayerNorm or Dense module, given its config and its weights."""
    if layer["kind"] == "Normalize":
        return np.asarray(unit_rows(vectors))
    if layer["kind"] == "LayerNorm":
        centred = vectors - vectors.mean(axis=1, keepdims=True)
        spread = np.sqrt(vectors.var(axis=1, keepdims=True) + _LAYER_NORM_EPSILON)
        return np.asarray(centred / spread * weights["norm.weight"] + weights["norm.bias"])

    def linear(name: str) -> Array:
        # Not BLAS, whose order of sums changes with the number of rows.
        product = np.einsum("ti,oi->to", vectors, weights[f"{name}.weight"])
        return np.asarray(product + weights.get(f"{name}.bias", 0))

    output = ACTIVATIONS[layer["activation"]](linear("linear"))
    if layer["residual"]:
        output = output + (linear("residual") if "residual.weight" in weights else vectors)
    return output
