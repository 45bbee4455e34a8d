"""The long jobs, from input files to output files: clustering, updating and labelling."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from gistmap.edit.update import Update, summarise
from gistmap.errors import GistmapError
from gistmap.features.unique import CHUNK
from gistmap.fit.prepare import Resources
from gistmap.io.chunks import new_folder
from gistmap.io.folder import HIDDEN
from gistmap.io.reading import read, read_chunks
from gistmap.io.sources import is_url
from gistmap.io.writing import check_writable, write_chunks
from gistmap.model.counts import Counts
from gistmap.model.model import Model
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.naming.llm import LanguageModel
from gistmap.parallel import Workers
from gistmap.progress import log, stage
from gistmap.run.folder import check_apart, earlier_run, new_run, write_run
from gistmap.run.open_run import OpenRun
from gistmap.run.partitioned import Partitioned, labelled
from gistmap.run.run import Run

_LONG_RUN = 5000
"""From this many documents, an interrupted run is worth resuming."""


def default_folder(first: str) -> Path:
    """In the working folder, named after the input without its suffixes or wildcards."""
    path = Path(re.split(r"[*?]", first)[0] or ".").resolve()
    name = path.name if path.is_dir() else re.sub(r"(\.[A-Za-z]\w{0,6}){1,2}$", "", path.name)
    return Path(f"{'stdin' if first == '-' else name or 'texts'}-topics")


def cluster_into(
    out: Path,
    inputs: Sequence[str],
    reading: dict[str, Any],
    settings: Settings,
    resources: Resources,
    *,
    overwrite: bool,
) -> Result:
    """`reading` holds the arguments of `gistmap.read`."""
    check_apart(inputs, out)
    resume = out / HIDDEN / "vectors"
    with new_run(out, overwrite=overwrite):
        resources = replace(resources, earlier=earlier_run(out))
        # Analyses and seeds' examples are drawn from every row, so the rows must come here.
        needs_rows = (
            settings.columns.coded
            or settings.columns.date
            or settings.columns.groups
            or settings.columns.scores
            or any(it.examples for it in resources.seeds)
        )
        corpus = None if needs_rows else Partitioned.among(inputs, resources.workers, **reading)
        if corpus is not None:
            with _scratch(out / HIDDEN) as chunks:
                result = corpus.cluster(settings, resources, chunks)
                write_run(Run(result), out, overwrite=overwrite, chunks=chunks)
        else:
            documents = read(*inputs, **reading)
            check_writable(documents.table, settings.output.format)
            if len(documents) >= _LONG_RUN and not resources.cache:
                if resume.exists():
                    log.info("Resuming with the vectors of an interrupted run")
                resources = replace(resources, cache=resume)
            result = Run.fit(documents, settings, resources).result
            write_run(Run(result), out, overwrite=overwrite)
        shutil.rmtree(resume, ignore_errors=True)
    return result


def update_from(
    opened: OpenRun,
    inputs: Sequence[str],
    reading: dict[str, Any],
    namer: LanguageModel | None = None,
    *,
    all_new: bool = False,
    overwrite: bool = False,
) -> tuple[Result, Result, Update]:
    """Add the inputs' new documents. Returns the result before and after, and what changed."""
    offered = 0

    def added(run: Run) -> Run:
        nonlocal offered
        settings = run.result.settings
        split = reading.get("split") or settings.columns.split
        how: dict[str, Any] = reading | {"split": split}
        new = read(*inputs, **how, prefer_text=run.result.documents.text_columns)
        check_writable(new.table, settings.output.format)
        offered = len(new)
        return run.update(new, id_column=reading.get("id"), namer=namer, all_new=all_new)

    before, after = (run.result for run in opened.change(added, overwrite=overwrite))
    return before, after, summarise(before, after, offered)


def assign_into(
    output: str, inputs: Sequence[str], reading: dict[str, Any], model: Model, workers: Workers
) -> Counts:
    """Into one file or, where the name has no suffix, into a new folder of Parquet parts."""
    reading = reading | {"prefer_text": model.text_columns}
    if is_url(output) or (workers.remote and not Path(output).suffix):
        corpus = Partitioned.among(inputs, workers, **reading)
        if corpus is None:
            raise GistmapError(
                "Only Dask workers that read a folder of Parquet files can write to a folder or "
                "URL. Name a local .csv, .jsonl, .parquet or .xlsx file."
            )
        with new_folder(output) as folder:
            return corpus.label(model, {"documents": folder})
    total = Counts()

    def tables() -> Iterator[Any]:
        nonlocal total
        chunks = read_chunks(*inputs, rows=CHUNK, **reading)
        with stage("Labelling the documents", None, "documents") as advance:
            for table, counts in workers.map(partial(labelled, model), chunks):
                total += counts
                advance(len(table))
                yield table

    write_chunks(tables(), output)
    return total


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """A new name each time, as the workers of an interrupted run may still be writing."""
    for stale in parent.glob("parts-*"):
        shutil.rmtree(stale, ignore_errors=True)
    folder = parent / f"parts-{os.urandom(4).hex()}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
