"""Concepts from articles that WordNet has cleared of their stray words."""

import numpy as np
from scipy import sparse

from gistmap.arrays import (
    Array,
    Sparse,
    rank_in_group,
    rows_of,
    unit_rows,
    used_columns,
    with_values,
)
from gistmap.knowledge.wikipedia.pack import Pack
from gistmap.knowledge.wordnet.lexicon import Lexicon
from gistmap.parallel import map_threads, spans
from gistmap.text.corpus import Corpus
from gistmap.views.concepts import CONCEPTS_PER_TEXT, NOMINATIONS, count_terms, relate
from gistmap.views.nouns import word_lemmas
from gistmap.views.words import tfidf


def coherent_concepts(corpus: Corpus, pack: Pack, lexicon: Lexicon, drop: float = 0.25) -> Sparse:
    """Texts by the pack's articles. Only articles that plain ESA finds are cleaned and used."""
    terms = count_terms(corpus, pack)
    weights = tfidf(terms.counts, sublinear=True)
    plain = relate(weights, pack.postings(terms.ids), CONCEPTS_PER_TEXT, NOMINATIONS)
    articles = np.unique(plain.indices)
    entries = denoise(pack.profiles(articles), pack, lexicon, drop)[:, terms.ids].tocoo()
    order = np.lexsort((entries.row, -entries.data, entries.col))
    starts = np.searchsorted(entries.col[order], np.arange(len(terms.ids) + 1))
    rows = (entries.data[order], articles[entries.row[order]], starts)
    postings = sparse.csr_array(rows, shape=(len(terms.ids), pack.n_articles))
    return relate(weights, postings, CONCEPTS_PER_TEXT, NOMINATIONS)


def denoise(profiles: Sparse, pack: Pack, lexicon: Lexicon, drop: float) -> Sparse:
    """E ∘ (EQ) without the weakest `drop` of each article's words, in rows of unit length.

    Q is the Wu-Palmer similarity of words' commonest senses. A word that is no noun has none,
    and takes the mean support of its article's nouns.
    """
    compacted, terms = used_columns(profiles)
    senses = lexicon.first_senses(word_lemmas(pack.term_words(terms), lexicon))[:, 0]

    def support(span: slice) -> Array:
        return _support(compacted[span], senses, lexicon)

    supports = map_threads(support, spans(profiles.shape[0], 200))
    values = profiles.data * np.concatenate([np.empty(0, np.float32), *supports])
    sizes, rows = np.diff(profiles.indptr), rows_of(profiles)
    values[rank_in_group(rows, values) >= (1 - drop) * sizes[rows]] = 0
    cleaned = with_values(profiles, values).copy()
    cleaned.eliminate_zeros()
    return unit_rows(cleaned)


def _support(profiles: Sparse, senses: Array, lexicon: Lexicon) -> Array:
    """EQ at each stored entry of E."""
    support = np.ones(profiles.nnz, np.float32)
    for first, last in zip(profiles.indptr[:-1], profiles.indptr[1:], strict=True):
        nouns = first + np.flatnonzero(senses[profiles.indices[first:last]] >= 0)
        if len(nouns) > 1:
            synsets = senses[profiles.indices[nouns]]
            similarity = lexicon.wu_palmer(synsets[:, None], synsets)
            np.fill_diagonal(similarity, 0)
            sums = (similarity * profiles.data[nouns]).sum(axis=1)
            support[first:last] = sums.mean()
            support[nouns] = sums
    return support
