"""One run as the app's pages see it and change it."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.model.result import Result
from gistmap.report import summary
from gistmap.report.assemble import contents, export_report
from gistmap.report.columns import held_rows, pack_tables
from gistmap.report.packing import APP, Texts, pack_texts
from gistmap.run.folder import recall_stability, revision
from gistmap.run.open_run import OpenRun
from gistmap.run.run import Run, Step

IDLE_SECONDS = 60
"""An edit is stored at once. The tables and the report take longer, and wait for such a pause."""


class Outdated(GistmapError):
    """The page asked for something that would mean another thing in the run as it is now."""


@dataclass(frozen=True)
class _Held:
    """The documents that pages hold. They stay the same through edits, so are sent only once."""

    version: str
    rows: Array
    texts: Texts


class Session:
    """`seen` is the `Versions` of `page/types.d.ts` that the asking page last got."""

    def __init__(self, folder: Path) -> None:
        self._open, self._lock = OpenRun(folder), threading.RLock()
        self._held: _Held | None = None
        self._timer: threading.Timer | None = None
        self._problem = ""

    def news(self) -> dict[str, str]:
        """Whether the run has changed, and why its exports lag. It waits for no lock."""
        return {"revision": revision(self._open.folder), "problem": self._problem}

    def state(self) -> dict[str, Any]:
        """`Snapshot` of `page/types.d.ts`."""
        with self._lock:
            run = self._open.latest()
            result = _showing_text(run.result, True)
            held = self._holding(result)
            about, tables = summary.describe_run(result), pack_tables(result, held.rows)
            return {
                "versions": self._versions(run),
                "contents": contents(about, tables, held.texts),
                "done": list(map(_describe_step, run.done)),
                "undone": list(map(_describe_step, run.undone)),
            }

    def texts(self) -> dict[str, Any]:
        with self._lock:
            held = self._holding(self._open.latest().result)
            return {"version": held.version, "pieces": held.texts.pieces}

    def analysis(self, docs: list[int], seen: dict[str, str]) -> dict[str, Any] | None:
        """Of some held documents. None for a page that is behind, as its topics may differ."""
        with self._lock:
            run = self._open.latest()
            if seen != self._versions(run):
                return None
            rows = self._holding(run.result).rows[np.array(docs, int)]
        return summary.describe_selection(run.result, rows)

    def apply(self, changes: list[dict[str, Any]], seen: dict[str, str]) -> dict[str, Any]:
        """Ids of topics last, so a change holds on top of those that the page has not seen."""
        names_rows = any("document" in it or it.get("examples") for it in changes)
        needed = "documents" if names_rows else "fit"
        return self._change(lambda run: run.apply(changes), seen, needed)

    def undo(self, seen: dict[str, str]) -> dict[str, Any]:
        return self._change(Run.undo, seen, "revision")

    def redo(self, seen: dict[str, str]) -> dict[str, Any]:
        return self._change(Run.redo, seen, "revision")

    def download(self, suffix: str, *, text: bool) -> bytes:
        """The report as a page or a workbook."""
        with self._lock:
            result = _showing_text(self._open.latest().result, text)
        with TemporaryDirectory() as folder:
            export_report(result, path := Path(folder, f"report.{suffix}"))
            return path.read_bytes()

    def export(self) -> None:
        """Bring the folder's tables and report up to date. `news` tells of a failure."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            try:
                self._open.export()
                self._problem = ""
            except GistmapError as error:
                self._problem = str(error)

    def _change(
        self, edit: Callable[[Run], Run], seen: dict[str, str], needed: str
    ) -> dict[str, Any]:
        """Make an edit if the version that is `needed` is still the one that the page saw."""

        def checked(run: Run) -> Run:
            if seen.get(needed) != self._versions(run)[needed]:
                raise Outdated(
                    "The run was changed in another tab or by a command, so nothing was done. "
                    "This page now shows that change. Look it over, and try again."
                )
            return edit(run)

        with self._lock:
            before, after = self._open.change(checked, export=False)
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self.export)
            self._timer.daemon = True
            self._timer.start()
            return self.state() | {"changed": after is not before}

    def _versions(self, run: Run) -> dict[str, str]:
        return {
            "fit": run.result.fingerprint,
            "documents": _documents_version(run.result),
            "revision": self._open.revision,
        }

    def _holding(self, result: Result) -> _Held:
        version = _documents_version(result)
        if self._held is None or self._held.version != version:
            recall_stability(result, self._open.folder)
            rows = held_rows(_showing_text(result, True), APP)
            self._held = _Held(version, rows, pack_texts(result, rows, APP.file_bytes))
        return self._held


def _documents_version(result: Result) -> str:
    about = f"{result.fingerprint} {result.settings.columns}".encode()
    return hashlib.sha256(about + result.parts.keys.tobytes()).hexdigest()


def _showing_text(result: Result, text: bool) -> Result:
    """`--no-text` is for a report that is sent on. The run's owner may still read the texts."""
    if result.settings.output.report_text == text:
        return result
    return replace(result, settings=result.settings.changed(report_text=text))


def _describe_step(step: Step) -> dict[str, Any]:
    return {"what": step.what, "time": step.time}
