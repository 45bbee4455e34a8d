"""Topics together with their documents. Every table, report and edit derives from this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gistmap.arrays import Array
from gistmap.features.cutting import part_text
from gistmap.features.featurizer import Featurizer
from gistmap.features.parts import Parts
from gistmap.io.documents import Documents
from gistmap.model.classifier import Classifier, Training
from gistmap.model.coder import Coder, Rule
from gistmap.model.counts import Counts
from gistmap.model.labelling import Labelling
from gistmap.model.mentions import CODING, Review, with_copies_coded
from gistmap.model.model import Model
from gistmap.model.predictions import Classified
from gistmap.model.settings import Settings
from gistmap.model.topic import Topic
from gistmap.model.tree import Tree
from gistmap.seeds.seed import Seed


@dataclass(frozen=True, eq=False)
class Result:
    """A `row` is a document's place in `documents`, and a `text` is a place in `texts`."""

    settings: Settings
    featurizer: Featurizer
    documents: Documents
    parts: Parts
    texts: Classified
    positions: Array
    """Each text's place on the map."""
    tree: Tree
    training: Training
    notes: tuple[str, ...] = ()
    """What the reader of the result should know."""
    set_aside: tuple[tuple[str, int], ...] = ()
    """What was ignored as noise, and in how many documents."""
    seeds: tuple[Seed, ...] = ()
    fingerprint: str = ""
    """Tells this clustering from another, so that a file of changes meets the right ids."""
    changes: int = 0
    """How many edits and updates it has had."""
    corpus_counts: Counts | None = None
    """Set where the documents are a sample of a larger corpus, whose sizes are then shown."""

    codings: Array = field(default_factory=lambda: np.zeros(0, CODING))
    coders: tuple[Coder, ...] = ()
    rules: tuple[Rule, ...] = ()
    review: Review | None = None
    colours: tuple[tuple[int, int], ...] = ()
    """Each topic's id and its colour on the map, from the first change on, so that it stays."""

    @property
    def has_mentions(self) -> bool:
        return bool(self.settings.clustering.mentions)

    @property
    def predictions(self) -> Array:
        """For each text."""
        return self.texts.predictions

    @cached_property
    def topic_of_text(self) -> Array:
        return self.tree.topic_of(self.predictions["leaf"])

    @cached_property
    def labelling(self) -> Labelling:
        return Labelling(
            self.documents,
            self.parts,
            self.predictions,
            self.tree,
            self.has_mentions,
            self.codings,
            self.settings.clustering.assign_all,
        )

    @property
    def counts(self) -> Counts:
        return self.corpus_counts or self.labelling.counts

    @cached_property
    def topics(self) -> tuple[Topic, ...]:
        """Largest first."""
        return self.counts.topics(self.tree)

    @cached_property
    def classifier(self) -> Classifier:
        return self.training.classifier(self.texts.features).under(self.tree)

    @cached_property
    def model(self) -> Model:
        keys, rows = np.unique(self.parts.keys, return_index=True)
        return Model(
            self.settings,
            self.featurizer,
            self.classifier,
            self.tree,
            self.counts,
            self.parts.take(rows[keys > 0]),
            self.texts.keys,
            self.predictions,
            self.documents.text_columns,
            self.coders,
            self.rules,
            with_copies_coded(self.codings, self.parts.keys, keys[keys > 0]),
        )

    @cached_property
    def first_parts(self) -> Array:
        """For each text, the first part that has it."""
        return np.asarray(self.parts.table[np.unique(self.parts.texts, return_index=True)[1]])

    @property
    def copies(self) -> Array:
        """How many parts have each text."""
        return np.bincount(self.parts.texts, minlength=len(self.texts))

    def texts_in(self, nodes: Sequence[int]) -> Array:
        """In the random but fixed order of their keys."""
        texts = np.flatnonzero(self.tree.places(self.predictions["leaf"], nodes) >= 0)
        return np.asarray(texts[np.argsort(self.texts.keys[texts])])

    def cleaned(self, texts: Sequence[int] | Array) -> list[str]:
        spans = self.first_parts[texts][["row", "start", "end"]].tolist()
        if self.has_mentions:
            return [part_text(self.documents.texts[row], (a, b)) for row, a, b in spans]
        return self.featurizer.clean([self.documents.texts[row] for row, _, _ in spans])

    def with_predictions(self, predictions: Array) -> "Result":
        return replace(self, texts=replace(self.texts, predictions=predictions))
