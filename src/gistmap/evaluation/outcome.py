"""What an evaluation found."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.evaluation.classes import Classes
from gistmap.evaluation.measures import contingency
from gistmap.evaluation.plots import Confusion, draw_confusions
from gistmap.evaluation.unlabelled import stability
from gistmap.io.arrow import table_of
from gistmap.io.tables import find_name

_DECIMALS = {"topics": 1, "seconds": 2, "features": 0}


class Spread(NamedTuple):
    """A measure's mean over seeds, and its sample standard deviation (NaN from one value)."""

    mean: float
    deviation: float


@dataclass(frozen=True, eq=False)
class Run:
    labels: Array = field(repr=False)
    """Each document's topic id, or -1."""
    names: dict[int, str]
    scores: dict[str, float]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    runs: dict[str, list[Run]]
    """Each method's runs, in order of seed."""
    views: dict[str, dict[str, float]]
    """Each view's `wilcoxon`, `scatter_ratio` and number of `features`."""
    classes: Classes | None
    scored: Array
    """Which documents count: those with words and, if there are classes, with a class."""

    @cached_property
    def scores(self) -> dict[str, dict[str, Spread]]:
        """By method, then by measure."""
        return {method: self._summary(runs) for method, runs in self.runs.items()}

    def table(self) -> Any:
        """An Arrow table with a row for each run, and one for each view."""
        rows: list[dict[str, Any]] = [
            {"method": method, "seed": seed, **run.scores}
            for method, runs in self.runs.items()
            for seed, run in enumerate(runs)
        ]
        rows += [{"view": view, **scores} for view, scores in self.views.items()]
        columns = dict.fromkeys(name for row in rows for name in row)
        return table_of({name: [row.get(name) for row in rows] for name in columns})

    def confusion(self, method: str | None = None) -> Confusion:
        """Of a method's first run. Topics are ordered by their main class, to form a diagonal."""
        if self.classes is None or not self.runs:
            raise GistmapError("A confusion matrix needs labels, and a method that was evaluated.")
        methods = list(self.runs)
        run = self.runs[find_name(methods, method or methods[0], "The evaluation", "method")][0]
        known, found = self.classes.of_row[self.scored], run.labels[self.scored]
        counts, ids = contingency(known, found), np.unique(found)
        order = np.lexsort((-counts.max(axis=1), counts.argmax(axis=1), ids < 0))
        topics = [run.names.get(topic, "(no topic)") for topic in ids[order].tolist()]
        return Confusion(counts[order], topics, [self.classes.names[at] for at in np.unique(known)])

    def plot_confusion(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Draw every method's confusion matrix in one .png, .svg or .pdf file.

        An earlier picture from this method is replaced; any other file needs `overwrite`.
        """
        confusions = {method: self.confusion(method) for method in self.runs or [""]}
        draw_confusions(confusions, path, overwrite)

    def __repr__(self) -> str:
        classes = f" in {len(self.classes.names):,} classes" if self.classes else ""
        seeds = max(map(len, self.runs.values()), default=0)
        spread = f"; mean ± standard deviation over {seeds} seeds" if seeds > 1 else ""
        views = {
            view: {name: Spread(value, np.nan) for name, value in scores.items()}
            for view, scores in self.views.items()
        }
        tables = [_layout(columns) for columns in (self.scores, views) if columns]
        return "\n\n".join([f"{self.scored.sum():,} documents{classes}{spread}", *tables])

    def _summary(self, runs: list[Run]) -> dict[str, Spread]:
        summary = {name: _spread([run.scores[name] for run in runs]) for name in runs[0].scores}
        if len(runs) > 1:
            summary["stability"] = _spread([stability([run.labels[self.scored] for run in runs])])
        return summary


def _spread(values: list[float]) -> Spread:
    deviation = np.std(values, ddof=1) if len(values) > 1 else np.nan
    return Spread(float(np.mean(values)), float(deviation))


def _layout(columns: dict[str, dict[str, Spread]], abreast: int = 5) -> str:
    """A line for each measure, and `abreast` columns to a block, which fits a terminal."""
    names, blocks = list(columns), []
    for start in range(0, len(names), abreast):
        block = names[start : start + abreast]
        rows = [["", *block]] + [
            [measure, *(_cell(measure, columns[name][measure]) for name in block)]
            for measure in columns[block[0]]
        ]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        blocks.append("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    return "\n\n".join(blocks)


def _cell(measure: str, value: Spread) -> str:
    decimals = _DECIMALS.get(measure, 3)
    return " ± ".join(f"{part:,.{decimals}f}" for part in value if not np.isnan(part)) or "-"
