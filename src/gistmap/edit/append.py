"""Adding texts to a result, labelled as `assign` would label them."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy import sparse

from gistmap.arrays import find
from gistmap.edit.placing import place
from gistmap.features.features import Features
from gistmap.features.parts import Parts
from gistmap.features.unique import UniqueTexts
from gistmap.model.predictions import Classified
from gistmap.model.result import Result
from gistmap.parallel import Workers


def with_raw_texts(
    result: Result, raw: UniqueTexts, workers: Workers, advance: Callable[[int], object]
) -> tuple[Result, Parts]:
    """The result with the texts that it lacked, and the parts of each raw text.

    The caller gives those parts to the documents that hold the raw texts.
    """
    parts, keys = [result.parts.take(raw.of_row[:0])], [result.texts.keys[:0]]

    def unseen() -> Iterator[Classified]:
        count = 0
        for chunk in workers.map(result.model.predict_chunk, raw.chunks()):
            parts.append(chunk.parts.with_texts(count + np.arange(len(chunk.keys))))
            keys.append(chunk.keys)
            count += len(chunk.keys)
            advance(len(chunk.parts.keys))
            yield chunk.unseen

    grown = with_texts(result, unseen()) if len(raw) else result
    places = find(grown.texts.keys, np.concatenate(keys), np.argsort(grown.texts.keys))
    return grown, Parts.concat(parts).with_texts(places)


def with_texts(result: Result, batches: Iterable[Classified]) -> Result:
    """With more texts, each placed on the map."""
    texts = _gathered(chain([result.texts], batches))
    new = texts.take(slice(len(result.texts), None))
    placed = place(new, result.texts, result.positions, result.tree)
    return replace(result, texts=texts, positions=np.concatenate([result.positions, placed]))


def _gathered(batches: Iterable[Classified]) -> Classified:
    """Each text once. The vectors, which are most of the bytes, are mapped from a file."""
    seen: set[int] = set()  # different raw texts can be the same once they are cleaned
    keys, predictions, terms = [], [], []
    with tempfile.TemporaryFile() as file:
        for batch in batches:
            new = batch.take(np.flatnonzero([key not in seen for key in batch.keys.tolist()]))
            seen.update(new.keys.tolist())
            keys.append(new.keys)
            predictions.append(new.predictions)
            terms.append(new.features.terms)
            file.write(new.features.vectors.tobytes())
        file.flush()
        shape = (len(seen), new.features.vectors.shape[1])
        vectors = (
            np.memmap(file, np.int8, "c", shape=shape) if shape[1] else np.zeros(shape, np.int8)
        )
    features = Features(sparse.vstack(terms, format="csr"), np.asarray(vectors))
    return Classified(np.concatenate(keys), np.concatenate(predictions), features)
