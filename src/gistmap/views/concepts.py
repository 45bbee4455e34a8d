"""The concept view: explicit semantic analysis, with Wikipedia articles as features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, column_sums, compact
from gistmap.knowledge.wikipedia.pack import Pack
from gistmap.parallel import map_threads, spans
from gistmap.text.corpus import Corpus
from gistmap.views.words import tfidf

CONCEPTS_PER_TEXT = 100
NOMINATIONS = 20


@dataclass(frozen=True, eq=False)
class Terms:
    counts: Sparse
    """Texts by the pack's terms that they use."""
    ids: Array
    """Each column's number in the pack, ascending."""


def count_terms(corpus: Corpus, pack: Pack) -> Terms:
    columns, ids = compact(pack.terms(corpus.words))
    return Terms(column_sums(corpus.counts, columns, len(ids)), ids)


def concepts(
    corpus: Corpus,
    pack: Pack,
    keep: int = CONCEPTS_PER_TEXT,
    nominations: int = NOMINATIONS,
) -> Sparse:
    """Texts by the pack's articles: the scores of each text's `keep` best. See `relate`."""
    terms = count_terms(corpus, pack)
    return relate(tfidf(terms.counts, sublinear=True), pack.postings(terms.ids), keep, nominations)


def word_concepts(words: Sequence[str], pack: Pack, keep: int = NOMINATIONS) -> Sparse:
    """Lower-case words by the pack's articles, without context: the `keep` that use each most."""
    postings = pack.postings(pack.terms(words), keep)
    postings.sort_indices()
    return postings


def relate(weights: Sparse, postings: Sparse, keep: int, nominations: int) -> Sparse:
    """Texts by articles, from texts by terms and terms by articles, stored heaviest first.

    A score is the dot product, times the share of the text's terms that have the article among
    their first `nominations`. With no nominations it is the plain dot product.
    """
    from gistmap.views.concept_scores import best_articles

    width = postings.shape[1]
    index = (postings.indptr.astype(np.int64), postings.indices.astype(np.uint32), postings.data)

    def block(span: slice) -> Sparse:
        rows = weights[span]
        texts = (rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data)
        scores = best_articles(texts, index, width, min(keep, width), min(nominations, width))
        matrix = sparse.csr_array(scores, shape=(rows.shape[0], width))
        matrix.sort_indices()
        return matrix

    blocks = map_threads(block, spans(weights.shape[0], 1000))
    return sparse.vstack([sparse.csr_array((0, width), dtype=np.float32), *blocks], format="csr")
