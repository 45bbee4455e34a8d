"""What is recorded of each text: its leaf, its runner-up, and how sure that is."""

import hashlib
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array
from gistmap.features.features import Features

PREDICTION = np.dtype(
    [
        ("leaf", "<i4"),  # -1 if it fits none
        ("second", "<i4"),  # the best leaf of any other topic
        ("confidence", "<f4"),
        ("also", "<f4"),  # the confidence that a part mentions `second` too; mostly 0
        ("fit", "<f4"),  # how like the learned texts it is; see `Classifier.floor`
        ("learned", "?"),  # whether the classifier learns its leaf from it
    ]
)


def blank_predictions(count: int) -> Array:
    predictions = np.zeros(count, PREDICTION)
    predictions["leaf"] = predictions["second"] = -1
    return predictions


def take_predictions(predictions: Array, places: Array) -> Array:
    """The predictions at some places; -1 gives a blank one."""
    chosen = blank_predictions(len(places))
    chosen[places >= 0] = predictions[places[places >= 0]]
    return chosen


@dataclass(frozen=True, eq=False)
class Classified:
    """Unique cleaned texts, known by their hashes, with their predictions and features."""

    keys: Array
    predictions: Array
    features: Features

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, places: Array | slice) -> "Classified":
        return Classified(self.keys[places], self.predictions[places], self.features.take(places))


def fingerprint(keys: Array, topics: Array) -> str:
    """A short digest of which text is in which topic."""
    order = np.argsort(keys)
    return hashlib.sha256(
        keys[order].tobytes() + topics[order].astype("<i4").tobytes()
    ).hexdigest()[:12]
