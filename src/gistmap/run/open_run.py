"""A run in its folder, held in memory so that an edit is quick and on disk when it returns."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gistmap.errors import GistmapError
from gistmap.io.folder import OUT_OF_DATE
from gistmap.model.model import Model
from gistmap.progress import log
from gistmap.run.folder import existing_run, revision, write_run, write_state
from gistmap.run.run import Run
from gistmap.run.storage import STATE, load_model, load_run
from gistmap.views.encoder import Encoder


class OpenRun:
    """Several processes may hold one folder: each change starts from what is on disk.

    `encoder` and `wikipedia` say where the run's own are now.
    """

    def __init__(
        self, folder: Path, encoder: str | Encoder | None = None, wikipedia: str | None = None
    ) -> None:
        self.folder, self._places = folder, (encoder, wikipedia)
        self.revision = ""
        with existing_run(folder):
            self.run = self.latest()
            try:
                self.export()
            except GistmapError as error:
                log.warning("The tables and the report are out of date. %s", error)

    def latest(self) -> Run:
        """The run as it is on disk, which is read again only if another process has changed it."""
        with existing_run(self.folder):
            if not (self.folder / "store").exists():
                raise GistmapError(
                    f"{self.folder} has lost its store folder, so it can only label new "
                    "documents. Restore the store, or cluster again."
                )
            if (now := revision(self.folder)) != self.revision or not now:
                run = load_run(self.folder)
                self.run = run.with_featurizer(run.result.featurizer.relocated(*self._places))
                self.revision = now
        return self.run

    def change(
        self, edit: Callable[[Run], Run], *, export: bool = True, overwrite: bool = False
    ) -> tuple[Run, Run]:
        """Make a change and store it; returns the run before and after.

        Without `export` the tables, the report and the model wait for `export`, and a file in the
        folder says that they are out of date.
        """
        with existing_run(self.folder, writing=True):
            before = self.latest()
            after = edit(before)
            if after is not before:
                if export or not write_state(after, self.folder, before.result):
                    write_run(after, self.folder, overwrite=overwrite, stored=before.result)
                self.run, self.revision = after, revision(self.folder)
        return before, after

    def export(self, *, overwrite: bool = False) -> None:
        """Bring the tables, the report and the model up to date, if they are not."""
        if (self.folder / OUT_OF_DATE).exists():
            with existing_run(self.folder, writing=True):
                run = self.latest()
                write_run(run, self.folder, overwrite=overwrite, stored=run.result)
                self.revision = revision(self.folder)


def has_documents(folder: Path) -> bool:
    """False for a copy of a run's `model` folder, and for a run that has lost its store."""
    if (folder / "model.json").exists():
        return False
    with existing_run(folder):
        return (folder / "store").exists()


def open_model(
    folder: Path, encoder: str | Encoder | None = None, wikipedia: str | None = None
) -> Model:
    """From a run's folder, or from a copy of its `model` folder alone."""
    model = _stored_model(folder)
    return replace(model, featurizer=model.featurizer.relocated(encoder, wikipedia))


def _stored_model(folder: Path) -> Model:
    if (folder / "model.json").exists():
        return load_model(folder)
    with existing_run(folder):
        # Format 1 kept the raw texts, by which a model knows them, only in the store.
        is_current = (folder / "store" / STATE).exists() and not (folder / OUT_OF_DATE).exists()
        if is_current or not has_documents(folder):
            return load_model(folder / "model")
        return OpenRun(folder).run.result.model
