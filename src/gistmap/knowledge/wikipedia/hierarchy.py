"""The category graph: subjects only, without cycles, with each category's depth."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from gistmap.arrays import Array, Sparse, find
from gistmap.knowledge.wikipedia.container import matrix_arrays, text_arrays
from gistmap.knowledge.wikipedia.dump import CATEGORY
from gistmap.knowledge.wikipedia.keys import Tally, largest
from gistmap.knowledge.wikipedia.kinds import names_maintenance
from gistmap.knowledge.wikipedia.scan import PREFIXES, Spill
from gistmap.knowledge.wikipedia.titles import Redirects, Titles

_MOST_CATEGORIES = 5_000_000
_ROOT_CANDIDATES = 32


def index_categories(
    spill: Spill, titles: Titles, redirects: Redirects, unwanted: Array
) -> dict[str, Array]:
    """The articles' categories and all that lie above them."""
    named = Tally(_MOST_CATEGORIES)
    for block in spill:
        named.add(*np.unique(redirects.resolve(block["memberships"][:, 1]), return_counts=True))
    keys = np.setdiff1d(named.totals()[0], unwanted)
    names = np.array([text.removeprefix(PREFIXES[CATEGORY]) for text in spill.texts(keys)], object)
    subjects = np.array([not names_maintenance(name) for name in names], bool)
    keys, names = keys[subjects], names[subjects]
    tags, edges = list[Array](), list[Array]()
    for block in spill:
        pages, categories = block["memberships"].T
        parents = find(keys, redirects.resolve(categories))
        for pairs, children in ((tags, titles.find_articles(pages)), (edges, find(keys, pages))):
            pairs.append(np.stack([children, parents])[:, (children >= 0) & (parents >= 0)])
    direct, graph = _binary(tags, titles.articles, len(keys)), _binary(edges, len(keys), len(keys))
    used = np.flatnonzero(_steps(graph, np.unique(direct.indices)) >= 0)
    direct = direct[:, used]
    graph, depths = untangle(graph[used][:, used])
    return (
        text_arrays("categories", list(names[used]))
        | matrix_arrays("article_categories", direct.indptr, direct.indices, direct.data)
        | matrix_arrays("category_parents", graph.indptr, graph.indices, graph.data)
        | {"category_depths": depths.astype(np.int32)}
        | {"category_sizes": np.bincount(direct.indices, minlength=len(used)).astype(np.int32)}
    )


def untangle(parents: Sparse) -> tuple[Sparse, Array]:
    """The child-to-parent graph without cycles, and depths below the root (-1 outside it).

    Only edges on a cycle can go, and of those the ones that lead towards the top stay.
    """
    if not parents.nnz:
        return parents, np.full(parents.shape[0], -1)
    children, edges = parents.T.tocsr(), parents.tocoo()
    _, knots = csgraph.connected_components(parents, connection="strong")
    on_cycle = knots[edges.row] == knots[edges.col]
    tops = _tops(children, knots, edges.row[~on_cycle])
    root = max(tops[:_ROOT_CANDIDATES], key=lambda top: (_steps(children, [top]) >= 0).sum())
    depths = _steps(children, [root])
    level = np.where(depths >= 0, depths, _steps(children, tops))
    rank = np.argsort(np.argsort(level, kind="stable"))
    kept = ~on_cycle | (rank[edges.col] < rank[edges.row])
    return _binary([np.stack(edges.coords)[:, kept]], *parents.shape), depths


def _tops(children: Sparse, knots: Array, with_parent: Array) -> Array:
    """One category of each knot that has no parent outside it, likeliest root first."""
    paths = np.ones(len(knots))
    for _ in range(8):
        paths = 1 + children @ paths
    order = largest(paths, len(paths))
    order = order[~np.isin(knots[order], knots[with_parent])]
    return np.asarray(order[np.sort(np.unique(knots[order], return_index=True)[1])])


def _steps(graph: Sparse, starts: Array | list[int]) -> Array:
    """The fewest edges from any of `starts` to each node, or -1."""
    steps = np.full(graph.shape[0], -1)
    frontier, taken = np.asarray(starts, int), 0
    while len(frontier):
        steps[frontier] = taken
        reached = np.unique(graph[frontier].indices)
        frontier, taken = reached[steps[reached] < 0], taken + 1
    return steps


def _binary(pairs: list[Array], rows: int, columns: int) -> Sparse:
    places = np.concatenate(pairs, axis=1).astype(np.int32)
    matrix = sparse.csr_array((np.ones(places.shape[1], bool), tuple(places)), (rows, columns))
    return matrix.astype(np.uint8)
