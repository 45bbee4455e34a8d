"""Migrating what gistmap 0.1.0 and 0.2.0 stored: format 1, under either version of cleaning.

It had three fixed levels, each numbered from 0, a topic beside each text's subtopic, and a copy
of the model for each step of the history.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from gistmap.arrays import Array, text_keys
from gistmap.features.parts import Parts
from gistmap.io.documents import Documents
from gistmap.model.classifier import Training
from gistmap.model.counts import Counts
from gistmap.model.mentions import CODING
from gistmap.model.model import Model
from gistmap.model.predictions import blank_predictions, fingerprint
from gistmap.model.result import Result
from gistmap.model.topic import Node
from gistmap.model.tree import FIRST_INNER_ID, Tree
from gistmap.run import record
from gistmap.run.patch import difference, earlier_table
from gistmap.run.record import Arrays, Facts
from gistmap.run.run import Run, Step

_DERIVED = ("size", "share", "parent", "parent_name", "subtopics")


def upgraded_model(facts: Facts, arrays: Arrays) -> tuple[Facts, Arrays]:
    """A model's files as format 2 has them. It knows its texts by their cleaned form alone."""
    old, keys, reader = arrays["verdicts"], arrays["keys"], facts["reader"]
    leaves, topics = arrays["subtopics"], arrays["topics"]
    owners = dict(zip(old["subtopic"].tolist(), old["topic"].tolist(), strict=True))
    tree, sizes = _tree(
        facts["topics"], owners | dict(zip(leaves.tolist(), topics.tolist(), strict=True))
    )
    predictions = blank_predictions(len(old))
    for name in ("confidence", "fit", "learned"):
        predictions[name] = old[name]
    largest_leaf = np.full(tree.next_topic + 1, -1)
    for place in np.argsort(arrays["sizes"]):
        largest_leaf[topics[place]] = leaves[place] if topics[place] >= 0 else -1
    predictions["leaf"], predictions["second"] = old["subtopic"], largest_leaf[old["second"]]
    total = round(facts["topics"][0]["size"] / facts["topics"][0]["share"])
    order = np.argsort(keys)
    known = Parts.whole([""] * len(keys), keys[order], order)
    new_facts = {
        "featurizer": {name: reader[name] for name in ("language", "stop_words", "senses")},
        "knowledge": {name: reader[name] for name in ("wordnet", "wikipedia")}
        | {"pack_identity": reader["wikipedia_identity"]},
        "counts": record.counts_facts(Counts(sizes, Counter(ok=total))),
        "training": "",
        "settings": facts["settings"] | {"mentions": False},
        "coders": [],
        "rules": [],
    }
    new_arrays = {
        "leaves": leaves,
        "predictions": predictions,
        "parts": known.table,
        "raw_keys": known.keys,
        "codings": np.zeros(0, CODING),
    }
    return facts | new_facts | record.tree_facts(tree), arrays | new_arrays


def run_from(
    facts: Facts,
    arrays: Arrays,
    documents: Documents,
    model: Model,
    store: Path,
    load_model: Callable[[Path], Model],
) -> Run:
    """A run with its history, from its store's files and its upgraded model."""
    history, raw = facts["history"], documents.texts
    has_text = np.fromiter(map(bool, raw), bool, len(raw))
    parts = Parts.whole(raw, text_keys(raw) * has_text, arrays["text_of_row"])
    topics = model.tree.topic_of(model.predictions["leaf"])
    statuses = facts.get("corpus_statuses")
    tree = replace(model.tree, next_topic=max(model.tree.next_topic, history["next_topic"]))
    own = {
        "settings": model.settings.flat(),
        "fingerprint": history["fingerprint"] or fingerprint(model.keys, topics),
        "changes": history["changes"],
        "coders": [],
        "rules": [],
        "review": None,
        "corpus_counts": statuses
        and record.counts_facts(Counts(model.counts.sizes, Counter(statuses))),
    }
    training = _training(model)
    arrays |= {"parts": parts.table, "raw_keys": parts.keys, "keys": model.keys}
    arrays |= {
        "predictions": model.predictions,
        "training": training,
        "codings": np.zeros(0, CODING),
    }
    result = record.result_from(
        facts | own | record.tree_facts(tree), arrays, documents, model.featurizer
    )
    results = [replace(result, training=Training(training, model.classifier))]
    for number, step in reversed(list(enumerate(history["steps"]))):
        folder = store / f"before-{number}"
        retyped = record.read_table(pa.py_buffer((folder / "retyped.arrow").read_bytes()))
        results.insert(0, _before(results[0], step, load_model(folder), retyped))
    steps = (
        Step(step["what"], None, (), difference(after, before))
        for step, (before, after) in zip(history["steps"], pairwise(results), strict=True)
    )
    return Run(results[-1], tuple(steps))


def _before(after: Result, step: Facts, model: Model, retyped: pa.Table) -> Result:
    rows, texts, documents = step["rows"], len(model.keys), after.documents
    if rows < len(documents):
        documents = replace(
            documents.slice(0, rows),
            table=earlier_table(documents.table, rows, step["columns"], retyped),
            text_columns=tuple(it for it in documents.text_columns if it in step["columns"]),
        )
    return replace(
        after,
        documents=documents,
        parts=after.parts.take(np.arange(rows)),
        texts=replace(after.texts.take(slice(texts)), predictions=model.predictions),
        positions=after.positions[:texts],
        tree=model.tree,
        training=Training(_training(model)),
        changes=after.changes - 1,
    )


def _training(model: Model) -> Array:
    leaves = np.where(model.predictions["learned"], model.predictions["leaf"], -1)
    return Training.of(leaves, model.tree).labels


def _tree(topics: list[Facts], topic_of_leaf: dict[int, int]) -> tuple[Tree, Counter[int]]:
    """Parents get the even inner ids and subtopics the odd ones, the same in every step."""
    nodes, sizes = [], Counter[int]()
    families = Counter(topic["parent"] for topic in topics)
    for topic in topics:
        own = {leaf for leaf, owner in topic_of_leaf.items() if owner == topic["id"]}
        above = None
        if families[topic["parent"]] > 1 or topic["parent_name"] not in (topic["name"], ""):
            above = FIRST_INNER_ID + 2 * topic["parent"]
            nodes.append(Node(id=above, name=topic["parent_name"]))
            sizes[above] += topic["size"]
        for sub in (it for it in topic["subtopics"] if it["id"] in own):
            place = {
                "id": FIRST_INNER_ID + 2 * sub["id"] + 1,
                "above": topic["id"],
                "leaves": [sub["id"]],
            }
            nodes.append(record.node_from(_stored(sub) | place))
            sizes[place["id"]] = sub["size"]
            own.remove(sub["id"])
        nodes.append(
            record.node_from(
                _stored(topic) | {"above": above, "is_topic": True, "leaves": sorted(own)}
            )
        )
        sizes[topic["id"]] = topic["size"]
    return Tree().changed(nodes), sizes


def _stored(topic: Facts) -> Facts:
    return {key: value for key, value in topic.items() if key not in _DERIVED}
