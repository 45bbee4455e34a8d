"""Kim and Park (2013): NMI over the number of newsgroups."""

from functools import partial

import numpy as np

from benchmarks.reproduction.comparators import COMPARATORS
from benchmarks.reproduction.lab import Lab, Sample, panels, show
from benchmarks.reproduction.subsets import random_groups
from gistmap.evaluation.measures import contingency, nmi
from gistmap.methods.classic import nmf
from gistmap.methods.wordnet import wnmf

GROUP_COUNTS, DRAWS, POSTS = range(2, 11), 5, 50
PUBLISHED_LEAD = {
    "nmf": 14.99,
    "asi": 14.48,
    "clgr": 9.21,
    "rnmf": 6.66,
    "fpca": 4.80,
    "fawdn": 3.98,
}
METHODS = {
    "wnmf": wnmf,
    "nmf": nmf,
    **COMPARATORS,
    "wnmf delta=0": partial(wnmf, delta=0.0),
    "wnmf weighting=counts": partial(wnmf, weighting="counts"),
    "nmf weighting=counts": partial(nmf, weighting="counts"),
}


def curve(lab: Lab) -> None:
    scores = np.zeros((len(METHODS), len(GROUP_COUNTS)))
    for column, count in enumerate(GROUP_COUNTS):
        for draw in range(DRAWS):
            sample = Sample(random_groups(lab.corpora, count, POSTS, draw))
            for row, method in enumerate(METHODS.values()):
                table = contingency(sample.classes, method(sample.job(draw)))
                scores[row, column] += nmi(table, "max") / DRAWS
    figure, (axis,) = panels(1, width=7.5)
    rows = []
    for name, own in zip(METHODS, scores, strict=True):
        title = f"{name} (our reading)" if name in COMPARATORS else name
        if "=" not in name:
            axis.plot(GROUP_COUNTS, own, "o--" if name in COMPARATORS else "o-", label=title, ms=3)
        lead = f"{100 * (scores[0] - own).mean():+.1f}"
        published = f" (+{PUBLISHED_LEAD[name]:.1f})" if name in PUBLISHED_LEAD else ""
        rows.append([title, own[0], own[3], own[-1], own.mean(), lead + published])
    axis.set(xlabel="newsgroups", ylabel="NMI")
    figure.legend(loc="outside right center")
    lab.save(figure, "kim-park")
    header = ["method", "k = 2", "5", "10", "mean", "lead of wnmf, in points"]
    show(f"NMI over {DRAWS} draws of {POSTS} posts a group", header, rows)
