"""Why a document is in its topic, from the scores that put it there."""

from dataclasses import dataclass

import numpy as np

from gistmap.topics.finding.describe import as_example
from gistmap.topics.lookup import find_rows
from gistmap.topics.result import Result
from gistmap.topics.support import supporting_terms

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


def explain(result: Result, document: int | str) -> Explanation:
    (row,) = find_rows(result, [document])
    verdict, text = result.verdicts[row], int(result.text_of_row[row])
    return Explanation(
        result.documents.ids[row],
        as_example(result.documents.texts[row]),
        result.status[row],
        int(verdict["topic"]),
        round(float(verdict["confidence"]), 4),
        float(verdict["fit"]),
        result.model.assigner.floor,
        _cases(result, text) if text >= 0 else (),
    )


def _cases(result: Result, text: int) -> tuple[Case, ...]:
    model, assigner, only = result.model, result.model.assigner, np.array([text])
    features, verdicts = result.features.take(only), model.verdicts[only]
    chances = assigner.probabilities(features, verdicts)[0]
    weights = dict(zip(assigner.topic_ids.tolist(), chances.tolist(), strict=True))
    heavy = sorted(
        (it for it in weights if weights[it] >= _ALSO_ABOUT), key=lambda it: -weights[it]
    )
    first = (int(verdicts["topic"][0]), int(verdicts["second"][0]))
    topics = [topic for topic in dict.fromkeys([*first, *heavy]) if topic in model.names]
    if not topics:
        return ()
    by_terms, by_vector = assigner.view_scores(features, verdicts)[:, 0]
    scores = by_terms + by_vector
    scores[assigner.subtopics == verdicts["subtopic"][0]] = np.inf
    places = [np.where(assigner.topics == topic, scores, -np.inf).argmax() for topic in topics]
    texts, subtopics = result.cleaned(only) * len(topics), assigner.subtopics[places]
    words, senses, concepts = (
        supporting_terms(model, texts, subtopics, kind, _MOST_TERMS)
        for kind in ("word", "sense", "concept")
    )
    meanings = (by_vector - by_vector.mean())[places].tolist()
    return tuple(
        Case(
            topic,
            model.names[topic],
            weights[topic],
            tuple(words[at]),
            tuple(senses[at]),
            tuple(concepts[at]),
            meanings[at] if model.reader.encoder else None,
        )
        for at, topic in enumerate(topics)
    )
