"""A run's folder: its tables, report, model and store, always written together."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gistmap.analysis.stability import keep_runs, recall_runs
from gistmap.analysis.table import ANALYSES, document_tables, summary_tables
from gistmap.errors import GistmapError
from gistmap.fit.prepare import EarlierRun
from gistmap.io import workbook
from gistmap.io.atomic import atomic_file
from gistmap.io.folder import HIDDEN, OUT_OF_DATE, changing, locked, mark_out_of_date
from gistmap.io.writing import write_table
from gistmap.model.result import Result
from gistmap.parallel import map_threads
from gistmap.progress import log
from gistmap.report.assemble import write_report
from gistmap.report.methods import methods_paragraph
from gistmap.report.workbook import write_workbook
from gistmap.run.run import Run
from gistmap.run.storage import (
    DATA,
    STATE,
    load_model,
    load_vectors,
    save_data,
    save_model,
    save_state,
)

_RECEIPT = "store/written.json"
"""A digest of every file that we wrote, by which we know our files from the user's."""
_STABILITY = "store/stability.npz"
OUTPUTS = (
    "documents",
    "topics",
    "mentions",
    "codes",
    "report",
    "methods",
    "model",
    "store",
    *(it for each in ANALYSES for it in each.outputs),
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


def save_run(run: Run, folder: Path, since: str | None, *, overwrite: bool = False) -> str:
    """Write a run, and return the folder's revision.

    A folder that was at the revision `since` when the run was loaded or last saved may be
    replaced, edits and all, but only if nobody has changed it meanwhile.
    """
    is_known = since is not None and not overwrite and (folder / HIDDEN).exists()
    with locked(folder) if is_known else new_run(folder, overwrite=overwrite):
        if is_known and revision(folder) not in (since, ""):
            raise GistmapError(
                f"{folder} was changed after this model was loaded or saved. "
                "Load it again, save elsewhere, or give overwrite=True."
            )
        write_run(run, folder, overwrite=overwrite)
        return revision(folder)


def earlier_run(folder: Path) -> EarlierRun | None:
    """The vectors of the run in a folder that the caller holds, if it has any to give."""
    with suppress(GistmapError):  # what is there will be replaced, whatever its state
        model = load_model(folder / "model")
        vectors = load_vectors(folder / "store")
        if model.featurizer.can_encode and len(vectors) == len(model.keys):
            return EarlierRun(model, vectors)
    return None


def write_run(
    run: Run,
    folder: Path,
    *,
    overwrite: bool = False,
    stored: Result | None = None,
    chunks: Path | None = None,
) -> None:
    """Write every output as one step, into a folder that the caller holds.

    `stored` is the result that is there now. The folders of Parquet files in `chunks` are moved in,
    and take the place of the tables of their names.
    """
    result, ours = run.result, _receipt(folder).get("files", {})
    if result.changes and _has_chunks(folder):
        raise GistmapError(
            f"A change would leave the parts in {folder / 'documents'} out of date. Move that "
            "folder elsewhere, make your changes, then label again with `gistmap assign`."
        )
    with changing(folder, remove=_entries(ours)) as draft:
        for table in list(chunks.iterdir()) if chunks else ():
            table.rename(draft / table.name)
        (draft / "store").mkdir()
        keep_runs(result, folder / _STABILITY, draft / _STABILITY)

        def write_files() -> None:
            _write_tables(result, draft)
            save_model(result, draft / "model")
            save_state(run, draft / "store" / STATE)
            if not (
                _has_data(folder, stored, result) and _linked(folder / "store", draft / "store")
            ):
                save_data(result, draft / "store")

        tasks: list[Callable[[], None]] = [
            write_files,
            lambda: write_report(result, draft / "report.html"),
        ]
        list(map_threads(lambda task: task(), tasks))
        written = {name: _digest(draft / name) for name in _files(draft)}
        receipt = {"edited": result.changes > 0, "files": written}
        (draft / _RECEIPT).write_text(json.dumps(receipt), "utf-8")
        if not overwrite:
            _check_ours(folder, _entries(written | ours))


def recall_stability(result: Result, folder: Path) -> None:
    """Spare `stability` the clusterings that the last export made."""
    recall_runs(result, folder / _STABILITY)


def write_state(run: Run, folder: Path, stored: Result) -> bool:
    """Make an edit durable without its exports; False if it changed more than the state."""
    if _has_chunks(folder) or not _has_data(folder, stored, run.result):
        return False
    with atomic_file(folder / "store" / STATE) as draft:
        save_state(run, draft)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        mark_out_of_date(folder)
    return True


def _write_tables(result: Result, draft: Path) -> None:
    format = result.settings.output.format
    for name, table in (document_tables(result) | summary_tables(result)).items():
        is_too_long = format == "xlsx" and not workbook.fits(len(table), table.num_columns)
        if is_too_long:
            log.warning("The table %s is too large for Excel, so it is written as CSV.", name)
        if not (draft / name).exists():
            write_table(table, draft / f"{name}.{'csv' if is_too_long else format}")
    (draft / "methods.txt").write_text(methods_paragraph(result) + "\n", "utf-8")
    if format == "xlsx":
        write_workbook(result, draft / "report.xlsx")


def revision(folder: Path) -> str:
    """Changes whenever the run in a folder does; empty if there is none."""
    found = filter(Path.exists, (folder / "store" / name for name in (STATE, "store.json")))
    return next((hashlib.sha256(path.read_bytes()).hexdigest() for path in found), "")


def _has_data(folder: Path, stored: Result | None, result: Result) -> bool:
    """Whether the folder holds this result's documents and features, in today's format."""
    is_same = stored is not None and stored.documents is result.documents
    return is_same and (folder / "store" / STATE).exists()


def _linked(source: Path, target: Path) -> bool:
    try:
        for name in DATA:
            (target / name).hardlink_to(source / name)
    except OSError:  # not every file system has links
        for name in DATA:
            (target / name).unlink(missing_ok=True)
        return False
    return True


def _has_chunks(folder: Path) -> bool:
    ours = _receipt(folder).get("files", {})
    return any(name.startswith("documents/") and (folder / name).exists() for name in ours)


def _entries(files: Iterable[str]) -> set[str]:
    return {Path(name).parts[0] for name in files}


def _check_replaceable(folder: Path) -> None:
    receipt, cure = _receipt(folder), "Choose another folder with -o, or give --overwrite."
    if not receipt and _files(folder):
        raise GistmapError(f"{folder} holds files that are not a gistmap run. {cure}")
    if receipt.get("edited") or (folder / OUT_OF_DATE).exists():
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
    if path.suffix in (".npz", ".arrow") or path.match("*/part-*.parquet"):
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
