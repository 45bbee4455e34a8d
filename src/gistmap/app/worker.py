"""The process behind a `Job`: it previews an input, clusters it, or adds it to a run."""

import _thread
import gc
import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gistmap.app.faults import own_fault
from gistmap.errors import GistmapError
from gistmap.progress import log, watchers

_PREVIEW_SECONDS, _PREVIEW_CHUNK, _MOST_PREVIEWED = 2, 200, 100_000
_EXAMPLES, _LONGEST_EXAMPLE = 3, 200


def preview(inputs: list[str], reading: dict[str, Any]) -> dict[str, Any]:
    """`Preview` of `page/types.d.ts`, from as many rows as can be read quickly."""
    from gistmap.analysis.suggestions import suggest_columns
    from gistmap.io.documents import OPENING, Documents
    from gistmap.io.reading import read_chunks

    chunks, is_whole, deadline = [], True, time.monotonic() + _PREVIEW_SECONDS
    for chunk in read_chunks(*inputs, rows=_PREVIEW_CHUNK, **reading):
        chunks.append(chunk)
        is_enough = time.monotonic() > deadline or len(chunks) * _PREVIEW_CHUNK >= _MOST_PREVIEWED
        if is_enough and len(chunk) == _PREVIEW_CHUNK:
            is_whole = False
            break
    documents = Documents.concat(chunks)

    def examples(name: str) -> list[str]:
        cells = dict.fromkeys(it.strip()[:_LONGEST_EXAMPLE] for it in chunks[0].cells(name))
        return [it for it in cells if it][:_EXAMPLES]

    names = chunks[0].table.column_names
    return asdict(suggest_columns(documents)) | {
        "source": documents.source,
        "documents": len(documents),
        "isWhole": is_whole,
        "unreadable": len(documents.problems),
        "areFiles": not documents.text_columns and OPENING in names,
        "text": documents.text_columns,
        "id": documents.id_column,
        "columns": [
            {"name": name, "examples": examples(name) if name in names else []}
            for name in documents.table.column_names
        ],
    }


def cluster(
    inputs: list[str], reading: dict[str, Any], out: str, settings: dict[str, Any], seeds: list[str]
) -> dict[str, Any]:
    from gistmap.fit.prepare import Resources, checked
    from gistmap.model.settings import Settings
    from gistmap.run.pipelines import cluster_into
    from gistmap.run.record import with_tuples
    from gistmap.seeds.file import seed_lines
    from gistmap.seeds.seed import as_seeds

    chosen = with_tuples(settings) | {"id_column": reading.get("id"), "split": reading.get("split")}
    resources = Resources(seeds=as_seeds(seed_lines("\n".join(seeds))))
    cluster_into(
        Path(out),
        inputs,
        reading,
        checked(Settings().changed(**chosen)),
        resources,
        overwrite=False,
    )
    return {}


def update(inputs: list[str], reading: dict[str, Any], out: str, all_new: bool) -> dict[str, Any]:
    from gistmap.run.open_run import OpenRun
    from gistmap.run.pipelines import update_from

    summary = update_from(OpenRun(Path(out)), inputs, reading, all_new=all_new)[2]
    return {"added": summary.added, "skipped": summary.skipped, "topics": len(summary.new_topics)}


TASKS: dict[str, Callable[..., dict[str, Any]]] = {
    "preview": preview,
    "cluster": cluster,
    "update": update,
}


class _Reporter(logging.Handler):
    """Tells the server of each message, each stage and the outcome."""

    def __init__(self) -> None:
        super().__init__()
        self._answers = os.dup(1)
        os.dup2(2, 1)  # Whatever a library prints must not mix with the answers.

    def tell(self, **news: Any) -> None:
        self.acquire()
        try:
            with suppress(OSError), open(self._answers, "wb", closefd=False) as answers:
                answers.write(json.dumps(news).encode() + b"\n")
        finally:
            self.release()

    def emit(self, record: logging.LogRecord) -> None:
        self.tell(note={"text": record.getMessage(), "warns": record.levelno >= logging.WARNING})

    def watch(self, title: str, done: int, total: int | None) -> None:
        self.tell(stage={"title": title, "done": done, "total": total})


def _interrupt_when_input_closes() -> None:
    os.read(0, 1)
    _thread.interrupt_main()


def _serve() -> None:
    gc.set_threshold(200_000, 20, 20)  # As in the command.
    task, arguments = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_interrupt_when_input_closes, daemon=True).start()
    reporter = _Reporter()
    log.addHandler(reporter)
    log.setLevel(logging.INFO)
    watchers.append(reporter.watch)
    try:
        reporter.tell(result=TASKS[task](**arguments))
    except (GistmapError, OSError) as error:
        reporter.tell(error=str(error))
    except MemoryError:
        reporter.tell(error="Out of memory. Close other programs, or give fewer documents.")
    except Exception as error:
        reporter.tell(error=own_fault(error))
        raise


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve()
