"""Why a document is in its topic, from the scores that put it there."""

from dataclasses import dataclass

import numpy as np

from gistmap.analysis.support import supporting_terms
from gistmap.mentions.tone import TONE_NAMES
from gistmap.model.lookup import find_rows
from gistmap.model.result import Result
from gistmap.naming.describe import as_example

_MOST_TERMS = 8
_ALSO_ABOUT = 0.1

Terms = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Case:
    """What speaks for one topic. Scores are log-odds over the average of the texts learned."""

    topic: int
    name: str
    weight: float
    """As in `predict_proba`."""
    words: Terms
    senses: Terms
    concepts: Terms
    meaning: float | None
    """What the encoder's vector adds, over the average subtopic; None without an encoder."""


@dataclass(frozen=True)
class Explanation:
    document: str
    text: str
    """Its opening."""
    status: str
    topic: int
    confidence: float
    fit: float
    """How like the learned texts it is. A new text needs more than `floor` to get a topic."""
    floor: float
    cases: tuple[Case, ...]
    """Its topic if it has one, the runner-up, and any other with a tenth of the weight."""
    mentions: tuple[tuple[str, str, str], ...]
    """Where a document may have several topics: each one's name, its tone and its quote."""


def explain(result: Result, document: int | str) -> Explanation:
    (row,), labelling = find_rows(result, [document]), result.labelling
    prediction, text = labelling.main[row], int(labelling.main_texts[row])
    own = labelling.mentions[(labelling.mentions["row"] == row) & labelling.has_several]
    return Explanation(
        result.documents.ids[row],
        as_example(result.documents.texts[row]),
        labelling.status[row],
        int(labelling.topics[row]),
        round(float(prediction["confidence"]), 4),
        float(prediction["fit"]),
        result.classifier.floor,
        _cases(result, text) if text >= 0 else (),
        tuple(
            (result.tree.names[topic], TONE_NAMES[tone], result.documents.texts[row][start:end])
            for topic, tone, start, end in own[["topic", "tone", "start", "end"]].tolist()
        ),
    )


def _cases(result: Result, text: int) -> tuple[Case, ...]:
    classifier, names, only = result.classifier, result.tree.names, np.array([text])
    features, given = result.texts.features.take(only), result.predictions[only]
    chances = classifier.probabilities(features, given)[0]
    weights = dict(zip(classifier.topic_ids.tolist(), chances.tolist(), strict=True))
    heavy = sorted(
        (it for it in weights if weights[it] >= _ALSO_ABOUT), key=lambda it: -weights[it]
    )
    first = result.tree.topic_of(np.append(given["leaf"], given["second"])).tolist()
    topics = [it for it in dict.fromkeys([*first, *heavy]) if it in names and it in weights]
    if not topics:
        return ()
    by_terms, by_vector = classifier.view_scores(features, given)[:, 0]
    scores = by_terms + by_vector
    scores[classifier.leaves == given["leaf"][0]] = np.inf
    places = [np.where(classifier.topics == topic, scores, -np.inf).argmax() for topic in topics]
    texts, leaves = result.cleaned(only) * len(topics), classifier.leaves[places]
    words, senses, concepts = (
        supporting_terms(result, texts, leaves, kind, _MOST_TERMS)
        for kind in ("word", "sense", "concept")
    )
    meanings = (by_vector - by_vector.mean())[places].tolist()
    return tuple(
        Case(
            topic,
            names[topic],
            weights[topic],
            tuple(words[at]),
            tuple(senses[at]),
            tuple(concepts[at]),
            meanings[at] if result.featurizer.encoder else None,
        )
        for at, topic in enumerate(topics)
    )
