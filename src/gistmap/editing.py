"""The part of `GistMap` that changes fitted topics, and asks about them."""

from collections.abc import Iterable
from typing import Any, Self

from sklearn.exceptions import NotFittedError

from gistmap.analysis.explain import Explanation, explain
from gistmap.analysis.search import Found, search
from gistmap.errors import GistmapError
from gistmap.features.featurizer import as_vectors
from gistmap.model.model import Model
from gistmap.model.result import Result
from gistmap.naming.llm import LanguageModel
from gistmap.run.run import Run

Name = int | str


class Editable:
    """A topic, parent or subtopic is named by its id or its name, and a document by its id.

    An edit changes this object and returns it, and one that fails changes nothing.
    """

    fitted_: Run | Model

    def rename(self, topic: Name, name: str) -> Self:
        return self.apply([{"op": "rename", "topic": topic, "name": name}])

    def merge(self, *topics: Name | Iterable[Name]) -> Self:
        """Join topics. The first id survives."""
        return self.apply([{"op": "merge", "topics": [it for some in topics for it in _all(some)]}])

    def split(self, topic: Name, k: int = 2) -> Self:
        """Divide a topic. Its largest part keeps the id."""
        return self.apply([{"op": "split", "topic": topic, "k": k}])

    def move(self, documents: Name | Iterable[Name], topic: Name) -> Self:
        """Put one or more documents, with their copies, in a topic; -1 is no topic."""
        return self.apply(
            [{"op": "move", "document": it, "topic": topic} for it in _all(documents)]
        )

    def add(self, name: str, description: str = "", examples: Name | Iterable[Name] = ()) -> Self:
        """Make a new code, and find its mentions. `examples` are documents that have it."""
        return self.apply(
            [{"op": "add", "name": name, "description": description, "examples": _all(examples)}]
        )

    def code(self, documents: Name | Iterable[Name], topic: Name, *, remove: bool = False) -> Self:
        """Put a topic on one or more documents, beside their others, or `remove` it."""
        change = {"op": "code", "topic": topic, "remove": remove}
        return self.apply([change | {"document": it} for it in _all(documents)])

    def learn(self) -> Self:
        """Make your corrections to similar documents too, now and later."""
        return self.apply([{"op": "learn"}])

    def regroup(self, topic: Name, parent: Name) -> Self:
        """Put a topic or subtopic under another node, or a new parent of that name; -1 is none."""
        return self.apply([{"op": "regroup", "topic": topic, "parent": parent}])

    def drop(self, topic: Name) -> Self:
        """Remove a topic. Its documents, and later ones like them, get -1."""
        return self.apply([{"op": "drop", "topic": topic}])

    def apply(self, edits: Any) -> Self:
        """Carry out a file or list of changes, or a corrected copy of the documents or codes."""
        return self._holding(self._run.apply(edits))

    def name_with(self, url: str, model: str, topics: Iterable[Name] = ()) -> Self:
        """Send keywords and excerpts to an OpenAI-compatible server, for names and summaries."""
        return self._holding(self._run.name_with(LanguageModel(url, model), _all(topics)))

    def undo(self) -> Self:
        """Take back the last edit or update."""
        return self._holding(self._run.undo())

    def redo(self) -> Self:
        """Bring back what `undo` last took back."""
        return self._holding(self._run.redo())

    def explain(self, document: Name) -> Explanation:
        """What put a document in its topic, and what speaks for the runner-up."""
        return explain(self.result_, document)

    def search(self, query: str, n: int = 10, *, embedding: Any = None) -> Found:
        """The nearest topics and `n` documents. Give an `embedding` if you gave the texts'."""
        vector = None if embedding is None else as_vectors([embedding], 1)
        return search(self.result_, query, n, vector)

    @property
    def model_(self) -> Model:
        fitted = self._fitted
        return fitted.result.model if isinstance(fitted, Run) else fitted

    @property
    def result_(self) -> Result:
        return self._run.result

    def _holding(self, fitted: Run | Model) -> Self:
        self.fitted_ = fitted
        return self

    @property
    def _fitted(self) -> Run | Model:
        if not hasattr(self, "fitted_"):
            raise NotFittedError("This GistMap is not fitted yet. Call fit(texts) first.")
        return self.fitted_

    @property
    def _run(self) -> Run:
        if isinstance(fitted := self._fitted, Model):
            raise _NoDocumentsError(
                "This model was loaded without its documents, so it can only predict. "
                "Load the whole run's folder."
            )
        return fitted


class _NoDocumentsError(GistmapError, AttributeError):
    """Also an `AttributeError`, so that `hasattr(model, "labels_")` answers."""


def _all(given: Name | Iterable[Name]) -> list[Name]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
