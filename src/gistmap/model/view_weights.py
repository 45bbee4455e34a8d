"""How far to trust a text's terms, and how far its vector."""

import numpy as np

from gistmap.arrays import Array


def fit_weights(scores: Array, right: Array, prior: Array) -> Array:
    """The views' weights under which the method's topics are likeliest, by Newton's steps."""
    usual = np.array([1.0, 0.3])
    weights, scores = usual, scores.astype(np.float32)
    stiffness = np.diag(3 / usual**2)  # keeps perfectly separated topics from infinite weights
    for _ in range(8):
        total = np.tensordot(weights.astype(np.float32), scores, 1) + prior.astype(np.float32)
        everywhere, in_topic = _softmax(total), _softmax(np.where(right, total, -np.inf))
        centred = scores - (everywhere * scores).sum(axis=2, keepdims=True)
        slope = (in_topic * centred).sum(axis=(1, 2)) - stiffness @ (weights - usual)
        flat = centred.reshape(2, -1)
        step = np.linalg.solve((flat * everywhere.ravel()) @ flat.T + stiffness, slope)
        weights = np.clip(weights + step, weights / 2, weights * 2)
    return weights


def _softmax(scores: Array) -> Array:
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -60))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
