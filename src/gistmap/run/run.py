"""A result with its log of edits. The command, the library and the app all change it here."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from threadpoolctl import threadpool_limits

from gistmap.analysis.table import check_columns
from gistmap.arrays import Array
from gistmap.edit.changes import Change, apply, in_words, read_changes
from gistmap.edit.parents import tidied
from gistmap.edit.sheet import changes_in_sheet, is_sheet
from gistmap.edit.update import update
from gistmap.errors import GistmapError
from gistmap.features.featurizer import Featurizer
from gistmap.fit.fit import fit
from gistmap.fit.prepare import Resources
from gistmap.io.documents import Documents
from gistmap.model.lookup import find_node
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.naming.llm import LanguageModel
from gistmap.report.geography import with_colours_kept
from gistmap.run.patch import difference, patched

DEPTH = 1000
"""How many changes can be taken back."""


@dataclass(frozen=True)
class Step:
    what: str
    """Such as "the merge of Cards and Fees"."""
    time: float | None
    """In seconds since 1970; format 1 did not record it."""
    changes: Sequence[Change]
    """The edits of the tree that it made."""
    patch: bytes
    """Leads to the result on the other side of the step."""


@dataclass(frozen=True, eq=False)
class Run:
    """Each method gives a new run, or this one if nothing changed."""

    result: Result
    done: tuple[Step, ...] = ()
    """Oldest first."""
    undone: tuple[Step, ...] = ()
    """What `redo` can bring back, the next one last."""

    @staticmethod
    def fit(documents: Documents, settings: Settings, resources: Resources) -> "Run":
        check_columns(documents, settings.columns)
        return Run(fit(documents, settings, resources))

    def apply(self, changes: Any, namer: LanguageModel | None = None) -> "Run":
        """Carry out a file or list of changes, or a corrected table: all, or none."""
        if is_sheet(changes) and not (changes := changes_in_sheet(self.result, changes)):
            return self
        made = [change for step in self.done for change in step.changes]
        changes = read_changes(changes, self.result.fingerprint, made)
        with threadpool_limits(1, "blas"):
            after = apply(self.result, changes)
        return self._then(after, in_words(changes, self.result.tree), namer, changes)

    def update(
        self,
        new: Documents,
        embeddings: Array | None = None,
        id_column: str | None = None,
        namer: LanguageModel | None = None,
        *,
        all_new: bool = False,
    ) -> "Run":
        """Add those of some documents that the run does not hold yet."""
        with threadpool_limits(1, "blas"):
            after = update(self.result, new, embeddings, id_column, all_new=all_new)
        if after is not self.result:
            check_columns(after.documents, after.settings.columns)
        return self._then(after, f"the update from {new.source}", namer)

    def name_with(self, namer: LanguageModel, nodes: Sequence[int | str] = ()) -> "Run":
        """Have a language model name some nodes and those beneath them, or all."""
        ids = [find_node(self.result.tree, node).id for node in nodes]
        after = tidied(self.result, namer.named(self.result, ids or None))
        return self._then(after, f"the names from {namer.name}")

    def undo(self) -> "Run":
        if not self.done:
            lost = f"only the last {DEPTH:,} changes are kept"
            why = lost if self.result.changes else "it has no changes"
            raise GistmapError(f"There is nothing to undo in this run: {why}.")
        result, step = self._across(self.done[-1])
        return Run(result, self.done[:-1], (*self.undone, step))

    def redo(self) -> "Run":
        if not self.undone:
            raise GistmapError("There is nothing to redo in this run.")
        result, step = self._across(self.undone[-1])
        return Run(result, (*self.done, step), self.undone[:-1])

    def with_featurizer(self, featurizer: Featurizer) -> "Run":
        return replace(self, result=replace(self.result, featurizer=featurizer))

    def _then(
        self,
        after: Result,
        what: str,
        namer: LanguageModel | None = None,
        changes: Sequence[Change] = (),
    ) -> "Run":
        """Record a change. A language model names only the topics that it made."""
        before = self.result
        is_same = after.predictions.tobytes() == before.predictions.tobytes()
        is_same &= sorted(after.codings.tolist()) == sorted(before.codings.tolist())
        if is_same and after.tree == before.tree and after.documents is before.documents:
            return self
        made = [it for it, name in after.tree.names.items() if before.tree.names.get(it) != name]
        if namer and (made := [it for it in made if not after.tree[it].named_by_user]):
            after = tidied(after, namer.named(after, made))
        after = replace(with_colours_kept(before, _as_sample(after)), changes=before.changes + 1)
        of_tree = [change for change in changes if "document" not in change]
        step = Step(what, time.time(), of_tree, difference(after, _as_sample(before)))
        return Run(after, (*self.done, step)[-DEPTH:])

    def _across(self, step: Step) -> tuple[Result, Step]:
        """The result beyond a step, and the step that leads back. Ids stay used."""
        result, used = patched(self.result, step.patch), self.result.tree
        next_topic = max(used.next_topic, result.tree.next_topic)
        next_inner = max(used.next_inner, result.tree.next_inner)
        result = replace(
            result, tree=replace(result.tree, next_topic=next_topic, next_inner=next_inner)
        )
        return result, replace(step, patch=difference(result, self.result))


def _as_sample(result: Result) -> Result:
    """A change outdates the counts of a partitioned corpus, and its last note, on those."""
    if result.corpus_counts is None:
        return result
    note = (
        "These documents are a sample of a larger corpus, and the sizes are the sample's. "
        "`gistmap assign` labels the whole corpus."
    )
    return replace(result, notes=(*result.notes[:-1], note), corpus_counts=None)
