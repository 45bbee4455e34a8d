"""Finding topics in texts that fit in memory together."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from gistmap.arrays import Array, members, renumber
from gistmap.cluster.layout import embed
from gistmap.methods.recipe import Job
from gistmap.methods.table import find_method, run_method
from gistmap.progress import log
from gistmap.text.corpus import Corpus
from gistmap.topics.assigning.assigner import Assigner, unjudged
from gistmap.topics.assigning.features import Distinct, Features
from gistmap.topics.assigning.reader import Reader
from gistmap.topics.finding.describe import describe
from gistmap.topics.finding.levels import by_size, group, set_apart, subdivide
from gistmap.topics.finding.method_job import job_for
from gistmap.topics.model import Model
from gistmap.topics.seeding.seeds import Seed
from gistmap.topics.seeding.steer import steer
from gistmap.topics.settings import Settings

_FEW = 30


@dataclass(frozen=True, eq=False)
class Learned:
    model: Model
    features: Features
    positions: Array
    notes: list[str]


def learn(
    reader: Reader,
    texts: Distinct,
    corpus: Corpus,
    features: Features,
    settings: Settings,
    seeds: tuple[Seed, ...] = (),
) -> Learned:
    copies = texts.copies
    job = job_for(reader, corpus, features, settings.n_topics or 0, settings.seed)
    log.info("Finding topics")
    labels = run_method(find_method(settings.method), job, settings.params)
    points = job.space.points
    notes = [] if seeds else _remarks(job, labels)
    if not job.k:
        labels = set_apart(points, labels, copies)
    with ThreadPoolExecutor(1) as beside:
        positions = beside.submit(embed, job.space.graph, points[:, :2], settings.seed)
        labels, finer, parents = _levels(points, labels, copies, settings)
        ids = np.arange(len(parents))
        if seeds:
            chosen = steer(reader, job, texts.keys, features, labels, seeds, settings)
            labels, finer, parents, ids = _seeded_levels(
                points, chosen, copies, len(seeds), settings
            )
        assigner = Assigner.train(features, finer, np.append(ids, -1)[labels])
        verdicts = _verdicts(assigner, features, finer, copies, settings)
        log.info("Naming %s topics", len(parents))
        named = np.where(verdicts["learned"] & (verdicts["topic"] >= 0), labels, -1)
        given = dict(enumerate(seed.name for seed in seeds))
        topics = describe(reader, corpus, job.vectors, points, named, finer, parents, ids, given)
    model = Model(settings, reader, assigner, topics, texts.keys, verdicts)
    return Learned(model, features, positions.result(), notes)


def _remarks(job: Job, labels: Array) -> list[str]:
    count = len(job.corpus)
    if count < _FEW:
        texts = "is only 1 different text" if count == 1 else f"are only {count} different texts"
        return [f"There {texts}, too few for reliable topics."]
    if not job.k and labels.max() == 0:
        return [
            "These texts show no clear topics: they are kept as one. "
            "Give a number of topics to divide them anyway."
        ]
    return []


def _levels(
    points: Array, labels: Array, copies: Array, settings: Settings
) -> tuple[Array, Array, Array]:
    """Topics at the level of detail asked for, their subtopics, and each topic's parent."""
    found = labels
    if settings.detail == "coarse":
        labels = np.append(group(points, found), -1)[found]
    elif settings.detail == "fine":
        labels = subdivide(points, found, settings.seed)
    labels = by_size(labels, copies)
    finer = found if settings.detail == "coarse" else subdivide(points, labels, settings.seed)
    if settings.detail == "fine":
        parents = found[[rows[0] for rows in members(labels)]]
    else:
        parents = group(points, labels)
    sizes = np.bincount(labels[labels >= 0], copies[labels >= 0])
    return labels, renumber(finer), by_size(parents, sizes)


def _seeded_levels(
    points: Array, chosen: Array, copies: Array, seeds: int, settings: Settings
) -> tuple[Array, Array, Array, Array]:
    """As `_levels`, and each topic's id: the seeds' come first, in the order they were given."""
    labels, finer, parents = _levels(
        points, renumber(chosen), copies, replace(settings, detail="normal")
    )
    ids = chosen[[rows[0] for rows in members(labels)]]
    ids[ids >= seeds] = seeds + np.arange((ids >= seeds).sum())
    return labels, finer, parents, ids


def _verdicts(
    assigner: Assigner, features: Features, finer: Array, copies: Array, settings: Settings
) -> Array:
    """The method's labels stand, but for the few texts that are like no topic at all."""
    given = unjudged(len(finer))
    given["subtopic"], given["learned"] = finer, finer >= 0
    verdicts = assigner.judge(features, given, force=settings.assign_all)
    if settings.assign_all:
        return verdicts
    # It takes more to overrule the method than to turn a new text away.
    floor = max(assigner.floor - 0.5 * (np.median(verdicts["fit"]) - assigner.floor), 0)
    # Nobody sends the same misfit five times, and a subtopic of misfits is a subtopic.
    misfit = (verdicts["fit"] <= floor) & (copies < 5) & (finer >= 0)
    misfit &= (2 * np.bincount(finer + 1, misfit) < np.bincount(finer + 1))[finer + 1]
    left_out = misfit | (finer < 0)
    nearest = np.where(verdicts["topic"] >= 0, verdicts["topic"], verdicts["second"])
    verdicts["second"][left_out] = np.where(verdicts["fit"] > 0, nearest, -1)[left_out]
    verdicts["topic"][left_out] = verdicts["subtopic"][left_out] = -1
    verdicts["confidence"][left_out], verdicts["learned"][left_out] = 0, False
    return verdicts
