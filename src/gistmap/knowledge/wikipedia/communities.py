"""Greedy modularity by Louvain's method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008)."""

from collections import defaultdict, deque

import numpy as np

from gistmap.arrays import Array, Sparse, one_hot, renumber


def communities(graph: Sparse) -> Array:
    """Each node's community. The graph is symmetric; its diagonal is weight inside a node."""
    labels = np.arange(graph.shape[0])
    while True:
        merged = renumber(_move_nodes(graph))
        if merged.max(initial=-1) + 1 == len(merged):
            return labels
        labels = merged[labels]
        membership = one_hot(merged)
        graph = (membership.T @ graph @ membership).tocsr()


def _move_nodes(graph: Sparse) -> Array:
    """Move each node to the neighbouring community that gains most, until none gains."""
    degrees = graph.sum(axis=1, dtype=np.float64).tolist()
    total, volumes = sum(degrees), list(degrees)
    labels = list(range(len(degrees)))
    queue, queued = deque(labels), [True] * len(labels)
    while queue and total:
        node = queue.popleft()
        queued[node] = False
        edges = slice(graph.indptr[node], graph.indptr[node + 1])
        neighbours, own = graph.indices[edges].tolist(), labels[node]
        ties: defaultdict[int, float] = defaultdict(float, {own: 1e-9})  # Staying wins a draw.
        for neighbour, weight in zip(neighbours, graph.data[edges].tolist(), strict=True):
            if neighbour != node:
                ties[labels[neighbour]] += weight
        volumes[own] -= degrees[node]
        share = degrees[node] / total
        gains = {label: tie - share * volumes[label] for label, tie in ties.items()}
        labels[node] = best = max(gains, key=gains.__getitem__)
        volumes[best] += degrees[node]
        if best != own:
            unsettled = [each for each in neighbours if labels[each] != best and not queued[each]]
            queue.extend(unsettled)
            for each in unsettled:
                queued[each] = True
    return np.array(labels, int)
