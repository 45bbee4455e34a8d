"""Finding the topics of documents that raise several each, from the parts of a sample of them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from gistmap.arrays import Array, find, renumber, unit_rows
from gistmap.cluster.graph import neighbour_graph
from gistmap.cluster.layout import embed
from gistmap.cluster.levels import by_size, group, subdivide
from gistmap.cluster.svd import principal
from gistmap.edit.append import with_raw_texts
from gistmap.edit.non_answers import with_topic_for_non_answers
from gistmap.features.cutting import clauses_of, cut_into_clauses, with_tones
from gistmap.features.features import Features, as_int8
from gistmap.features.featurizer import Featurizer, says_nothing
from gistmap.features.parts import Parts
from gistmap.features.unique import UniqueTexts
from gistmap.fit.coded import Coded, taught
from gistmap.fit.prepare import Resources
from gistmap.fit.vectors import encoded
from gistmap.io.documents import Documents
from gistmap.mentions.clauses import Clauses
from gistmap.mentions.codebook import learn_codebook
from gistmap.mentions.coding import assign_codes
from gistmap.mentions.space import SubjectSpace, learn_space
from gistmap.mentions.subjects import MOST_SUBJECTS, find_subjects
from gistmap.mentions.tone import learn_tone
from gistmap.methods.recipe import Job
from gistmap.methods.space import centred
from gistmap.methods.table import find_method, run_method
from gistmap.methods.topic_count import choose_k
from gistmap.model.classifier import Training
from gistmap.model.coder import Coder, with_codes, with_second_topics
from gistmap.model.predictions import Classified, blank_predictions
from gistmap.model.result import Result
from gistmap.model.settings import Clustering, Settings
from gistmap.model.topic import Node
from gistmap.model.tree import OTHER, Tree
from gistmap.naming.describe import Describer
from gistmap.naming.general import general_name
from gistmap.progress import log, stage
from gistmap.text.corpus import Corpus

_AXES = 48  # for the map and the subtopics
_TONE_WEIGHT = 0.4  # beside a vector of length one, so that subtopics tend to have one tone
_COVERED = 0.4
"""A discovered topic gives way to the codebook if this share of its parts has a code."""
_BATCH = 500


@dataclass(frozen=True, eq=False)
class _Sample:
    """Some documents' parts. The arrays and the corpus are of their unique texts."""

    parts: Parts
    texts: UniqueTexts
    corpus: Corpus
    clauses: Clauses
    features: Features
    space: SubjectSpace
    wording: Array
    """Points that keep what is said of a subject, which the space leaves out."""

    @property
    def points(self) -> Array:
        return np.asarray(unit_rows(self.features.vectors.astype(np.float32)))


def fit_mentions(
    raw: UniqueTexts,
    featurizer: Featurizer,
    settings: Settings,
    resources: Resources,
    coded: Coded | None,
) -> Result:
    """A result whose documents are the unique `raw` texts."""
    rows = _sample_rows(raw, featurizer, settings.clustering.sample, coded)
    featurizer, sample = _read(featurizer, raw.take(rows), resources)
    coder, review = None, None
    if resources.seeds:
        log.info("Finding the codes")
        points, encode = sample.points[sample.parts.texts], featurizer.encode_phrases
        book = learn_codebook(resources.seeds, sample.clauses, sample.space, points, encode)
        coder = Coder(book, [[it] for it in range(len(resources.seeds))])
        if coded:
            coder, review = taught(coder, coded, rows, sample.clauses, sample.space, points)
    result = _learn(sample, featurizer, settings, resources, coder, Documents(None, raw.texts))
    others = np.setdiff1d(np.arange(len(raw)), rows)
    result = replace(with_topic_for_non_answers(result, raw), review=review)
    with stage("Assigning the other texts", len(others)) as advance:
        result, parts = with_raw_texts(result, raw.take(others), resources.workers, advance)
    parts = Parts.concat([sample.parts, parts]).take(np.argsort(np.append(rows, others)))
    return replace(result, parts=parts)


def _sample_rows(raw: UniqueTexts, featurizer: Featurizer, most: int, coded: Coded | None) -> Array:
    """The coded documents, and the first others up to about `most` parts. All say something."""
    chosen: list[int] = []
    count, is_coded = 0, np.isin(np.arange(len(raw)), coded.texts if coded else [])
    order = np.argsort(~is_coded, kind="stable")
    for start in range(0, len(raw), _BATCH):
        rows = order[start : start + _BATCH]
        if count >= most and not is_coded[rows[0]]:
            break
        parts, texts = cut_into_clauses(featurizer, raw.take(rows))
        says = ~np.fromiter(map(says_nothing, texts.texts), bool, len(texts))[parts.texts]
        sizes = np.bincount(parts.rows[says], minlength=len(rows))
        wanted = (sizes > 0) & ((count + np.cumsum(sizes) - sizes < most) | is_coded[rows])
        chosen += rows[wanted].tolist()
        count += sizes[wanted].sum()
    return np.array(sorted(chosen), int)


def _read(
    featurizer: Featurizer, raw: UniqueTexts, resources: Resources
) -> tuple[Featurizer, _Sample]:
    """The featurizer with a subject space and a model of tone, and what they make of `raw`."""
    parts, texts = cut_into_clauses(featurizer, raw)
    with stage("Reading the parts", len(texts)) as advance, ThreadPoolExecutor(1) as beside:
        tokenised = beside.submit(featurizer.tokenise, texts.texts)
        vectors = encoded(featurizer, texts, replace(resources, earlier=None), advance)
        corpus = tokenised.result()
    log.info("Finding subjects and tones")
    clauses, encode = clauses_of(parts, corpus, vectors), featurizer.encode_phrases
    with ThreadPoolExecutor(1) as beside:
        learning = beside.submit(learn_tone, clauses, encode)
        space = learn_space(clauses, encode)
        points = space.points(corpus, vectors if vectors.size else None)
        features = Features(featurizer.terms(corpus), as_int8(points))
        tone = learning.result()
    parts = with_tones(parts, texts, tone.tones(clauses)) if tone else parts
    leaning = np.sign(np.bincount(parts.texts, parts.table["tone"]))[:, None]
    said = unit_rows(principal(centred(vectors) if vectors.size else points, _AXES))
    wording = np.hstack([said, _TONE_WEIGHT * leaning], dtype=np.float32)
    sample = _Sample(parts, texts, corpus, clauses, features, space, wording)
    return replace(featurizer, space=space, tone=tone), sample


def _learn(
    sample: _Sample,
    featurizer: Featurizer,
    settings: Settings,
    resources: Resources,
    coder: Coder | None,
    documents: Documents,
) -> Result:
    clustering, features, seeds = settings.clustering, sample.features, resources.seeds
    with ThreadPoolExecutor(1) as beside:
        positions = beside.submit(_laid_out, sample.points, clustering.seed)
        odds = (
            coder.log_odds(sample.corpus, features, sample.space)
            if coder
            else np.zeros((len(features), 0))
        )
        confidence = assign_codes(odds)
        codes = np.column_stack([np.zeros(len(odds)), confidence]).argmax(axis=1) - 1
        found, overall = _discovered(sample, featurizer, clustering, codes, len(seeds))
        labels = np.where(codes >= 0, codes, np.where(found >= 0, found + len(seeds), -1))
        overall = overall + len(seeds) if overall >= 0 else -1
        # Parts without a topic get leaves too, so that the classifier knows mere narrative.
        leaves = len(seeds) + subdivide(sample.wording, renumber(labels + 1), clustering.seed)
        tree = _unnamed_tree(labels, leaves, overall, settings, resources, featurizer.language)
        training = Training.of(leaves, tree)
        classifier = training.classifier(features)
        given = blank_predictions(len(leaves))
        given["leaf"], given["learned"] = leaves, True
        predictions = with_second_topics(
            classifier.classify(features, given), features, classifier, tree
        )
        if coder:
            predictions = with_codes(
                predictions, odds, coder, features, classifier, tree, several=True
            )
            predictions["leaf"][codes >= 0], predictions["learned"][codes >= 0] = (
                leaves[codes >= 0],
                True,
            )
        tree = _named(tree, sample, featurizer, labels, leaves)
    texts = Classified(sample.texts.keys, predictions, features)
    coders = (coder,) if coder else ()
    return Result(
        settings,
        featurizer,
        documents,
        sample.parts,
        texts,
        positions.result(),
        tree,
        training,
        seeds=seeds,
        coders=coders,
    )


def _discovered(
    sample: _Sample, featurizer: Featurizer, settings: Clustering, codes: Array, seeds: int
) -> tuple[Array, int]:
    """Each text's topic beyond the codebook, numbered from the largest, and the overall topic."""
    k, free = (settings.n_topics or seeds) - seeds, np.flatnonzero(codes < 0)
    labels, overall, points = np.full(len(codes), -1), -1, sample.points
    if settings.only_seeds or (settings.n_topics and not k) or not len(free):
        return labels, -1
    k = min(k, len(free))
    if settings.method != "default":
        job = Job(sample.corpus, k, settings.seed, None, featurizer.knowledge).take(free, k)
        job = replace(job, k=k or min(choose_k(job), MOST_SUBJECTS))
        labels[free] = run_method(find_method(settings.method), job, settings.params)
    else:
        texts = sample.parts.texts
        used = np.flatnonzero(codes[texts] < 0) if k else np.arange(len(texts))
        subjects = find_subjects(sample.clauses.take(used), sample.space, points[texts[used]], k)
        labels[texts[used]], overall = subjects.labels, subjects.overall
    is_overall = (labels == overall) & (overall >= 0)
    if not k:
        covered = np.bincount(labels + 1, codes >= 0) > _COVERED * np.bincount(labels + 1)
        labels = renumber(np.where((codes >= 0) | covered[labels + 1] | is_overall, -1, labels))
        if settings.detail == "coarse" and labels.max() > 0:
            labels = np.append(group(points, labels), -1)[labels]
        elif settings.detail == "fine":
            labels = subdivide(sample.wording, labels, settings.seed)
    labels, is_overall = by_size(labels, sample.texts.copies), is_overall & (codes < 0)
    if labels.max() < 0 and not seeds:  # the documents share no subject
        is_overall[:] = True
    overall = int(labels.max()) + 1 if is_overall.any() else -1
    return np.where(is_overall, overall, labels), overall


def _unnamed_tree(
    labels: Array,
    leaves: Array,
    overall: int,
    settings: Settings,
    resources: Resources,
    language: str,
) -> Tree:
    """The seeds come first, each with the leaf of its own number, by which its code finds it."""
    nodes = []
    for topic in range(max(labels.max() + 1, len(resources.seeds))):
        node = Node(
            id=topic, is_topic=True, leaves=tuple(np.unique(leaves[labels == topic]).tolist())
        )
        if topic < len(resources.seeds):
            name = resources.seeds[topic].name
            node = replace(node, name=name, named_by_user=True, leaves=(topic, *node.leaves))
        nodes.append(node)
    taken = [seed.name for seed in resources.seeds]
    if overall >= 0:
        nodes[overall] = replace(
            nodes[overall], name=general_name("overall", language, taken), is_general=True
        )
    if settings.clustering.only_seeds:
        name = general_name("other", language, taken)
        nodes.append(
            Node(id=len(nodes), name=name, is_topic=True, is_general=True, leaves=(OTHER,))
        )
    return Tree().changed(nodes)


def _named(
    tree: Tree, sample: _Sample, featurizer: Featurizer, labels: Array, leaves: Array
) -> Tree:
    topics, points = np.unique(labels[labels >= 0]).tolist(), sample.points
    if not topics:
        return tree
    log.info("Naming %s topics", len(topics))
    describer = Describer(featurizer, sample.corpus, points, leaves, rename=True)
    tree = describer.nodes(tree, topics, points)
    topics = [it for it in topics if not tree[it].is_general and not tree[it].named_by_user]
    if len(topics) < 2:
        return tree
    return describer.parents(tree, topics, group(points, find(np.array(topics), labels)))


def _laid_out(points: Array, seed: int) -> Array:
    points = unit_rows(principal(points, _AXES))
    return embed(neighbour_graph(points), points[:, :2], seed)
