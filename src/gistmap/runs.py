"""A run's folder: its tables, report, model and store, always written together."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gistmap.errors import GistmapError
from gistmap.io.folder import HIDDEN, changing, locked
from gistmap.io.writing import write_table
from gistmap.parallel import map_threads
from gistmap.report.assemble import write_report
from gistmap.topics.groups import group_table
from gistmap.topics.model import Model
from gistmap.topics.result import Result
from gistmap.topics.storage import load_model, load_store, save_model, save_store
from gistmap.topics.trends import trend_tables

_RECEIPT = "store/written.json"
"""A digest of every file that we wrote, by which we know our files from the user's."""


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
            f"{folder} holds no gistmap run. Name the folder that `gistmap cluster` wrote."
        )
    with locked(folder, writing=writing):
        yield


def open_model(folder: Path) -> Model:
    """From a run's folder, or from a copy of its `model` folder alone."""
    if (folder / "model.json").exists():
        return load_model(folder)
    with existing_run(folder):
        return load_model(folder / "model")


def open_result(folder: Path) -> Result:
    with existing_run(folder):
        return load_store(load_model(folder / "model"), folder / "store")


def write_run(
    result: Result,
    folder: Path,
    *,
    overwrite: bool = False,
    edited: bool = False,
    parts: Path | None = None,
) -> None:
    """Write every output as one step, into a folder that the caller holds.

    A folder of Parquet `parts` is moved in, and takes the place of the documents' table.
    """
    ours = _receipt(folder).get("files", {})
    if edited and any(name.startswith("documents/") and (folder / name).exists() for name in ours):
        raise GistmapError(
            f"A change would leave the parts in {folder / 'documents'} out of date. Move that "
            "folder elsewhere, make your changes, then label again with `gistmap assign`."
        )
    with changing(folder, remove={Path(name).parts[0] for name in ours}) as draft:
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

        tasks = [write_files, lambda: write_report(result, draft / "report.html")]
        list(map_threads(lambda task: task(), tasks))
        written = {name: _digest(draft / name) for name in _files(draft)}
        (draft / _RECEIPT).write_text(json.dumps({"edited": edited, "files": written}), "utf-8")
        if not overwrite:
            _check_ours(folder, {Path(name).parts[0] for name in written | ours})


def _check_replaceable(folder: Path) -> None:
    receipt, cure = _receipt(folder), "Choose another folder with -o, or give --overwrite."
    if not receipt and _files(folder):
        raise GistmapError(f"{folder} holds files that are not a gistmap run. {cure}")
    if receipt.get("edited"):
        raise GistmapError(f"{folder} holds a run with your edits or updates. {cure}")
    _check_ours(folder, {Path(name).parts[0] for name in receipt.get("files", {})})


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
