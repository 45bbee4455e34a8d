"""Everything needed to put texts into topics, without the documents themselves."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, find
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer, says_nothing
from gistmap.features.unique import CHUNK, UniqueTexts
from gistmap.io.documents import Documents
from gistmap.model.classifier import Classifier
from gistmap.model.counts import Counts
from gistmap.model.labelling import Labelling
from gistmap.model.parts import Parts
from gistmap.model.predictions import Classified, take_predictions
from gistmap.model.settings import Settings
from gistmap.model.tree import NO_ANSWER, Tree
from gistmap.parallel import HERE, Workers, spans


@dataclass(frozen=True, eq=False)
class Predicted:
    """The parts of some raw texts, and the keys and predictions of the texts that they refer to."""

    parts: Parts
    keys: Array
    predictions: Array
    unseen: Classified
    """Those of the texts that the model did not know."""


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    featurizer: Featurizer
    classifier: Classifier
    tree: Tree
    counts: Counts
    known: Parts
    """Of the documents that it has seen, each once, by ascending key."""
    keys: Array
    """Of the cleaned texts that `known` refers to."""
    predictions: Array
    """For each key."""
    text_columns: tuple[str, ...] = ()
    """Where to look for the text in a new file."""

    def places(self, keys: Array) -> Array:
        """Where some cleaned texts stand in `keys`; -1 for one that the model has not seen."""
        return find(self.keys, keys, self._key_order)

    def predict_chunk(self, raw: UniqueTexts) -> Predicted:
        """All the work on one chunk of raw texts, wherever it runs and whichever command asks.

        A text that the model has seen keeps its prediction. It is known by its raw form, so
        that cleaning may change from one release to the next, or else by its cleaned form.
        """
        rows = find(self.known.keys, raw.keys)
        old, new = self.known.take(rows[rows >= 0]), raw.take(np.flatnonzero(rows < 0))
        texts = self.featurizer.unique(new.texts, new.embeddings)
        places = np.append(self.places(texts.keys), old.texts)
        predictions, unseen = take_predictions(self.predictions, places), np.flatnonzero(places < 0)
        features = self.featurizer.features(texts.take(unseen))
        predictions[unseen] = self.classify([texts.texts[it] for it in unseen], features)
        old.table["text"] = np.arange(len(texts), len(places))
        parts = Parts.concat([Parts.whole(new.texts, new.keys, texts.of_row), old])
        keys = np.append(texts.keys, self.keys[places[len(texts) :]])
        found = Classified(keys[unseen], predictions[unseen], features)
        in_order = np.argsort(np.argsort(rows >= 0, kind="stable"))
        return Predicted(parts.take(in_order), keys, predictions, found)

    def classify(self, cleaned: list[str], features: Features) -> Array:
        """Predictions for texts that the model has not seen."""
        force, has_topic = self.settings.clustering.assign_all, self.tree.has_leaf(NO_ANSWER)
        predictions = self.classifier.classify(features, force=force)
        if has_topic or not force:
            nothing = np.fromiter(map(says_nothing, cleaned), bool, len(cleaned))
            predictions["leaf"][nothing], predictions["confidence"][nothing] = NO_ANSWER, has_topic
            predictions["second"][nothing & has_topic] = -1
        return predictions

    def label(
        self, documents: Documents, embeddings: Array | None = None, workers: Workers = HERE
    ) -> Labelling:
        """Give documents their topics. The model does not change."""
        raw = UniqueTexts.of(documents.texts, embeddings)
        parts, predictions, count = [self.known.take(raw.of_row[:0])], [self.predictions[:0]], 0
        for some, predicted in workers.map(self._parts_and_predictions, raw.chunks()):
            parts.append(some.with_texts(count + np.arange(len(predicted))))
            predictions.append(predicted)
            count += len(predicted)
        of_rows = Parts.concat(parts).take(raw.of_row)
        return Labelling(documents, of_rows, np.concatenate(predictions), self.tree)

    def probabilities(self, documents: Documents, embeddings: Array | None = None) -> Array:
        """Documents by topics in the order of their ids. An empty document is even over them."""
        texts = self.featurizer.unique(documents.texts, embeddings)
        raw = UniqueTexts.of(documents.texts)
        seen, places = (
            self.known.take(find(self.known.keys, raw.key_of_row)),
            self.places(texts.keys),
        )
        places = np.append(places, -1)
        places[texts.of_row[seen.rows]] = seen.texts
        columns = find(np.array(list(self.tree.names), int), self.classifier.topic_ids)
        chances = np.zeros((len(texts) + 1, len(self.tree.names)))
        for span in spans(len(texts), CHUNK):
            given = take_predictions(self.predictions, places[span])
            found = self.classifier.probabilities(self.featurizer.features(texts.take(span)), given)
            chances[span, columns[columns >= 0]] = found[:, columns >= 0]
        leaves = take_predictions(self.predictions, places[:-1])["leaf"]
        leaves[(places[:-1] < 0) & np.fromiter(map(says_nothing, texts.texts), bool)] = NO_ANSWER
        if self.tree.has_leaf(NO_ANSWER):
            own = self.tree.places(np.array([NO_ANSWER]), list(self.tree.names))
            chances[:-1][leaves == NO_ANSWER] = np.eye(len(self.tree.names))[own]
        chances[chances.sum(axis=1) == 0] = 1
        return np.asarray((chances / chances.sum(axis=1, keepdims=True))[texts.of_row])

    def assigning_all(self) -> "Model":
        """A copy that gives every text without a topic its nearest one."""
        predictions = self.predictions.copy()
        misfits = self.tree.topic_of(predictions["leaf"]) < 0
        predictions["leaf"][misfits] = predictions["second"][misfits]
        predictions["second"][misfits] = -1
        settings = self.settings.changed(assign_all=True)
        return replace(self, settings=settings, predictions=predictions)

    def _parts_and_predictions(self, raw: UniqueTexts) -> tuple[Parts, Array]:
        """Without the features, which a worker need not send back."""
        predicted = self.predict_chunk(raw)
        return predicted.parts, predicted.predictions

    @cached_property
    def _key_order(self) -> Array:
        return np.argsort(self.keys, kind="stable")
