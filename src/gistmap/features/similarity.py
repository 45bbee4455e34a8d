"""How alike texts are, from their stored features alone."""

import numpy as np

from gistmap.arrays import Array, Matrix, group_sums, row_norms, unit_rows, with_values
from gistmap.features.features import Features, known_columns
from gistmap.parallel import spans

_AT_ONCE, _TRIAL_TEXTS = 16_384, 200


def shared_terms(texts: Features, parts: Features, query_of_part: Array, queries: int) -> Array:
    """Texts by queries: how much of each query, by the rarity of its terms, a text holds.

    As in BM25 (Robertson and Zaragoza, 2009), repeats count for ever less, and for less in long
    texts. A term that no text holds is still part of its query.
    """
    terms = np.unique(parts.terms.indices)
    held, asked = (known_columns(each.terms, terms) for each in (texts, parts))
    asked = group_sums(asked, query_of_part, queries)
    frequency = np.bincount(held.indices, minlength=len(terms))
    asked = with_values(asked, asked.data * np.log1p(len(texts) / (frequency + 1))[asked.indices])
    lengths = texts.terms.sum(axis=1)
    damping = 0.3 + 0.3 * lengths / max(float(lengths.mean()), 1e-9)
    held = with_values(held, held.data / (held.data + np.repeat(damping, np.diff(held.indptr))))
    return np.asarray((held @ asked.T).toarray() / np.maximum(asked.sum(axis=1), 1e-9), np.float32)


def cosines(texts: Features, directions: Array) -> Array:
    """Texts by unit `directions`, without ever holding all the texts' vectors as floats."""
    parts = (texts.vectors[span].astype(np.float32) for span in spans(len(texts), _AT_ONCE))
    return np.concatenate(
        [it @ directions.T / np.maximum(row_norms(it), 1)[:, None] for it in parts]
    )


def comparable_rows(texts: Features) -> Matrix:
    """Unit rows whose products are cosines: the vectors or, without any, TF-IDF."""
    if (vectors := texts.unit_vectors) is not None:
        return vectors
    terms, frequency = np.unique(texts.terms.indices, return_counts=True)
    rarity = np.log1p(len(texts) / frequency).astype(np.float32)
    counts = known_columns(texts.terms, terms)
    return unit_rows(with_values(counts, counts.data * rarity[counts.indices]))


def unrelated_cosine(texts: Features) -> float:
    """The cosine of texts on different subjects, which some encoders put far above zero."""
    vectors = texts.take(slice(_TRIAL_TEXTS)).unit_vectors
    return 0.0 if vectors is None else float(np.clip(np.quantile(vectors @ vectors.T, 0.1), 0, 0.9))
