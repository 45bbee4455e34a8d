"""A run's folder: its tables, report, model and store, always written together."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gistmap.errors import GistmapError
from gistmap.io.atomic import write_export
from gistmap.io.folder import HIDDEN, changing, locked
from gistmap.io.writing import write_table
from gistmap.parallel import map_threads
from gistmap.report.assemble import render, write_report
from gistmap.topics.comparing.groups import group_table
from gistmap.topics.comparing.trends import trend_tables
from gistmap.topics.finding.prepare import Encoded
from gistmap.topics.model import Model
from gistmap.topics.result import Result
from gistmap.topics.storage import load_model, load_store, load_vectors, save_model, save_store

_RECEIPT = "store/written.json"
"""A digest of every file that we wrote, by which we know our files from the user's."""
OUTPUTS = (
    "documents",
    "topics",
    "topics_over_time",
    "trends",
    "groups",
    "report",
    "model",
    "store",
)
"""What `write_run` may put in a folder, without the suffixes."""


def check_apart(inputs: Iterable[str], folder: Path) -> None:
    """Not even `overwrite` may replace an input. Two spellings can name one file."""
    if not folder.is_dir():
        return
    entries = filter(Path.exists, folder.iterdir())
    ours = [entry for entry in entries if entry.name.partition(".")[0].lower() in OUTPUTS]
    for path in map(Path, filter(os.path.exists, map(os.path.expanduser, inputs))):
        around = [path, *path.resolve().parents]
        if path.samefile(folder) or any(it.samefile(at) for it in ours for at in around):
            raise GistmapError(f"The output would replace {path}. Choose another folder with -o.")


@contextmanager
def new_run(folder: Path, *, overwrite: bool = False) -> Iterator[None]:
    """Hold a folder that a new run may replace: an empty one, or an unedited earlier run."""
    if folder.exists() and not folder.is_dir():
        raise GistmapError(f"{folder} is a file. Choose another output folder.")
    is_new, is_ours = not folder.exists(), (folder / HIDDEN).exists()
    if not (is_new or is_ours or overwrite):
        _check_replaceable(folder)  # before we leave a lock in someone else's folder
    try:
        with locked(folder):
            if not overwrite:
                _check_replaceable(folder)
            yield
    except BaseException:
        if is_new:
            with suppress(OSError):  # leaves the folder if it holds any work
                (folder / HIDDEN / "lock").unlink(missing_ok=True)
                (folder / HIDDEN).rmdir()
                folder.rmdir()
        raise


@contextmanager
def existing_run(folder: Path, *, writing: bool = False) -> Iterator[None]:
    if not any((folder / part).exists() for part in ("model", f"{HIDDEN}/binding")):
        raise GistmapError(
            f"{folder} holds no gistmap run. Name the folder that `gistmap cluster` wrote"
            f"{_run_near(folder)}."
        )
    with locked(folder, writing=writing):
        yield


def _run_near(path: Path) -> str:
    """The run that a wrong path may have meant: the one around it, in it or beside it."""
    patterns = [(path.parent, _RECEIPT), (path, f"*/{_RECEIPT}"), (path.parent, f"*/{_RECEIPT}")]
    runs = [str(it.parents[1]) for place, pattern in patterns for it in place.glob(pattern)]
    return "".join(f', such as "{it}"' for it in get_close_matches(str(path), runs, 1, cutoff=0))


def open_model(folder: Path) -> Model:
    """From a run's folder, or from a copy of its `model` folder alone."""
    if (folder / "model.json").exists():
        return load_model(folder)
    with existing_run(folder):
        return load_model(folder / "model")


def open_result(folder: Path) -> Result:
    with existing_run(folder):
        if not (folder / "store").exists():
            raise GistmapError(
                f"{folder} has lost its store folder, so it can only label new documents. "
                "Restore the store, or cluster again."
            )
        return load_store(load_model(folder / "model"), folder / "store")


def open_any(folder: Path) -> tuple[Model, Result | None, str]:
    """A model, its result if the documents are stored beside it, and the folder's revision."""
    if (folder / "model.json").exists():
        return load_model(folder), None, ""
    with existing_run(folder):
        result = open_result(folder) if (folder / "store").exists() else None
        return result.model if result else open_model(folder), result, _revision(folder)


@contextmanager
def changing_run(folder: Path, *, overwrite: bool = False) -> Iterator[Result]:
    """Hold a run from reading it until its changed result is written."""
    with existing_run(folder, writing=True):
        result = open_result(folder)
        if not overwrite:
            _check_ours(folder, _entries(_receipt(folder).get("files", {})))
        yield result


def save_run(result: Result, folder: Path, since: str | None, *, overwrite: bool = False) -> str:
    """Write a run, and return the folder's revision.

    A folder that was at the revision `since` when the result was loaded or last saved may be
    replaced, edits and all, but only if nobody has changed it meanwhile.
    """
    is_known = since is not None and not overwrite and (folder / HIDDEN).exists()
    with locked(folder) if is_known else new_run(folder, overwrite=overwrite):
        if is_known and _revision(folder) not in (since, ""):
            raise GistmapError(
                f"{folder} was changed after this model was loaded or saved. "
                "Load it again, save elsewhere, or give overwrite=True."
            )
        write_run(result, folder, overwrite=overwrite)
        return _revision(folder)


def encoded_in(folder: Path) -> Encoded | None:
    """The vectors of the run in a folder that the caller holds, if it has any to give."""
    with suppress(GistmapError):  # what is there will be replaced, whatever its state
        model = load_model(folder / "model")
        vectors = load_vectors(folder / "store")
        if model.reader.can_encode and len(vectors) == len(model.keys):
            return Encoded(model, vectors)
    return None


def export_report(
    result: Result, path: Path, *, text: bool = True, overwrite: bool = False
) -> None:
    """Write a report by itself."""
    if not text:
        settings = replace(result.settings, report_text=False)
        result = replace(result, model=replace(result.model, settings=settings))
    write_export(path, render(result).encode(errors="replace"), overwrite=overwrite)


def write_run(
    result: Result,
    folder: Path,
    *,
    overwrite: bool = False,
    parts: Path | None = None,
) -> None:
    """Write every output as one step, into a folder that the caller holds.

    A folder of Parquet `parts` is moved in, and takes the place of the documents' table.
    """
    ours, edited = _receipt(folder).get("files", {}), result.history.changes > 0
    if edited and any(name.startswith("documents/") and (folder / name).exists() for name in ours):
        raise GistmapError(
            f"A change would leave the parts in {folder / 'documents'} out of date. Move that "
            "folder elsewhere, make your changes, then label again with `gistmap assign`."
        )
    with changing(folder, remove=_entries(ours)) as draft:
        tables = {"documents": result.document_table(), "topics": result.topic_table()}
        tables |= trend_tables(result)
        if (groups := group_table(result)) is not None:
            tables["groups"] = groups
        if parts:
            del tables["documents"]
            parts.rename(draft / "documents")

        def write_files() -> None:
            for name, table in tables.items():
                write_table(table, draft / f"{name}.{result.settings.format}")
            save_model(result.model, draft / "model")
            save_store(result, draft / "store")

        tasks: list[Callable[[], None]] = [
            write_files,
            lambda: write_report(result, draft / "report.html"),
        ]
        list(map_threads(lambda task: task(), tasks))
        written = {name: _digest(draft / name) for name in _files(draft)}
        (draft / _RECEIPT).write_text(json.dumps({"edited": edited, "files": written}), "utf-8")
        if not overwrite:
            _check_ours(folder, _entries(written | ours))


def _revision(folder: Path) -> str:
    return _digest(folder / _RECEIPT) if (folder / _RECEIPT).exists() else ""


def _entries(files: Iterable[str]) -> set[str]:
    return {Path(name).parts[0] for name in files}


def _check_replaceable(folder: Path) -> None:
    receipt, cure = _receipt(folder), "Choose another folder with -o, or give --overwrite."
    if not receipt and _files(folder):
        raise GistmapError(f"{folder} holds files that are not a gistmap run. {cure}")
    if receipt.get("edited"):
        raise GistmapError(
            f"{folder} holds a run with your edits or updates, which a new run would discard. "
            "`gistmap update` adds documents to it. "
            "To start afresh, choose another folder with -o, or give --overwrite."
        )
    _check_ours(folder, _entries(receipt.get("files", {})))


def _check_ours(folder: Path, entries: set[str]) -> None:
    """Refuse if replacing these entries would lose anything that we did not write."""
    ours = _receipt(folder).get("files", {})
    for name in _files(folder):
        at_stake = Path(name).parts[0] in entries and name != _RECEIPT
        if at_stake and (name not in ours or ours[name] != _digest(folder / name)):
            raise GistmapError(
                f"{folder / name} is not as gistmap wrote it, and would be replaced. "
                "Move it elsewhere first, or give --overwrite."
            )


def _receipt(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / _RECEIPT).read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def _files(folder: Path) -> list[str]:
    """Every file but hidden ones, such as our lock and a file manager's litter."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != HIDDEN]
        shown = (name for name in files if not name.startswith("."))
        found += [(Path(parent) / name).relative_to(folder).as_posix() for name in shown]
    return sorted(found)


def _digest(path: Path) -> str:
    """Empty for our own arrays and parts: nobody edits those by hand, and they can be large."""
    if path.suffix in (".npz", ".arrow") or path.match("documents/part-*.parquet"):
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
