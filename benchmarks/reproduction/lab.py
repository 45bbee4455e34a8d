"""What the studies share: subsets read as the product reads them, and labels found once."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import Labelled
from benchmarks.reproduction.subsets import BINARY, MULTI5, MULTI10, subset
from gistmap.arrays import Array
from gistmap.evaluation.measures import contingency, purity
from gistmap.evaluation.views import Views
from gistmap.fit.fit import fit
from gistmap.io import as_documents
from gistmap.methods import features
from gistmap.methods.recipe import Job
from gistmap.methods.table import find_method, run_method
from gistmap.model.settings import FeatureSettings, Settings

FAMILIES = {"Binary": BINARY, "Multi5": MULTI5, "Multi10": MULTI10}
SEEDS = range(3)


class Sample:
    """Labelled texts. Arrays have a row for each distinct text, as a method sees them."""

    def __init__(self, data: Labelled) -> None:
        self.data, self.k = data, data.k
        self.views = Views(as_documents(data.texts), FeatureSettings(language="en"))
        self.corpus = self.views.corpus
        self.classes = np.unique(np.array(data.labels)[self.views.rows], return_inverse=True)[1]
        self.labels = functools.cache(self._labels)

    def job(self, seed: int = 0) -> Job:
        return Job(self.corpus, self.k, seed)

    def purity(self, labels: Array) -> float:
        return purity(contingency(self.classes, labels))

    def table(self, method: str, seed: int = 0, **parameters: Any) -> Array:
        return contingency(self.classes, self.labels(method, seed, **parameters))

    def _labels(self, method: str, seed: int, **parameters: Any) -> Array:
        if method != "default":
            return run_method(find_method(method), self.job(seed), parameters)
        settings = Settings().changed(n_topics=self.k, seed=seed, assign_all=True, language="en")
        return fit(as_documents(self.data.texts), settings).labelling.topics[self.views.rows]


class Lab:
    def __init__(self, corpora: Path, plots: Path) -> None:
        self.corpora, self._plots = corpora, plots
        self.sample = functools.cache(lambda name: Sample(subset(corpora, name)))

    def mean_purity(self, names: Iterable[str], method: str, **parameters: Any) -> float:
        """Over some samples and three seeds."""
        samples = map(self.sample, names)
        tables = [each.table(method, seed, **parameters) for each in samples for seed in SEEDS]
        return float(np.mean([purity(table) for table in tables]))

    def save(self, figure: Any, name: str) -> None:
        self._plots.mkdir(parents=True, exist_ok=True)
        figure.savefig(self._plots / f"reproduction-{name}.png", dpi=90)


def remember_senses() -> None:
    """Disambiguate each corpus once, however many methods and seeds run on it."""
    features.count_nouns = functools.lru_cache(32)(features.count_nouns)
    features.disambiguate = functools.lru_cache(32)(features.disambiguate)


def panels(count: int, width: float = 3.6) -> tuple[Any, Sequence[Any]]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width * count, 3.4), layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False)[0]


def beside(ours: float, published: float | None = None) -> str:
    return f"{ours:.3f}" if published is None else f"{ours:.3f} ({published:.3f})"


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        cells = (beside(cell) if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
