"""Anchor texts: their targets and counts, their communities, and the n-grams that match them."""

from itertools import combinations

import numpy as np
from scipy import sparse

from gistmap.arrays import (
    Array,
    Sparse,
    group_sums,
    rank_in_group,
    rows_of,
    scale_rows,
    text_keys,
    with_values,
)
from gistmap.knowledge.wikipedia.communities import communities
from gistmap.knowledge.wikipedia.container import matrix_arrays, text_arrays
from gistmap.knowledge.wikipedia.keys import Tally, largest
from gistmap.knowledge.wikipedia.scan import Spill
from gistmap.knowledge.wikipedia.titles import Redirects, Titles
from gistmap.parallel import spans
from gistmap.text.corpus import tokenise

_PAIRS_PER_TITLE = 4
_FEWEST_PAIRS = 100_000
_JOINED_PER_TARGET = 20
# (words of an n-gram, words of an anchor that holds them all) with a Jaccard of at least 0.6
_OVERLAPS = [(1, 1), (2, 2), (3, 3), (3, 4), (2, 3), (3, 5)]


def index_anchors(
    spill: Spill, titles: Titles, redirects: Redirects, language: str
) -> dict[str, Array]:
    keys, counts = _count_links(spill, titles, redirects)
    texts = spill.texts(keys)
    return (
        text_arrays("anchors", texts)
        | matrix_arrays("anchor_targets", counts.indptr, counts.indices, counts.data)
        | {"anchor_communities": anchor_communities(counts).astype(np.int32)}
        | _phrase_arrays(texts, counts.sum(axis=1), language)
    )


def anchor_communities(counts: Sparse) -> Array:
    """Communities of the graph that joins two anchors by the chance that they share a target.

    Anchors start out grouped by their commonest target, so the graph has a node for each
    target and is never formed anchor by anchor.
    """
    if not counts.nnz:
        return np.empty(0, int)
    chances = scale_rows(counts, 1 / counts.sum(axis=1))
    groups = counts.indices[rank_in_group(rows_of(counts), counts.data) == 0]
    grouped = group_sums(chances, groups)
    # A target that thousands of groups mention would join them all in pairs.
    strong = rank_in_group(grouped.indices, grouped.data) < _JOINED_PER_TARGET
    grouped = with_values(grouped, grouped.data * strong)
    grouped.eliminate_zeros()
    graph = grouped @ grouped.T
    with_itself = np.bincount(groups, chances.power(2).sum(axis=1))
    graph = graph - sparse.diags_array(np.minimum(with_itself, graph.diagonal()))
    return np.asarray(communities(graph.tocsr())[groups])


def _count_links(spill: Spill, titles: Titles, redirects: Redirects) -> tuple[Array, Sparse]:
    """The anchors' keys, and anchors by titles: the number of pages with such a link."""
    most = max(_PAIRS_PER_TITLE * len(titles.keys), _FEWEST_PAIRS)
    links, (blank,) = Tally(3 * most), text_keys([""])
    for block in spill:
        anchors = block["link_anchors"]
        targets = titles.find(redirects.resolve(block["link_targets"]))
        known = (targets >= 0) & (anchors != blank)
        links.add(anchors[known], block["link_counts"][known], targets[known])
    anchors, targets, counts = links.totals()
    kept = largest(counts, most)
    keys, rows = np.unique(anchors[kept], return_inverse=True)
    entries = (counts[kept], (rows, targets[kept].astype(np.int32)))
    return keys, sparse.csr_array(entries, shape=(len(keys), len(titles.keys)))


def _phrase_arrays(texts: list[str], uses: Array, language: str) -> dict[str, Array]:
    """Every set of up to three terms that is part of an anchor, with the anchor it fits best.

    A set's key is the sum of its terms' keys. Listing the sets here makes a match one look-up.
    """
    phrases = [(np.empty(0, np.uint64), np.empty(0, np.int64), np.empty(0, np.float16))]
    for span in spans(len(texts), 100_000):
        corpus = tokenise(texts[span], language)
        keys, terms = text_keys(corpus.stems), corpus.stem_counts
        for shared, size in _OVERLAPS:
            rows = np.flatnonzero(np.diff(terms.indptr) == size)
            members = keys[terms.indices[terms.indptr[rows, None] + np.arange(size)]]
            jaccard = np.full(len(rows), shared / size, np.float16)
            for subset in combinations(range(size), shared):
                phrases.append((members[:, subset].sum(axis=1), rows + span.start, jaccard))
    keys, anchors, jaccard = map(np.concatenate, zip(*phrases, strict=True))
    order = np.lexsort((anchors, -uses[anchors], -jaccard, keys))
    best = order[np.unique(keys[order], return_index=True)[1]]
    return {
        "phrase_keys": keys[best],
        "phrase_anchors": anchors[best].astype(np.int32),
        "phrase_jaccard": jaccard[best],
    }
