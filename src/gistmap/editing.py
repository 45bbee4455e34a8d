"""The part of `GistMap` that changes fitted topics, and asks about them."""

from collections.abc import Iterable
from typing import Any, Self

from sklearn.exceptions import NotFittedError

from gistmap.errors import GistmapError
from gistmap.topics.assigning.reader import as_vectors
from gistmap.topics.changing import changes, history
from gistmap.topics.changing.model_names import LanguageModel
from gistmap.topics.explain import Explanation, explain
from gistmap.topics.model import Model
from gistmap.topics.result import Result
from gistmap.topics.search import Found, search

Name = int | str


class Editable:
    """A topic is named by its id or its name; a document by its id, else by its number from 1.

    An edit changes this object and returns it, and one that fails changes nothing.
    """

    model_: Model
    result_: Result | None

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

    def drop(self, topic: Name) -> Self:
        """Remove a topic. Its documents, and later ones like them, get -1."""
        return self.apply([{"op": "drop", "topic": topic}])

    def apply(self, edits: Any) -> Self:
        """Carry out a file of changes, its parsed content, or a list of changes."""
        return self._holding(changes.apply(self._result, edits))

    def name_with(self, url: str, model: str, topics: Iterable[Name] = ()) -> Self:
        """Send keywords and excerpts to an OpenAI-compatible server, for names and summaries."""
        namer = LanguageModel(url, model)
        return self._holding(changes.named_by(self._result, namer, _all(topics)))

    def undo(self) -> Self:
        """Take back the last edit or update."""
        return self._holding(history.undo(self._result))

    def explain(self, document: Name) -> Explanation:
        """What put a document in its topic, and what speaks for the runner-up."""
        return explain(self._result, document)

    def search(self, query: str, n: int = 10, *, embedding: Any = None) -> Found:
        """The nearest topics and `n` documents. Give an `embedding` if you gave the texts'."""
        vector = None if embedding is None else as_vectors([embedding], 1)
        return search(self._result, query, n, vector)

    def _holding(self, result: Result) -> Self:
        self.model_, self.result_ = result.model, result
        return self

    @property
    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError("This GistMap is not fitted yet. Call fit(texts) first.")
        return self.model_

    @property
    def _result(self) -> Result:
        if not self._model or self.result_ is None:
            raise _NoDocumentsError(
                "This model was loaded without its documents, so it can only predict. "
                "Load the whole run's folder."
            )
        return self.result_


class _NoDocumentsError(GistmapError, AttributeError):
    """Also an `AttributeError`, so that `hasattr(model, "labels_")` answers."""


def _all(given: Name | Iterable[Name]) -> list[Name]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
