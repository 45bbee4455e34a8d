"""A result as plain data: JSON values, named arrays and Arrow tables. No pickle."""

import base64
import io
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from gistmap.arrays import Array, Sparse
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer
from gistmap.features.parts import Parts
from gistmap.io.documents import Documents
from gistmap.mentions.codebook import Codebook
from gistmap.mentions.coding import Lessons
from gistmap.mentions.space import SubjectSpace
from gistmap.mentions.tone import ToneModel
from gistmap.model.classifier import Training
from gistmap.model.coder import Coder, Rule
from gistmap.model.counts import Counts
from gistmap.model.mentions import Review
from gistmap.model.predictions import PREDICTION, Classified
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.model.topic import Link, Node
from gistmap.model.tree import Tree
from gistmap.seeds.seed import Seed

Facts = dict[str, Any]
Arrays = dict[str, Array]
_STORED: dict[str, Any] = {
    it.__name__: it
    for it in (Codebook, Coder, Features, Lessons, Review, Rule, SubjectSpace, ToneModel)
}
"""The only classes that a file can ask for. Their names and fields are part of the format."""


def facts_of(result: Result) -> Facts:
    return {
        "settings": result.settings.flat(),
        "notes": result.notes,
        "set_aside": result.set_aside,
        "seeds": [vars(seed) for seed in result.seeds],
        "fingerprint": result.fingerprint,
        "changes": result.changes,
        "corpus_counts": result.corpus_counts and counts_facts(result.corpus_counts),
        "coders": result.coders,
        "rules": result.rules,
        "review": result.review,
        "colours": result.colours,
    } | tree_facts(result.tree)


def state_arrays(result: Result) -> Arrays:
    """The small arrays, which edits change."""
    return {
        "predictions": result.predictions,
        "positions": result.positions,
        "training": result.training.labels,
        "codings": result.codings,
    }


def data_arrays(result: Result) -> Arrays:
    """The large arrays, which change only when documents are added."""
    texts, parts = result.texts, result.parts
    own = {"parts": parts.table, "raw_keys": parts.keys, "keys": texts.keys}
    return own | {"vectors": texts.features.vectors} | sparse_arrays("terms", texts.features.terms)


def result_from(
    facts: Facts, arrays: Mapping[str, Array], documents: Documents, featurizer: Featurizer
) -> Result:
    features = Features(sparse_from("terms", arrays), arrays["vectors"])
    texts = Classified(arrays["keys"], arrays["predictions"], features)
    require(texts.predictions.dtype == PREDICTION and len(texts.predictions) == len(features))
    require(len(texts) == len(features) and len(arrays["raw_keys"]) == len(documents))
    return Result(
        Settings().changed(**with_tuples(facts["settings"])),
        featurizer,
        documents,
        Parts(arrays["parts"], arrays["raw_keys"]),
        texts,
        arrays["positions"],
        tree_from(facts),
        Training(arrays["training"]),
        tuple(facts["notes"]),
        tuple(map(tuple, facts["set_aside"])),
        tuple(Seed(**with_tuples(seed)) for seed in facts["seeds"]),
        facts["fingerprint"],
        facts["changes"],
        facts["corpus_counts"] and counts_from(facts["corpus_counts"]),
        arrays["codings"],
        tuple(facts["coders"]),
        tuple(facts["rules"]),
        facts["review"],
        tuple(map(tuple, facts.get("colours", ()))),
    )


def document_facts(documents: Documents) -> Facts:
    """With the table and the texts, the keywords of `Documents`."""
    names = ("text_columns", "id_column", "source")
    return {it: getattr(documents, it) for it in names} | {
        "problems": [*documents.problems.items()]
    }


def documents_from(facts: Facts, table: pa.Table, texts: list[str]) -> Documents:
    columns = tuple(facts["text_columns"])
    return Documents(
        table, texts, dict(facts["problems"]), columns, facts["id_column"], facts["source"]
    )


def tree_facts(tree: Tree) -> Facts:
    """Each node under a key of its own, so that a step of the history holds only those changed."""
    nodes = {f"node {node.id}": node for node in tree.nodes.values()}
    return {"next_ids": [tree.next_topic, tree.next_inner]} | nodes


def tree_from(facts: Facts) -> Tree:
    nodes = (value for key, value in facts.items() if key.startswith("node "))
    return Tree({}, *facts["next_ids"]).changed(map(node_from, nodes))


def node_from(facts: Node | Facts) -> Node:
    if isinstance(facts, Node):
        return facts
    links = {it: [Link(**link) for link in facts.get(it, ())] for it in ("articles", "categories")}
    return Node(**with_tuples(facts | links))


def counts_facts(counts: Counts) -> Facts:
    return {name: [*counter.items()] for name, counter in vars(counts).items()}


def counts_from(facts: Facts) -> Counts:
    return Counts(**{name: Counter(dict(pairs)) for name, pairs in facts.items()})


def sparse_arrays(name: str, matrix: Sparse) -> Arrays:
    arrays = {f"{name}_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr")}
    return arrays | {f"{name}_shape": np.array(matrix.shape)}


def sparse_from(name: str, arrays: Mapping[str, Array]) -> Sparse:
    entries = tuple(arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    matrix = sparse.csr_array(entries, shape=tuple(arrays[f"{name}_shape"].tolist()))
    matrix.check_format()  # our kernels trust the indices
    return matrix


def to_json(facts: Any) -> bytes:
    return json.dumps(facts, default=_plain).encode()


def from_json(content: bytes) -> Any:
    return json.loads(content, object_hook=_revived)


def _plain(value: Any) -> Any:
    """An array in NumPy's own format, and a dataclass by its fields."""
    if isinstance(value, np.ndarray):
        content = io.BytesIO()
        np.save(content, value, allow_pickle=False)
        return {"@": "array", "npy": base64.b64encode(content.getvalue()).decode()}
    if sparse.issparse(value):
        return {"@": "sparse", **sparse_arrays("matrix", value)}
    own = {it.name: getattr(value, it.name) for it in fields(value)}
    return {"@": type(value).__name__, **own} if type(value) in _STORED.values() else own


def _revived(facts: Facts) -> Any:
    match facts.pop("@", None):
        case None:
            return facts
        case "array":
            return np.load(io.BytesIO(base64.b64decode(facts["npy"])))
        case "sparse":
            return sparse_from("matrix", facts)
        case name:
            return _STORED[name](**facts)


def as_array(content: bytes) -> Array:
    return np.frombuffer(content, np.uint8)


def write_table(table: pa.Table, sink: Any) -> None:
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_file(sink, table.schema, options=options) as file:
        file.write_table(table, max_chunksize=65_536)


def read_table(source: Any) -> pa.Table:
    table = pa.ipc.open_file(source).read_all()
    table.validate(full=True)
    return table


def with_tuples(facts: Facts) -> Facts:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in facts.items()}


def require(agree: bool) -> None:
    if not agree:
        raise ValueError("its files do not agree")
