"""The steps that edits, updates and seeds share. Each takes a result and gives a new one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gistmap.arrays import Array, renumber
from gistmap.methods.recipe import Job
from gistmap.model.classifier import Training
from gistmap.model.result import Result
from gistmap.model.topic import Node
from gistmap.model.tree import NO_ANSWER, OTHER, Tree
from gistmap.naming.describe import Describer

_DESCRIBED, _LEAST_EACH, _BACKGROUND = 1200, 150, 600
"""How many texts are read again to describe nodes: in all, of each, and of the other topics."""
_USUAL_LENGTH = 400
"""Of texts with more characters, fewer are enough for keywords."""


def job_for(result: Result, texts: Array, k: int = 0) -> Job:
    """Some of a run's texts, ready for a method."""
    corpus, seed = (
        result.featurizer.tokenise(result.cleaned(texts)),
        result.settings.clustering.seed,
    )
    vectors = result.texts.features.take(texts).unit_vectors
    return Job(corpus, k, seed, vectors, result.featurizer.knowledge)


def with_tree(result: Result, tree: Tree) -> Result:
    """Under a rearranged tree. Nodes that gain or lose texts are scored and described again."""
    before, result = result, replace(result, tree=tree)
    old, new = before.topic_of_text, result.topic_of_text
    touched = np.setdiff1d(np.concatenate([old[old != new], new[old != new]]), [-1])
    lost = (old >= 0) & (new < 0)
    if result.settings.clustering.forces and lost.any():
        return with_valid_runners_up(reassigned(result, np.flatnonzero(lost)))
    unpinned = np.isin(new, touched) & (result.predictions["confidence"] < 1)
    if not result.has_mentions:
        result = rescored(result, np.flatnonzero(unpinned | lost), "confidence", "second")
    stale = [it for it in touched.tolist() if it in tree.nodes]
    return described(with_valid_runners_up(result), stale)


def with_valid_runners_up(result: Result) -> Result:
    """With a new runner-up for each text whose own is gone, or is now its own topic."""
    second = result.predictions["second"]
    topics = result.tree.topic_of(second)
    invalid = (second >= 0) & ((topics < 0) | (topics == result.topic_of_text))
    return rescored(result, np.flatnonzero(invalid), "second")


def next_leaf(result: Result) -> int:
    """The first leaf that nothing refers to."""
    owned = [leaf for node in result.tree.nodes.values() for leaf in node.leaves]
    return int(max(*owned, *anchors(result), result.training.labels["leaf"].max(), 0)) + 1


def anchors(result: Result) -> set[int]:
    """The leaves by which codes, corrections and fixed topics find their nodes."""
    fed = (leaf for coder in result.coders for leaves in coder.leaves for leaf in leaves)
    said = np.unique(result.codings["leaf"]).tolist()
    return {NO_ANSWER, OTHER, *fed, *said, *(rule.leaf for rule in result.rules)}


def with_new_leaves(result: Result, texts: Array, groups: Array, nodes: Array) -> Result:
    """With each group of these texts as a new leaf of its texts' node; -1 is no node."""
    predictions, tree = result.predictions.copy(), result.tree
    leaves = next_leaf(result) + renumber(groups)
    predictions["leaf"][texts], predictions["learned"][texts] = leaves, True
    for node in np.unique(nodes[nodes >= 0]).tolist():
        own = np.unique(leaves[nodes == node]).tolist()
        tree = tree.changed([replace(tree[node], leaves=(*tree[node].leaves, *own))])
    every = predictions["leaf"]
    # A leaf that has lost all the texts it was learned from is learned from those it has left.
    predictions["learned"] |= (every >= 0) & ~np.isin(every, every[predictions["learned"]])
    return retrained(replace(result, tree=tree), predictions)


def retrained(result: Result, predictions: Array) -> Result:
    """With these predictions, and a classifier that learns from those marked as learned."""
    leaves = np.where(predictions["learned"], predictions["leaf"], -1)
    return replace(result.with_predictions(predictions), training=Training.of(leaves, result.tree))


def rescored(result: Result, texts: Array, *fields: str) -> Result:
    """With some fields of these texts' predictions computed again. Their topics stay."""
    if not len(texts):
        return result
    predictions = result.predictions.copy()
    given = predictions[texts]
    given["confidence"] = 0
    found = result.classifier.classify(result.texts.features.take(texts), given)
    # A text without a topic keeps none, and the topic that would now take it is its runner-up.
    outside = (result.topic_of_text[texts] < 0) & (result.tree.topic_of(found["leaf"]) >= 0)
    found["second"][outside], found["confidence"][outside] = found["leaf"][outside], 0
    # A second mention stays while its topic does.
    mentioned = (given["also"] > 0) & (result.tree.topic_of(given["second"]) >= 0)
    found["second"][mentioned], predictions["also"][texts] = (
        given["second"][mentioned],
        given["also"] * mentioned,
    )
    # What a code or a correction gave a text is not the classifier's to judge.
    apart = (
        (result.classifier.places(given["leaf"]) < 0)
        & ~outside
        & (result.topic_of_text[texts] >= 0)
    )
    found["confidence"][apart] = predictions["confidence"][texts][apart]
    clashes = (
        apart & ~mentioned & (result.tree.topic_of(found["second"]) == result.topic_of_text[texts])
    )
    found["second"][clashes] = found["leaf"][clashes]
    for name in fields:
        predictions[name][texts] = found[name]
    return result.with_predictions(predictions)


def reassigned(result: Result, texts: Array, among: Sequence[int] = ()) -> Result:
    """With these texts classified as if they were new, perhaps `among` some leaves only."""
    predictions, features = result.predictions.copy(), result.texts.features.take(texts)
    if among:
        predictions[texts] = result.classifier.classify(features, among=among)
    else:
        predictions[texts] = result.model.classify(result.cleaned(texts), features)
    return result.with_predictions(predictions)


def described(result: Result, nodes: Sequence[int], *, rename: bool = False) -> Result:
    """With these nodes' keywords and examples taken from their texts as they now are.

    `rename` also names them, unless the user has, and divides them into named subtopics.
    """
    spans, tree = result.parts.table, result.tree
    share = 1 if rename else min(_USUAL_LENGTH / np.mean(spans["end"] - spans["start"]), 1)
    each = max(round(share * _DESCRIBED) // max(len(nodes), 1), _LEAST_EACH)
    inside = {node: result.texts_in([node])[:each] for node in sorted(nodes)}
    tree = tree.changed(_undescribed(tree[node]) for node in nodes if not len(inside[node]))
    if filled := [node for node, texts in inside.items() if len(texts)]:
        others = np.setdiff1d(result.topic_of_text, [-1, *nodes]).tolist()
        background = result.texts_in(others)[: max(round(share * _BACKGROUND), _LEAST_EACH)]
        background = background[tree.places(result.predictions["leaf"][background], nodes) < 0]
        texts = np.concatenate([*inside.values(), background])
        job, leaves = job_for(result, texts), result.predictions["leaf"][texts]
        describer = Describer(result.featurizer, job.corpus, job.vectors, leaves, rename=rename)
        tree = describer.nodes(tree, filled)
    return replace(result, tree=tree)


def _undescribed(node: Node) -> Node:
    return replace(
        node, description="", keywords=(), examples=(), senses=(), articles=(), categories=()
    )
