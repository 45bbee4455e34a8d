"""The stored format: JSON, NumPy arrays and Arrow tables, with a version and no pickle."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from gistmap import __version__
from gistmap.arrays import Array, Sparse
from gistmap.errors import GistmapError
from gistmap.io.arrow import strings
from gistmap.io.documents import Documents
from gistmap.text.noise import Cleaner
from gistmap.topics.assigning.assigner import VERDICT, Assigner
from gistmap.topics.assigning.familiarity import Familiarity
from gistmap.topics.assigning.features import Features
from gistmap.topics.assigning.reader import EncoderRecord, Reader
from gistmap.topics.assigning.shortcut import Shortcut
from gistmap.topics.model import Model
from gistmap.topics.result import History, Result, Step
from gistmap.topics.seeding.seeds import Seed
from gistmap.topics.settings import Settings
from gistmap.topics.topic import Link, Subtopic, Topic

FORMAT = 1
_ASSIGNER_ARRAYS = ("subtopics", "topics", "sizes", "terms", "centroids", "projection", "weights")
_SHORTCUT_ARRAYS = ("terms", "rarity", "weights", "basis", "centre", "directions", "limits")
_READER_FIELDS = ("language", "stop_words", "senses", "wordnet", "wikipedia", "wikipedia_identity")


def save_model(model: Model, folder: Path) -> None:
    folder.mkdir()
    reader, assigner = model.reader, model.assigner
    facts = {
        "settings": asdict(model.settings),
        "text_columns": model.text_columns,
        "reader": {name: getattr(reader, name) for name in _READER_FIELDS},
        "cleaner": reader.cleaner.to_json(),
        "encoder": reader.encoder and asdict(reader.encoder),
        "floor": assigner.floor,
        "ridge": assigner.familiarity.ridge,
        "topics": [asdict(topic) for topic in model.topics],
    }
    _write_json(folder / "model.json", facts)
    arrays = {name: getattr(assigner, name) for name in _ASSIGNER_ARRAYS}
    arrays |= _sparse_parts("term_sums", assigner.term_sums) | {"span": assigner.familiarity.span}
    if reader.shortcut:
        arrays |= {f"shortcut_{name}": getattr(reader.shortcut, name) for name in _SHORTCUT_ARRAYS}
    np.savez(folder / "arrays.npz", keys=model.keys, verdicts=model.verdicts, **arrays)


def load_model(folder: Path) -> Model:
    with _reading(folder), np.load(folder / "arrays.npz") as arrays:
        facts = _read_json(folder / "model.json")
        assigner = Assigner(
            **{name: arrays[name] for name in _ASSIGNER_ARRAYS},
            term_sums=_sparse_from("term_sums", arrays),
            familiarity=Familiarity(arrays["span"], float(facts["ridge"])),
            floor=float(facts["floor"]),
        )
        reader = Reader(
            **_with_tuples(facts["reader"]),
            cleaner=Cleaner.from_json(facts["cleaner"]),
            encoder=facts["encoder"] and EncoderRecord(**facts["encoder"]),
            shortcut=Shortcut(*(arrays[f"shortcut_{name}"] for name in _SHORTCUT_ARRAYS))
            if "shortcut_terms" in arrays
            else None,
        )
        model = Model(
            Settings(**_with_tuples(facts["settings"])),
            reader,
            assigner,
            tuple(map(_topic_from, facts["topics"])),
            arrays["keys"],
            arrays["verdicts"],
            tuple(facts["text_columns"]),
        )
        _require(model.verdicts.dtype == VERDICT and len(model.keys) == len(model.verdicts))
        _require(assigner.term_sums.shape == (len(assigner.terms), len(assigner.subtopics)))
        _require(set(assigner.topics.tolist()) <= {-1, *model.names})
        return model


def save_store(result: Result, folder: Path) -> None:
    """What edits, updates and searches need beside the model."""
    folder.mkdir()
    documents = result.documents
    facts = {
        "notes": result.notes,
        "set_aside": result.set_aside,
        "corpus_statuses": result.corpus_statuses,
        "problems": list(documents.problems.items()),
        "text_columns": documents.text_columns,
        "id_column": documents.id_column,
        "source": documents.source,
        "seeds": [vars(seed) for seed in result.seeds],
        "history": _save_history(result.history, folder),
    }
    _write_json(folder / "store.json", facts)
    np.savez(
        folder / "arrays.npz",
        text_of_row=result.text_of_row,
        positions=result.text_positions,
        vectors=result.features.vectors,
        **_sparse_parts("terms", result.features.terms),
    )
    table = documents.table.append_column("gistmap text", strings(documents.texts))
    _write_arrow(table, folder / "documents.arrow")


def load_store(model: Model, folder: Path) -> Result:
    with _reading(folder), np.load(folder / "arrays.npz") as arrays:
        facts = _read_json(folder / "store.json")
        table = _read_arrow(folder / "documents.arrow")
        documents = Documents(
            table.remove_column(table.num_columns - 1),
            table.column(table.num_columns - 1).to_pylist(),
            dict(facts["problems"]),
            tuple(facts["text_columns"]),
            facts["id_column"],
            facts["source"],
        )
        result = Result(
            model,
            documents,
            arrays["text_of_row"],
            Features(_sparse_from("terms", arrays), arrays["vectors"]),
            arrays["positions"],
            tuple(facts["notes"]),
            tuple(map(tuple, facts["set_aside"])),
            tuple(Seed(**_with_tuples(seed)) for seed in facts["seeds"]),
            _load_history(facts["history"], folder),
            corpus_statuses=facts.get("corpus_statuses"),
        )
        _require(len(result.features) == len(model.keys))
        _require(len(result.text_of_row) == len(documents))
        return result


def load_vectors(folder: Path) -> Array:
    """A store's vectors alone."""
    with _reading(folder), np.load(folder / "arrays.npz") as arrays:
        return np.asarray(arrays["vectors"])


def _save_history(history: History, folder: Path) -> dict[str, Any]:
    for number, step in enumerate(history.steps):
        save_model(step.model, folder / f"before-{number}")
        _write_arrow(step.retyped, folder / f"before-{number}" / "retyped.arrow")
    steps = [{"what": it.what, "rows": it.rows, "columns": it.columns} for it in history.steps]
    return vars(history) | {"steps": steps}


def _load_history(facts: dict[str, Any], folder: Path) -> History:
    places = (folder / f"before-{number}" for number in range(len(facts["steps"])))
    steps = (
        Step(
            model=load_model(place),
            retyped=_read_arrow(place / "retyped.arrow"),
            **_with_tuples(step),
        )
        for place, step in zip(places, facts["steps"], strict=True)
    )
    return replace(History(**facts), steps=tuple(steps))


def _write_arrow(table: pa.Table, path: Path) -> None:
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_file(str(path), table.schema, options=options) as file:
        file.write_table(table, max_chunksize=65_536)


def _read_arrow(path: Path) -> pa.Table:
    with pa.OSFile(str(path)) as file:
        table = pa.ipc.open_file(file).read_all()
    table.validate(full=True)
    return table


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    """A newer format is told apart first, since its files may be different ones."""
    damage = (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        EOFError,
        zipfile.BadZipFile,
    )
    try:
        version = _read_json(next(folder.glob("[ms]*.json"), folder / "model.json"))["format"]
        if version > FORMAT:
            raise GistmapError(
                f"{folder} was saved by a newer gistmap (format {version}; this one reads up to "
                f"{FORMAT}). Upgrade gistmap."
            )
        yield
    except GistmapError:
        raise
    except (*damage, pa.ArrowException) as error:
        cause = f"{type(error).__name__}: {error}".splitlines()[0][:120]
        raise GistmapError(
            f"{folder} is damaged ({cause}). Restore it from a copy, or cluster again."
        ) from error


def _require(agree: bool) -> None:
    if not agree:
        raise ValueError("its files do not agree")


def _topic_from(facts: dict[str, Any]) -> Topic:
    nested: dict[str, Any] = {
        "subtopics": tuple(Subtopic(**_with_tuples(each)) for each in facts["subtopics"]),
        "articles": tuple(Link(**each) for each in facts["articles"]),
        "categories": tuple(Link(**each) for each in facts["categories"]),
    }
    return Topic(**_with_tuples(facts) | nested)


def _with_tuples(facts: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in facts.items()}


def _sparse_parts(name: str, matrix: Sparse) -> dict[str, Any]:
    parts = ("data", "indices", "indptr", "shape")
    return {f"{name}_{part}": getattr(matrix, part) for part in parts}


def _sparse_from(name: str, arrays: Any) -> Sparse:
    entries: list[Array] = [arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr")]
    matrix = sparse.csr_array(tuple(entries), shape=tuple(arrays[f"{name}_shape"].tolist()))
    matrix.check_format()  # our kernels trust the indices
    return matrix


def _write_json(path: Path, facts: dict[str, Any]) -> None:
    stamped = {"format": FORMAT, "gistmap": __version__} | facts
    path.write_text(json.dumps(stamped, indent=1), "utf-8")


def _read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_text("utf-8")))
