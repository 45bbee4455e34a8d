"""Fit several methods over several seeds, and score them."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np

from gistmap.arrays import Array, renumber
from gistmap.errors import GistmapError
from gistmap.evaluation.classes import Classes, read_classes
from gistmap.evaluation.measures import score
from gistmap.evaluation.outcome import Evaluation, Run
from gistmap.evaluation.separation import scatter_ratio, wilcoxon
from gistmap.evaluation.unlabelled import coherence
from gistmap.evaluation.views import Views
from gistmap.fit.arguments import Place, chosen_encoder, path_as_text
from gistmap.fit.fit import fit
from gistmap.fit.prepare import Resources, checked
from gistmap.io.documents import Documents, as_documents
from gistmap.methods.table import find_method, parameter_name
from gistmap.model.settings import Settings
from gistmap.progress import log
from gistmap.views.encoder import Encoder

_WARM_UP_SECONDS = 10


def evaluate(
    texts: Any,
    labels: Any = None,
    methods: str | Iterable[str] = (),
    *,
    views: str | Iterable[str] = (),
    n_topics: int | str | None = None,
    seeds: int = 3,
    params: Mapping[str, Any] | None = None,
    encoder: Place | Encoder | None = "auto",
    language: str | None = None,
    assign_all: bool = False,
    wordnet: Place | None = None,
    wikipedia: Place | None = None,
) -> Evaluation:
    """Compare methods and views on some texts. Print the result to see it.

    Args:
        texts: Whatever `GistMap.fit` takes.
        labels: Each text's known class, or the name of the column that holds it. Texts with
            a blank class are clustered but not scored. No fit sees the classes.
        methods: Names from `gistmap methods`; the default method if no method or view is named.
        views: Any of words, nouns, senses, hypernyms, concepts, categories and encoder.
        n_topics: A number or `"auto"`; as many as there are classes, if they are given.
        seeds: How many times to run each method.
        params: Parameters, each for the methods that have it.

    The other arguments are those of `GistMap`.
    """
    documents, views = as_documents(texts), _names(views)
    classes = None if labels is None else read_classes(documents, labels)
    if views and classes is None:
        raise GistmapError("Views are compared on known classes. Name their column with --label.")
    if not (isinstance(seeds, Integral) and 1 <= seeds <= 100):
        raise GistmapError(f"The number of seeds must be from 1 to 100, not {seeds!r}.")
    encoder_name, own_encoder = chosen_encoder(encoder)
    shared = Settings().changed(
        n_topics=_topic_count(n_topics, classes),
        mentions=False,
        encoder=encoder_name,
        language=language,
        assign_all=assign_all,
        wordnet=path_as_text(wordnet or None),
        wikipedia=path_as_text(wikipedia or None),
    )
    plans = _plans(_names(methods) or ([] if views else ["default"]), shared, params or {})
    reading = Views(documents, checked(shared).features, own_encoder)
    reading.check(views)
    reading.check_methods([find_method(plan.clustering.method) for plan in plans])
    scored = reading.texts.of_row >= 0
    if classes is not None:
        scored &= classes.of_row >= 0
        classes.check(scored)
    runs = {
        plan.clustering.method: [
            _run(documents, plan.changed(seed=seed), reading, classes, scored)
            for seed in range(seeds)
        ]
        for plan in plans
    }
    separation = {name: _separation(reading, name, classes, scored) for name in views if classes}
    return Evaluation(runs, separation, classes, scored)


def _names(given: str | Iterable[str]) -> list[str]:
    """Commas separate names too, as no name holds one."""
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise GistmapError(
            "Methods and views are given by name, such as 'wnmf'. To score a model of your own, "
            "use gistmap.evaluation.measures.score(classes, clusters)."
        )
    return list(dict.fromkeys(",".join(names).lower().replace(",", " ").split()))


def _topic_count(asked: Any, classes: Classes | None) -> Any:
    if asked is None and classes is not None:
        return len(classes.names)
    return None if asked == "auto" else asked


def _plans(names: Sequence[str], shared: Settings, params: Mapping[str, Any]) -> list[Settings]:
    """Each method's settings, checked before the first of them runs."""
    methods = [find_method(name) for name in names]
    given = {parameter_name(name): value for name, value in params.items()}
    for name in given:
        if not any(name in method.parameters for method in methods):
            raise GistmapError(
                f"None of these methods has a parameter {name!r}. `gistmap methods` lists theirs."
            )
    plans = []
    for method in methods:
        own = {name: value for name, value in given.items() if name in method.parameters}
        encoder = shared.features.encoder if method.uses_encoder else "auto"
        plans.append(checked(shared.changed(method=method.name, params=own, encoder=encoder)))
    return plans


def _run(
    documents: Documents, settings: Settings, views: Views, classes: Classes | None, scored: Array
) -> Run:
    method, seed = settings.clustering.method, settings.clustering.seed
    log.info("Running %s with seed %d", method, seed)
    resources = Resources(views.own_encoder if find_method(method).uses_encoder else None)
    # A method's first fit also loads libraries and models, which would swamp a short time.
    for repeat in range(1 if seed else 2):
        started = time.perf_counter()
        with _quiet(logging.ERROR if repeat or seed else logging.WARNING):
            result = fit(documents, settings, resources)
        seconds = time.perf_counter() - started
        if seconds > _WARM_UP_SECONDS:
            break
    labels = result.labelling.topics
    scores = {} if classes is None else score(classes.of_row[scored], labels[scored])
    scores |= {
        "coherence": coherence(views.corpus.stem_counts, labels[views.rows]),
        "coverage": float(np.mean(labels[scored] >= 0)),
        "topics": len(result.topics),
        "seconds": seconds,
    }
    return Run(labels, {topic.id: topic.name for topic in result.topics}, scores)


def _separation(views: Views, name: str, classes: Classes, scored: Array) -> dict[str, float]:
    log.info("Measuring the view %s", name)
    rows = views.matrix(name)[views.texts.of_row[scored]]
    known = renumber(classes.of_row[scored])
    return {
        "wilcoxon": wilcoxon(rows, known),
        "scatter_ratio": scatter_ratio(rows, known),
        "features": rows.shape[1],
    }


@contextmanager
def _quiet(least: int) -> Iterator[None]:
    """Keep a fit from repeating what was said already."""
    level = log.level
    log.setLevel(max(log.getEffectiveLevel(), least))
    try:
        yield
    finally:
        log.setLevel(level)
