"""Finding and naming the topics of texts that fit in memory together."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from gistmap.arrays import Array, members, renumber
from gistmap.cluster.layout import embed
from gistmap.cluster.levels import by_size, group, subdivide
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer
from gistmap.features.surges import find_surges
from gistmap.features.unique import UniqueTexts
from gistmap.fit.prepare import Resources
from gistmap.fit.steer import steer
from gistmap.fit.vectors import extra_vectors
from gistmap.methods.effort import EFFORTS
from gistmap.methods.recipe import Job
from gistmap.methods.table import find_method, run_method
from gistmap.model.classifier import Classifier, Training
from gistmap.model.predictions import Classified, blank_predictions
from gistmap.model.settings import Clustering, Settings
from gistmap.model.topic import Node
from gistmap.model.tree import Tree
from gistmap.naming.describe import Describer
from gistmap.progress import log
from gistmap.seeds.seed import Seed
from gistmap.text.corpus import Corpus
from gistmap.views.encoder import STATIC

_FEW_TEXTS = 30
_MANY_COPIES = 5
"""A text that is there so often is no misfit."""


@dataclass(frozen=True, eq=False)
class Learned:
    """The fields of a result that come from the method."""

    texts: Classified
    positions: Array
    tree: Tree
    training: Training
    notes: tuple[str, ...]


def learn(
    featurizer: Featurizer,
    texts: UniqueTexts,
    corpus: Corpus,
    features: Features,
    all_settings: Settings,
    resources: Resources,
) -> Learned:
    settings, effort, seeds = all_settings.clustering, all_settings.features.effort, resources.seeds
    copies, seed = texts.copies, settings.seed
    job = Job(corpus, settings.n_topics or 0, seed, features.unit_vectors, featurizer.knowledge)
    extra = extra_vectors(featurizer, texts, effort, resources)
    is_static = featurizer.encoder is not None and featurizer.encoder.name == STATIC
    job = replace(job, effort=EFFORTS[effort], extra_vectors=extra, has_static_vectors=is_static)
    log.info("Finding topics")
    labels = run_method(find_method(settings.method), job, settings.params)
    labels, points = _with_surges(labels, job, features, copies, settings), job.space.points
    notes = () if seeds else _remarks(job, labels, copies)
    with ThreadPoolExecutor(1) as beside:
        positions = beside.submit(embed, job.space.graph, points[:, :2], seed)
        labels, leaves, families = _levels(points, labels, copies, settings.detail, seed)
        ids = np.arange(len(families))
        if seeds:  # their ids come first, in the order given
            steered = steer(featurizer, job, texts.keys, features, labels, seeds, settings)
            labels, leaves, families = _levels(points, renumber(steered), copies, "normal", seed)
            ids = steered[[rows[0] for rows in members(labels)]]
            ids[ids >= len(seeds)] = len(seeds) + np.arange((ids >= len(seeds)).sum())
        topics = ids.tolist()
        tree = _unnamed_tree(topics, labels, leaves, seeds)
        training = Training.of(leaves, tree)
        classifier = training.classifier(features)
        predictions = _predictions(classifier, features, leaves, copies, settings.assign_all)
        log.info("Naming %s topics", len(topics))
        named = np.where(predictions["learned"], leaves, -1)
        describer = Describer(featurizer, corpus, job.vectors, named, rename=True)
        tree = describer.parents(describer.nodes(tree, topics, points), topics, families)
    classified = Classified(texts.keys, predictions, features)
    return Learned(classified, positions.result(), tree, training, notes)


def _with_surges(
    labels: Array, job: Job, features: Features, copies: Array, settings: Clustering
) -> Array:
    """With a label of its own for each surge. A given number of topics includes them."""
    surges = find_surges(features, labels, copies, np.ones(len(labels), bool))
    count, rest = surges.max() + 1, np.flatnonzero(surges < 0)
    if not count or (job.k and not 0 < job.k - count <= len(rest)):
        return labels
    if job.k:
        labels[rest] = run_method(
            find_method(settings.method), job.take(rest, job.k - count), settings.params
        )
    return renumber(np.where(surges < 0, labels, labels.max() + 1 + surges))


def _remarks(job: Job, labels: Array, copies: Array) -> tuple[str, ...]:
    count = len(job.corpus)
    if copies.sum() < _FEW_TEXTS or count == 1:
        texts = "is only 1 different text" if count == 1 else f"are only {count} different texts"
        return (f"There {texts}, too few for reliable topics.",)
    if not job.k and labels.max() == 0:
        return (
            "These texts show no clear topics: they are kept as one. "
            "Give a number of topics to divide them anyway.",
        )
    return ()


def _levels(
    points: Array, found: Array, copies: Array, detail: str, seed: int
) -> tuple[Array, Array, Array]:
    """Each text's topic at the level of detail asked for, its leaf, and each topic's family."""
    labels = found
    if detail == "coarse":
        labels = np.append(group(points, found), -1)[found]
    elif detail == "fine":
        labels = subdivide(points, found, seed)
    labels = by_size(labels, copies)
    leaves = found if detail == "coarse" else subdivide(points, labels, seed)
    firsts = [rows[0] for rows in members(labels)]
    families = found[firsts] if detail == "fine" else group(points, labels)
    sizes = np.bincount(labels[labels >= 0], copies[labels >= 0])
    return labels, renumber(leaves), by_size(families, sizes)


def _unnamed_tree(topics: list[int], labels: Array, leaves: Array, seeds: tuple[Seed, ...]) -> Tree:
    """A node for each topic and each seed, even one that no text took."""
    owned = {
        topic: tuple(np.unique(leaves[rows]).tolist())
        for topic, rows in zip(topics, members(labels), strict=True)
    }
    names = dict(enumerate(seed.name for seed in seeds))
    return Tree().changed(
        Node(
            id=it,
            name=names.get(it, ""),
            named_by_user=it in names,
            is_topic=True,
            leaves=owned.get(it, ()),
        )
        for it in owned | names
    )


def _predictions(
    classifier: Classifier, features: Features, leaves: Array, copies: Array, assign_all: bool
) -> Array:
    """The method's labels stand, but for the few texts that are like no topic at all."""
    given = blank_predictions(len(leaves))
    given["leaf"], given["learned"] = leaves, leaves >= 0
    found = classifier.classify(features, given, force=assign_all)
    if assign_all:
        return found
    # It takes more to overrule the method than to turn a new text away.
    floor = max(classifier.floor - 0.5 * (np.median(found["fit"]) - classifier.floor), 0)
    misfit = (found["fit"] <= floor) & (copies < _MANY_COPIES) & (leaves >= 0)
    # A leaf that is mostly misfits is a group of its own, and stays.
    misfit &= (2 * np.bincount(leaves + 1, misfit) < np.bincount(leaves + 1))[leaves + 1]
    left_out = misfit | (leaves < 0)
    nearest = np.where(found["leaf"] >= 0, found["leaf"], found["second"])
    found["second"][left_out] = np.where(found["fit"] > 0, nearest, -1)[left_out]
    found["leaf"][left_out], found["confidence"][left_out], found["learned"][left_out] = (
        -1,
        0,
        False,
    )
    return found
