"""Fodeh's Wikipedia tables and diagnostics, and Kumar's table, beside the published figures.

    python -m benchmarks.reproduction.wikipedia CORPORA DUMPS

DUMPS holds the schools and enwik8 dumps. The tables are printed as Markdown.
"""

import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.corpora import Labelled
from benchmarks.reproduction.lab import show
from benchmarks.reproduction.subsets import MULTI5, MULTI10, random_groups, subset
from gistmap.arrays import Sparse, unit_rows
from gistmap.evaluation.measures import ami, contingency, entropy, f_measure, nmi, purity
from gistmap.evaluation.separation import scatter_ratio
from gistmap.knowledge.wikipedia import Pack, build_pack
from gistmap.knowledge.wikipedia.keys import largest
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.methods.recipe import Job
from gistmap.methods.table import find_method, run_method
from gistmap.text.corpus import Corpus, tokenise
from gistmap.views.categories import categories_above, categories_at_depth
from gistmap.views.concepts import concepts
from gistmap.views.nouns import count_nouns
from gistmap.views.sources import Knowledge
from gistmap.views.weighting import weigh
from gistmap.views.words import document_frequency

FEATURES = ("nouns", "esa", "tdepth4", "t3up")
TABLE_22 = {
    "bin10": (0.940, 0.902, 0.860, 0.883),
    "Binary1": (0.920, 0.871, 0.836, 0.846),
    "Multi5-1": (0.924, 0.844, 0.800, 0.844),
    "Multi10-1": (0.740, 0.610, 0.553, 0.544),
    "Multiple-6000": (0.693, 0.330, 0.279, 0.290),
    "Reuters2": (0.697, 0.611, 0.480, 0.490),
}
# Purity, entropy and NMI of ens-concept, then of ens-all.
TABLES_25_TO_27 = {
    "Binary1": ((0.863, 0.394, 0.432), (0.925, 0.262, 0.622)),
    "Multi5-1": ((0.833, 0.556, 0.655), (0.953, 0.217, 0.865)),
    "Multiple-6000": ((0.493, 1.610, 0.291), (0.721, 0.701, 0.563)),
    "Reuters2": ((0.613, 1.187, 0.314), (0.668, 0.986, 0.320)),
}
ESA_ON_MIN20_MAX200 = 0.700
SCATTER_ON_MULTI10 = {"nouns": 4.07, "esa": 1.9}
KUMAR_METHODS = ("bisecting-kmeans", "words", "gaac", "ngram-gaac")
# Purity and F-measure by number of classes. The paper prints 50.57 where its rows average 49.54.
KUMAR = {
    2: ((0.65, 59.07), (0.63, 61.01), (0.79, 58.02), (0.78, 68.76)),
    5: ((0.62, 48.01), (0.50, 55.00), (0.58, 53.00), (0.62, 58.31)),
    10: ((0.53, 44.34), (0.57, 53.51), (0.56, 41.73), (0.59, 57.89)),
    15: ((0.50, 41.67), (0.49, 49.67), (0.48, 43.34), (0.52, 55.91)),
    "mean, 2 to 15": ((0.55, 49.54), (0.53, 54.20), (0.58, 47.84), (0.62, 59.12)),
}


class Runner:
    def __init__(self, folder: Path, schools: Pack, enwik8: Pack) -> None:
        self.folder, self.schools, self.enwik8 = folder, schools, enwik8
        self.subset = cache(lambda name: subset(folder, name))
        self._tokens, self._labels = {}, {}

    def corpus(self, data: Labelled) -> Corpus:
        if data.name not in self._tokens:
            self._tokens[data.name] = tokenise(data.texts)
        return self._tokens[data.name]

    def labels(self, data: Labelled, method: str, **parameters: float) -> np.ndarray:
        key = (data.name, method, *parameters.items())
        if key not in self._labels:
            pack = self.enwik8 if method == "ngram-gaac" else self.schools
            job = Job(self.corpus(data), data.k, knowledge=Knowledge(wikipedia=pack.path))
            self._labels[key] = run_method(find_method(method), job, parameters)
        return self._labels[key]

    def table(self, data: Labelled, method: str, **parameters: float) -> np.ndarray:
        return contingency(data.labels, self.labels(data, method, **parameters))

    def views(self, data: Labelled) -> dict[str, Sparse]:
        scores = concepts(self.corpus(data), self.schools)
        return {
            "nouns": weigh(count_nouns(self.corpus(data), load_lexicon()).counts, "log-tfidf"),
            "esa": scores,
            "tdepth4": categories_at_depth(scores, self.schools),
            "t3up": categories_above(scores, self.schools),
        }


def short(*values: float) -> str:
    return " / ".join(f"{it:.3f}".removeprefix("0") if it < 10 else f"{it:.1f}" for it in values)


def beside(ours: Sequence[float], published: Sequence[float]) -> str:
    return f"{short(*ours)} ({short(*published)})"


def features(run: Runner) -> None:
    rows = []
    for name, published in TABLE_22.items():
        ours = (purity(run.table(run.subset(name), method)) for method in FEATURES)
        rows.append([name, *(beside([a], [b]) for a, b in zip(ours, published, strict=True))])
    ours = purity(run.table(run.subset("Min20-Max200"), "esa"))
    rows.append(["Min20-Max200", "", beside([ours], [ESA_ON_MIN20_MAX200]), "", ""])
    show("Purity of each view (published)", ["data", *FEATURES], rows)


def ensembles(run: Runner) -> None:
    def cell(name: str, method: str, published: Sequence[float]) -> str:
        table = run.table(run.subset(name), method)
        return beside([purity(table), entropy(table), nmi(table, "counts")], published)

    rows = [
        [name, cell(name, "ens-concept", of_concepts), cell(name, "ens-all", of_all)]
        for name, (of_concepts, of_all) in TABLES_25_TO_27.items()
    ]
    show("Ensembles: purity / entropy / NMI (published)", ["data", "ens-concept", "ens-all"], rows)


def every_method(run: Runner) -> None:
    def cell(names: Sequence[str], method: str, parameters: dict[str, float]) -> str:
        scores = [
            (
                purity(table := run.table(data, method, **parameters)),
                ami(data.labels, run.labels(data, method, **parameters)),
                table.sum(axis=1).max() / table.sum(),
            )
            for data in map(run.subset, names)
        ]
        return short(*np.mean(scores, axis=0))

    methods = (*FEATURES, "category-filter", "esa-wordnet", "ens-concept", "ens-all", "gaac")
    plans = [(method, {}) for method in (*methods, "ngram-gaac")]
    plans += [("ngram-gaac", {"common": 1.0}), ("esa", {"nominations": 0})]
    rows = [
        [
            " ".join([method, *(f"{name}={value:g}" for name, value in parameters.items())]),
            *(cell(names, method, parameters) for names in (MULTI5, MULTI10)),
        ]
        for method, parameters in plans
    ]
    title = "Purity / AMI / largest cluster's share, mean of three samples"
    show(title, ["method", "Multi5", "Multi10"], rows)


def diagnostics(run: Runner) -> None:
    posts, stories = run.subset("Multi10-1"), run.subset("Reuters2")
    classes = np.unique(posts.labels, return_inverse=True)[1]
    rows = []
    for (name, of_posts), of_stories in zip(
        run.views(posts).items(), run.views(stories).values(), strict=True
    ):
        ratio, published = scatter_ratio(unit_rows(of_posts), classes), SCATTER_ON_MULTI10.get(name)
        frequency = document_frequency(of_stories)
        frequency = frequency[frequency > 0]
        scatter = beside([ratio], [published]) if published else short(ratio)
        rows.append(
            [name, scatter, len(frequency), f"{(frequency < 200).mean():.1%}", frequency.max()]
        )
    header = ["view", "scatter ratio", "features", "in under 200 stories", "most stories"]
    show(
        f"Multi10-1's scatter, and frequencies in Reuters2's {len(stories.texts)} stories",
        header,
        rows,
    )
    scores, rows = run.views(posts)["esa"], []
    for group in ("sci.space", "sci.crypt", "misc.forsale"):
        row = scores[[posts.labels.index(group)]]
        rows.append([group, "; ".join(run.schools.titles(row.indices[largest(row.data, 12)]))])
    show("The top concepts of a group's first post", ["group", "articles"], rows)


def kumar(run: Runner, draws: int = 6) -> None:
    def scores(count: int) -> np.ndarray:
        samples = [random_groups(run.folder, count, 100, draw) for draw in range(draws)]
        tables = [[run.table(data, method) for method in KUMAR_METHODS] for data in samples]
        return np.mean(
            [[(purity(it), 100 * f_measure(it)) for it in row] for row in tables], axis=0
        )

    ours = {count: scores(count) for count in range(2, 16)}
    ours["mean, 2 to 15"] = np.mean(list(ours.values()), axis=0)
    rows = [[count, *map(beside, ours[count], published)] for count, published in KUMAR.items()]
    show("Kumar: purity / F-measure (published)", ["classes", *KUMAR_METHODS], rows)


def main(corpora_folder: Path, dumps_folder: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        schools, enwik8 = (
            build_pack(dumps_folder.glob(f"*{name}*.xml*"), Path(folder, name))
            for name in ("schools", "enwik8")
        )
        run = Runner(corpora_folder, schools, enwik8)
        for study in (features, ensembles, every_method, diagnostics, kumar):
            study(run)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
