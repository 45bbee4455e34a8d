"""Stored format 2: the folders `model` and `store`.

`store/state.npz` holds all that an edit changes, and the history, so that replacing this one
file makes an edit durable. `model` is an export of the store, but for its featurizer.
"""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from gistmap import __version__
from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.features.estimation import Shortcut, VectorEstimator
from gistmap.features.featurizer import EncoderRecord, Featurizer
from gistmap.features.parts import Parts
from gistmap.io.arrow import strings
from gistmap.model.classifier import Classifier, Training
from gistmap.model.familiarity import Familiarity
from gistmap.model.model import Model
from gistmap.model.predictions import PREDICTION
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.run import format_1, record
from gistmap.run.record import Arrays, Facts, require
from gistmap.run.run import Run, Step
from gistmap.text.noise import Cleaner
from gistmap.views.sources import Knowledge

FORMAT = 2
STATE = "state.npz"
DATA = ("store.json", "arrays.npz", "documents.arrow")
"""The files of a store that only new documents change."""
_CLASSIFIER_ARRAYS = ("leaves", "topics", "sizes", "terms", "centroids", "projection", "weights")
_DAMAGE = (
    *(OSError, ValueError, KeyError, IndexError, TypeError, AttributeError, EOFError),
    *(zipfile.BadZipFile, zlib.error, pa.ArrowException),
)


def save_model(result: Result, folder: Path) -> None:
    model, featurizer, classifier = result.model, result.featurizer, result.classifier
    facts = {
        "settings": model.settings.flat(),
        "text_columns": model.text_columns,
        "featurizer": {
            it: getattr(featurizer, it)
            for it in ("language", "stop_words", "senses", "space", "tone")
        },
        "knowledge": featurizer.knowledge,
        "cleaner": featurizer.cleaner.to_json(),
        "encoder": featurizer.encoder,
        "floor": classifier.floor,
        "ridge": classifier.familiarity.ridge,
        "coders": model.coders,
        "rules": model.rules,
        "training": _digest(result.training),
        "counts": record.counts_facts(model.counts),
    }
    arrays = {name: getattr(classifier, name) for name in _CLASSIFIER_ARRAYS}
    arrays |= record.sparse_arrays("term_sums", classifier.term_sums)
    arrays |= {"span": classifier.familiarity.span, "predictions": model.predictions}
    arrays |= {"keys": model.keys, "parts": model.known.table, "raw_keys": model.known.keys}
    arrays["codings"] = model.codings
    if shortcut := featurizer.shortcut:
        own = {it.name: getattr(shortcut.estimator, it.name) for it in fields(VectorEstimator)}
        own |= {"directions": shortcut.directions, "limits": shortcut.limits}
        arrays |= {f"shortcut_{name}": array for name, array in own.items()}
    folder.mkdir()
    _write_json(folder / "model.json", facts | record.tree_facts(model.tree))
    np.savez(folder / "arrays.npz", allow_pickle=False, **arrays)


def load_model(folder: Path) -> Model:
    return _load_model(folder)[0]


def save_data(result: Result, folder: Path) -> None:
    documents = result.documents
    _write_json(folder / "store.json", record.document_facts(documents))
    np.savez(folder / "arrays.npz", allow_pickle=False, **record.data_arrays(result))
    table = documents.table.append_column("gistmap text", strings(documents.texts))
    record.write_table(table, str(folder / "documents.arrow"))


def save_state(run: Run, path: Path) -> None:
    steps = (*run.done, *run.undone)
    log = [vars(step) | {"patch": len(step.patch)} for step in steps]
    facts = record.facts_of(run.result) | {"log": log, "done": len(run.done)}
    content = {"facts": record.to_json(facts), "patches": b"".join(it.patch for it in steps)}
    arrays = {name: record.as_array(it) for name, it in content.items()}
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays, **record.state_arrays(run.result))


def load_run(folder: Path) -> Run:
    """From the folder that holds `model` and `store`, in any format."""
    (model, trained_on), store = _load_model(folder / "model"), folder / "store"
    with _reading(store / "store.json") as facts, pa.OSFile(str(store / "documents.arrow")) as file:
        table, arrays = record.read_table(file), _read_arrays(store / "arrays.npz")
        last = table.num_columns - 1
        documents = record.documents_from(facts, table.remove_column(last), table[last].to_pylist())
        if facts["format"] == 1:
            return format_1.run_from(facts, arrays, documents, model, store, load_model)
        arrays |= _read_arrays(store / STATE)
        facts, patches = record.from_json(arrays["facts"].tobytes()), arrays["patches"].tobytes()
        result = record.result_from(facts, arrays, documents, model.featurizer)
        if trained_on == _digest(result.training):
            result = replace(result, training=Training(result.training.labels, model.classifier))
        ends = np.cumsum([step["patch"] for step in facts["log"]], dtype=int).tolist()
        steps = tuple(
            Step(**step | {"patch": patches[end - step["patch"] : end]})
            for step, end in zip(facts["log"], ends, strict=True)
        )
        return Run(result, steps[: facts["done"]], steps[facts["done"] :])


def load_vectors(store: Path) -> Array:
    with _reading(store / "store.json"), np.load(store / "arrays.npz") as arrays:
        return np.asarray(arrays["vectors"])


def _load_model(folder: Path) -> tuple[Model, str]:
    """The model, and the digest of the labels that its classifier learned from."""
    with _reading(folder / "model.json") as facts:
        arrays = _read_arrays(folder / "arrays.npz")
        if facts["format"] == 1:
            facts, arrays = format_1.upgraded_model(facts, arrays)
        classifier = Classifier(
            **{name: arrays[name] for name in _CLASSIFIER_ARRAYS},
            term_sums=record.sparse_from("term_sums", arrays),
            familiarity=Familiarity(arrays["span"], float(facts["ridge"])),
            floor=float(facts["floor"]),
        )
        model = Model(
            Settings().changed(**record.with_tuples(facts["settings"])),
            _featurizer_from(facts, arrays),
            classifier,
            record.tree_from(facts),
            record.counts_from(facts["counts"]),
            Parts(arrays["parts"], arrays["raw_keys"]),
            arrays["keys"],
            arrays["predictions"],
            tuple(facts["text_columns"]),
            tuple(facts["coders"]),
            tuple(facts["rules"]),
            arrays["codings"],
        )
        require(model.predictions.dtype == PREDICTION and len(model.keys) == len(model.predictions))
        require(classifier.term_sums.shape == (len(classifier.terms), len(classifier.leaves)))
        require(classifier.under(model.tree) is classifier)
        return model, facts["training"]


def _featurizer_from(facts: Facts, arrays: Mapping[str, Array]) -> Featurizer:
    shortcut = None
    if "shortcut_terms" in arrays:
        own = (arrays[f"shortcut_{it.name}"] for it in fields(VectorEstimator))
        limits = arrays["shortcut_limits"]
        shortcut = Shortcut(VectorEstimator(*own), arrays["shortcut_directions"], limits)
    return Featurizer(
        **record.with_tuples(facts["featurizer"]),
        cleaner=Cleaner.from_json(facts["cleaner"]),
        encoder=facts["encoder"] and EncoderRecord(**facts["encoder"]),
        knowledge=Knowledge(**facts["knowledge"]),
        shortcut=shortcut,
    )


@contextmanager
def _reading(path: Path) -> Iterator[Facts]:
    """Yield a folder's JSON file, and explain whatever goes wrong in reading the folder."""
    try:
        facts = record.from_json(path.read_bytes())
        if facts["format"] > FORMAT:
            raise GistmapError(
                f"{path.parent} was saved by a newer gistmap (format {facts['format']}; this one "
                f"reads up to {FORMAT}). Upgrade gistmap."
            )
        yield facts
    except GistmapError:
        raise
    except _DAMAGE as error:
        cause = f"{type(error).__name__}: {error}".splitlines()[0][:120]
        raise GistmapError(
            f"{path.parent} is damaged ({cause}). Restore it from a copy, or cluster again."
        ) from error


def _read_arrays(path: Path) -> Arrays:
    with np.load(path) as arrays:
        return dict(arrays)


def _write_json(path: Path, facts: dict[str, Any]) -> None:
    path.write_bytes(record.to_json({"format": FORMAT, "gistmap": __version__} | facts))


def _digest(training: Training) -> str:
    return hashlib.sha256(training.labels.tobytes()).hexdigest()
