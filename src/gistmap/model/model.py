"""Everything needed to put texts into topics, without the documents themselves."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, find, text_keys
from gistmap.features.cutting import cut
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer, says_nothing
from gistmap.features.parts import Parts
from gistmap.features.unique import CHUNK, UniqueTexts
from gistmap.io.documents import Documents
from gistmap.model.classifier import Classifier
from gistmap.model.coder import Coder, Rule, with_codes, with_rules, with_second_topics
from gistmap.model.counts import Counts
from gistmap.model.labelling import Labelling
from gistmap.model.mentions import CODING, with_copies_coded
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
    coders: tuple[Coder, ...] = ()
    rules: tuple[Rule, ...] = ()
    codings: Array = field(default_factory=lambda: np.zeros(0, CODING))
    """Of the `known` documents."""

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
        own, texts = cut(self.featurizer, new)
        places = np.append(self.places(texts.keys), old.texts)
        predictions, unseen = take_predictions(self.predictions, places), np.flatnonzero(places < 0)
        features = self.featurizer.features(texts.take(unseen))
        predictions[unseen] = self.classify([texts.texts[it] for it in unseen], features)
        old.table["text"] = np.arange(len(texts), len(places))
        parts = Parts.concat([own, old])
        keys = np.append(texts.keys, self.keys[places[len(texts) :]])
        found = Classified(keys[unseen], predictions[unseen], features)
        in_order = np.argsort(np.argsort(rows >= 0, kind="stable"))
        return Predicted(parts.take(in_order), keys, predictions, found)

    def classify(self, cleaned: list[str], features: Features) -> Array:
        """Predictions for texts that the model has not seen."""
        settings, classifier, tree = self.settings.clustering, self.classifier, self.tree
        found, several = (
            classifier.classify(features, force=settings.forces),
            bool(settings.mentions),
        )
        if not len(found):
            return found
        if several:
            found = with_second_topics(found, features, classifier, tree)
        corpus = self.featurizer.tokenise(cleaned if self.coders else [])
        for coder in self.coders:
            odds = coder.log_odds(corpus, features, self.featurizer.space)
            found = with_codes(found, odds, coder, features, classifier, tree, several=several)
        found = with_rules(found, features, self.rules, tree, several=several)
        if (has_topic := tree.has_leaf(NO_ANSWER)) or not settings.forces:
            nothing = np.fromiter(map(says_nothing, cleaned), bool, len(cleaned))
            found["leaf"][nothing], found["confidence"][nothing] = NO_ANSWER, has_topic
            found["second"][nothing & has_topic], found["also"][nothing] = -1, 0
        return found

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
        codings, settings = (
            with_copies_coded(self.codings, self.known.keys, of_rows.keys),
            self.settings.clustering,
        )
        found = np.concatenate(predictions)
        return Labelling(
            documents,
            of_rows,
            found,
            self.tree,
            bool(settings.mentions),
            codings,
            settings.assign_all,
        )

    def probabilities(self, documents: Documents, embeddings: Array | None = None) -> Array:
        """Documents by topics in the order of their ids. One without any is even over them."""
        if self.settings.clustering.mentions:
            chances = self.label(documents, embeddings).weights()
        else:
            chances = self._chances(documents, embeddings)
        if len(self.codings) and not self.settings.clustering.mentions:
            rows = np.flatnonzero(
                np.isin(text_keys(documents.texts), self.known.keys[self.codings["row"]])
            )
            chances[rows] = self.label(documents.take(rows)).weights()
        chances[chances.sum(axis=1) == 0] = 1
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def assigning_all(self) -> "Model":
        """A copy that gives every text without a topic its nearest one."""
        predictions = self.predictions.copy()
        misfits = (self.tree.topic_of(predictions["leaf"]) < 0) & (
            not self.settings.clustering.mentions
        )
        predictions["leaf"][misfits] = predictions["second"][misfits]
        predictions["second"][misfits] = -1
        settings = self.settings.changed(assign_all=True)
        return replace(self, settings=settings, predictions=predictions)

    def _chances(self, documents: Documents, embeddings: Array | None) -> Array:
        """The classifier's, for whole documents."""
        texts, topics = self.featurizer.unique(documents.texts, embeddings), list(self.tree.names)
        seen = self.known.take(find(self.known.keys, text_keys(documents.texts)))
        places = np.append(self.places(texts.keys), -1)
        places[texts.of_row[seen.rows]] = seen.texts
        columns = find(np.array(topics, int), self.classifier.topic_ids)
        chances = np.zeros((len(texts) + 1, len(topics)))
        for span in spans(len(texts), CHUNK):
            some, given = texts.take(span), take_predictions(self.predictions, places[span])
            features, unseen = self.featurizer.features(some), np.flatnonzero(places[span] < 0)
            given[unseen] = self.classify([some.texts[it] for it in unseen], features.take(unseen))
            found = self.classifier.probabilities(features, given)
            chances[span, columns[columns >= 0]] = found[:, columns >= 0]
            # A code or a correction, of which the classifier knows nothing, takes all the weight.
            own = self.tree.places(given["leaf"], topics)
            apart = np.flatnonzero((own >= 0) & (self.classifier.places(given["leaf"]) < 0))
            chances[span.start + apart] = np.eye(len(topics))[own[apart]]
        return np.asarray(chances[texts.of_row])

    def _parts_and_predictions(self, raw: UniqueTexts) -> tuple[Parts, Array]:
        """Without the features, which a worker need not send back."""
        predicted = self.predict_chunk(raw)
        return predicted.parts, predicted.predictions

    @cached_property
    def _key_order(self) -> Array:
        return np.argsort(self.keys, kind="stable")
