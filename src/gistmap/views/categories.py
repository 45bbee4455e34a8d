"""Category views: concept scores carried up Wikipedia's category graph.

Each takes texts by the pack's articles, and returns texts by the pack's categories.
"""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, unit_rows, used_columns, with_values
from gistmap.knowledge.wikipedia.pack import Pack
from gistmap.views.weighting import binary
from gistmap.views.words import document_frequency, inverse_frequency


def categories_above(scores: Sparse, pack: Pack, levels: int = 3, decay: float = 1.0) -> Sparse:
    """T3Up: direct categories take their articles' scores, and pass them `levels` upwards."""
    scores, articles = used_columns(scores)
    total = level = pack.categories(articles)
    for _ in range(levels):
        level, categories = used_columns(level)
        if not level.nnz:
            break
        level = decay * (level @ pack.parents(categories))
        total = total + level
    return _carried(scores, total)


def categories_at_depth(scores: Sparse, pack: Pack, depth: int = 4) -> Sparse:
    """TDepth4: an article's score goes once to each of its ancestors `depth` below the root.

    A category that is nearer the root than that, or not under it, stands for itself.
    """
    depths = pack.depths(np.arange(pack.n_categories))
    depth = min(depth, deepest_full_level(depths))
    scores, articles = used_columns(scores)
    reached = pack.categories(articles)
    for level in range(depths.max(initial=0), depth, -1):
        reached, categories = used_columns(reached)
        reached = binary(reached @ _step_up(categories, depths, level, pack))
    return _carried(scores, reached)


def filtered_categories(scores: Sparse, pack: Pack, levels: int = 3, share: float = 0.5) -> Sparse:
    """Weights halved at each level, times IDF, without categories in over `share` of the texts."""
    weights = categories_above(scores, pack, levels, decay=0.5)
    rare = document_frequency(weights) <= share * weights.shape[0]
    factors = inverse_frequency(weights) * rare
    filtered = with_values(weights, weights.data * factors[weights.indices])
    filtered.eliminate_zeros()
    return unit_rows(filtered)


def deepest_full_level(depths: Array) -> int:
    """The deepest level with at least half as many categories as the fullest."""
    sizes = np.bincount(depths[depths >= 0], minlength=1)
    return int(np.flatnonzero(2 * sizes >= sizes.max())[-1])


def _step_up(categories: Array, depths: Array, level: int, pack: Pack) -> Sparse:
    """Categories at `level` to their parents nearer the root; the others to themselves."""
    climbing = depths[categories] == level
    edges = pack.parents(np.where(climbing, categories, -1)).tocoo()
    upward = depths[edges.col] == level - 1
    rows = np.concatenate([edges.row[upward], np.flatnonzero(~climbing)])
    columns = np.concatenate([edges.col[upward], categories[~climbing]])
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), edges.shape)


def _carried(scores: Sparse, categories: Sparse) -> Sparse:
    weights = scores @ categories
    weights.sort_indices()
    return weights
