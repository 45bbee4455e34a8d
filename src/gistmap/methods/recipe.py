"""What a method is, and what it is given."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gistmap.arrays import Array
from gistmap.methods.effort import EFFORTS, Effort
from gistmap.methods.space import Space
from gistmap.text.corpus import Corpus
from gistmap.views.sources import Knowledge


@dataclass(frozen=True)
class Job:
    """Distinct, non-empty texts to be put into `k` clusters."""

    corpus: Corpus
    k: int
    """Between 2 and the number of texts; 0 asks a method with `finds_k` to choose."""
    seed: int = 0
    vectors: Array | None = None
    """The encoder's, if the method uses one."""
    knowledge: Knowledge = field(default_factory=Knowledge)
    effort: Effort = EFFORTS["normal"]
    extra_vectors: Array | None = None
    """Other encoders' vectors, centred, weighted and side by side."""
    has_static_vectors: bool = False
    """Whether `vectors` are mere sums of word vectors."""

    def take(self, rows: Array, k: int) -> "Job":
        """The same job for some of the texts, and another number of clusters."""
        own, extra = (None if it is None else it[rows] for it in (self.vectors, self.extra_vectors))
        return replace(self, corpus=self.corpus.take(rows), k=k, vectors=own, extra_vectors=extra)

    @cached_property
    def space(self) -> Space:
        """The default method's points, which also serve every method's hierarchy and map."""
        return Space(
            self.corpus,
            self.vectors,
            self.seed,
            self.knowledge,
            self.extra_vectors,
            self.effort.axes,
        )


@dataclass(frozen=True)
class Method:
    """`recipe(job, **parameters)` returns a label for each text, -1 for none.

    The recipe's keyword-only arguments, with their defaults, are the method's parameters.
    """

    name: str
    summary: str
    source: str
    recipe: Callable[..., Array]
    needs_english: bool = False
    needs_wikipedia: bool = False
    uses_encoder: bool = False
    finds_k: bool = False
    passes_to: Callable[..., Any] | None = None
    """Takes the recipe's other keywords; its keyword-only arguments are parameters too."""

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            argument.name: argument.default
            for function in filter(None, (self.recipe, self.passes_to))
            for argument in inspect.signature(function).parameters.values()
            if argument.kind is argument.KEYWORD_ONLY
        }
