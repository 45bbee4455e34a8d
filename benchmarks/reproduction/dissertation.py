"""Fodeh (2010): the purity tables, other readings of its lost details, and ensemble sizes."""

import numpy as np

from benchmarks.reproduction.lab import FAMILIES, SEEDS, Lab, Sample, beside, panels, show
from gistmap.arrays import Array, Sparse
from gistmap.cluster.labels import best_clusters, centroids
from gistmap.cluster.subspaces import subspace_runs
from gistmap.evaluation.measures import entropy, nmi, purity
from gistmap.methods import classic, ensembles, wordnet

# Tables 10 and 20, averaged over each family's three samples.
PUBLISHED_SMALL = {
    "nouns": (0.911, 0.926, 0.733),
    "ens-sense": (0.911, 0.931, 0.762),
    "ens-noun": (0.918, 0.941, 0.791),
    "ens-both": (0.923, 0.945, 0.819),
}
PUBLISHED_LARGE = {
    "20NG-100": {"nouns": 0.520},
    "Multiple-6000": {
        "nouns": 0.693,
        "csf": 0.439,
        "csf-refine": 0.495,
        "ens-sense": 0.710,
        "ens-noun": 0.749,
        "ens-both": 0.768,
    },
    "Min15-Max100": {"nouns": 0.604, "lsi": 0.596},
    "Min20-Max200": {"nouns": 0.791, "lsi": 0.748, "hotho": 0.605},
    "Reuters2": {
        "nouns": 0.697,
        "csf": 0.305,
        "csf-refine": 0.433,
        "ens-sense": 0.621,
        "ens-noun": 0.706,
        "ens-both": 0.689,
    },
}
# Tables 26 and 27.
PUBLISHED_ENTROPY_AND_NMI = {
    "Binary1": ((0.270, 0.600), (0.289, 0.584), (0.272, 0.608), (0.270, 0.611)),
    "Multi5-1": ((0.345, 0.785), (0.290, 0.820), (0.249, 0.845), (0.228, 0.858)),
    "Multiple-6000": ((0.939, 0.509), (0.720, 0.520), (0.594, 0.610), (0.579, 0.612)),
    "Reuters2": ((0.970, 0.336), (1.130, 0.333), (0.929, 0.335), (0.948, 0.323)),
}
ENSEMBLES = ("ens-sense", "ens-noun", "ens-both")
READINGS = (
    ("nouns", {"weighting": "log-tfidf"}),
    ("nouns", {"weighting": "binary"}),
    ("senses", {"candidates": 1}),
    ("senses", {"weighting": "binary"}),
    ("hotho", {"strategy": "replace"}),
    ("hotho", {"strategy": "only"}),
    ("csf", {"weighting": "binary"}),
    ("csf", {"gain": 0.3}),
    ("csf", {"polysemy": "corpus"}),
    ("ens-both", {"alpha": 0.8}),
    ("ens-both", {"alpha": 0.2}),
    ("ens-both", {"sampling": "cohesion"}),
    ("ens-both", {"weighting": "log-tfidf"}),
)


def small_sets(lab: Lab) -> None:
    names = [method.name for module in (classic, wordnet, ensembles) for method in module.METHODS]

    def row(method: str) -> list[str]:
        ours = (lab.mean_purity(samples, method) for samples in FAMILIES.values())
        return [f"`{method}`", *map(beside, ours, PUBLISHED_SMALL.get(method, [None] * 3))]

    header = ["method", *FAMILIES]
    show("Purity over three samples and three seeds", header, map(row, [*names, "default"]))


def large_sets(lab: Lab) -> None:
    def purities(method: str) -> list[str]:
        cells = [
            beside(purity(lab.sample(name).table(method)), published.get(method))
            for name, published in PUBLISHED_LARGE.items()
        ]
        return [f"`{method}`", *cells]

    def entropies(name: str) -> list[str]:
        cells = [name]
        for method, published in zip(
            ("nouns", *ENSEMBLES), PUBLISHED_ENTROPY_AND_NMI[name], strict=True
        ):
            table = lab.sample(name).table(method)
            cells.append(" / ".join(map(beside, (entropy(table), nmi(table, "counts")), published)))
        return cells

    methods = ("words", "nouns", "lsi", "hotho", "csf", "csf-refine", *ENSEMBLES, "default")
    show("Purity on the larger sets", ["method", *PUBLISHED_LARGE], map(purities, methods))
    show("Entropy / NMI", ["set", "nouns", *ENSEMBLES], map(entropies, PUBLISHED_ENTROPY_AND_NMI))


def other_readings(lab: Lab) -> None:
    def rows():
        batch = ([_batch_purity(lab.sample(name)) for name in names] for names in FAMILIES.values())
        yield ["`nouns`", "batch updates from random documents", *map(np.mean, batch)]
        for method, parameters in READINGS:
            ours = [lab.mean_purity(names, method, **parameters) for names in FAMILIES.values()]
            yield [
                f"`{method}`",
                *(f"`{name}={value}`" for name, value in parameters.items()),
                *ours,
            ]

    show("Purity under other readings", ["method", "reading", *FAMILIES], rows())


def ensemble_sizes(lab: Lab) -> None:
    sizes = (10, 20, 30)
    figure, axes = panels(len(FAMILIES))
    rows = []
    for axis, (family, names) in zip(axes, FAMILIES.items(), strict=True):
        members = {
            view: float(np.mean([_member_purity(lab.sample(name), view) for name in names]))
            for view in ("senses", "nouns")
        }
        for method, member in zip(
            ENSEMBLES, [*members.values(), np.mean([*members.values()])], strict=True
        ):
            ours = [lab.mean_purity(names, method, runs=runs) for runs in sizes[:-1]]
            ours.append(lab.mean_purity(names, method))
            rows.append([family, f"`{method}`", member, *ours])
            axis.plot((1, *sizes), [member, *ours], "o-", label=method)
        axis.axhline(lab.mean_purity(names, "nouns"), c="grey", ls="--", label="nouns, best of 50")
        axis.set(title=family, xlabel="runs", xticks=(1, *sizes), ylabel="purity")
    axes[-1].legend()
    lab.save(figure, "ensembles")
    show("Purity by ensemble size", ["set", "method", "one member", *map(str, sizes)], rows)


def _member_purity(sample: Sample, view: str) -> float:
    runs = subspace_runs(sample.views.matrix(view), sample.k, 30, np.random.default_rng(0))
    return float(np.mean([sample.purity(labels) for labels, _ in runs]))


def _batch_purity(sample: Sample) -> float:
    rows = sample.views.matrix("nouns")
    return float(np.mean([sample.purity(batch_kmeans(rows, sample.k, seed)) for seed in SEEDS]))


def batch_kmeans(rows: Sparse, k: int, seed: int, starts: int = 50) -> Array:
    """The textbook spherical k-means: assign every row, then move every centroid."""
    random = np.random.default_rng(seed)

    def run() -> tuple[float, Array]:
        cosines = rows @ rows[random.choice(rows.shape[0], k, replace=False)].toarray().T
        labels = best_clusters(cosines)
        for _ in range(100):
            cosines = rows @ centroids(rows, labels, k).T
            before, labels = labels, best_clusters(cosines)
            if np.array_equal(before, labels):
                break
        return float(cosines.max(axis=1).sum()), labels

    return max((run() for _ in range(starts)), key=lambda result: result[0])[1]
