"""From labels to topics that people can read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gistmap.arrays import Array, members, unit_rows
from gistmap.cluster.svd import leading_components
from gistmap.text.corpus import Corpus
from gistmap.topics.assigning.reader import Reader
from gistmap.topics.naming import Namer
from gistmap.topics.result import EXAMPLES
from gistmap.topics.topic import Link, Subtopic, Topic
from gistmap.views.words import tfidf

_EXAMPLE_LENGTH = 300


def namer_for(reader: Reader, corpus: Corpus, vectors: Array | None) -> Namer:
    encode = reader.encode if reader.can_encode else None
    wordnet = Path(reader.wordnet) if reader.wordnet else None
    return Namer(corpus, vectors=vectors if encode else None, encode=encode, wordnet=wordnet)


def describe(
    reader: Reader,
    corpus: Corpus,
    vectors: Array | None,
    points: Array,
    labels: Array,
    finer: Array,
    parents: Array,
    ids: Array,
    given: Mapping[int, str],
) -> tuple[Topic, ...]:
    """Labels 0, 1, ... as topics with these ids, some of which the user has `given` names.

    Sizes are counted later.
    """
    namer = namer_for(reader, corpus, vectors)
    described = [
        replace(each, name=given.get(topic, each.name))
        for topic, each in zip(ids.tolist(), namer.topics(labels, given.values()), strict=True)
    ]
    parent_names = namer.parents(labels, parents, described)
    subtopics = name_subtopics(namer, labels, finer, [each.name for each in described])
    links = wikipedia_links(reader, corpus, labels)
    return tuple(
        Topic(
            id=int(ids[topic]),
            name=description.name,
            size=0,
            share=0.0,
            keywords=description.keywords,
            examples=examples([corpus.texts[row] for row in rows], points[rows]),
            parent=int(parents[topic]),
            parent_name=parent_names[parents[topic]],
            subtopics=subtopics[topic],
            senses=description.senses,
            articles=links[topic][0],
            categories=links[topic][1],
            named_by_user=ids[topic] in given,
        )
        for topic, (description, rows) in enumerate(zip(described, members(labels), strict=True))
    )


def name_subtopics(
    namer: Namer, labels: Array, finer: Array, names: Sequence[str]
) -> list[tuple[Subtopic, ...]]:
    """Each topic's subtopics, under their ids in `finer`; none for a topic of one part."""
    ids, first = np.unique(finer[labels >= 0], return_index=True)
    owners = labels[labels >= 0][first]
    divides = np.bincount(owners)[owners] > 1
    ids, owners = ids[divides], owners[divides]
    subtopics: list[tuple[Subtopic, ...]] = [() for _ in names]
    if len(ids):
        parts = np.where(np.isin(finer, ids), np.searchsorted(ids, finer), -1)
        for part, owner, each in zip(
            ids, owners, namer.subtopics(parts, owners, names), strict=True
        ):
            subtopics[owner] += (Subtopic(int(part), each.name, 0, each.keywords),)
    return subtopics


def wikipedia_links(
    reader: Reader, corpus: Corpus, labels: Array
) -> list[tuple[tuple[Link, ...], tuple[Link, ...]]]:
    if reader.pack is None:
        return [((), ())] * (int(labels.max()) + 1)
    from gistmap.topics.finding.links import topic_links

    return topic_links(corpus, labels, reader.pack)


def examples(texts: Sequence[str], points: Array) -> tuple[str, ...]:
    """Typical members that do not say the same thing."""
    typical = points @ unit_rows(points.sum(axis=0, keepdims=True))[0]
    shortlist = np.argsort(-typical, kind="stable")[:30]
    merit, chosen = typical[shortlist], list[str]()
    for _ in shortlist:
        best = shortlist[merit.argmax()]
        shown = as_example(texts[best])
        if shown.casefold() not in map(str.casefold, chosen):
            chosen.append(shown)
        if len(chosen) == EXAMPLES:
            break
        merit = merit - 0.5 * np.maximum(points[shortlist] @ points[best], 0) ** 4
        merit[shortlist == best] = -np.inf
    return tuple(chosen)


def points_for_examples(corpus: Corpus, vectors: Array | None) -> Array:
    """Cheaper than a method's points, and enough to tell the typical texts."""
    if vectors is not None:
        return vectors
    if not corpus.stem_counts.nnz:
        return np.zeros((len(corpus), 1), np.float32)
    return np.asarray(unit_rows(leading_components(tfidf(corpus.stem_counts, sublinear=True), 32)))


def as_example(text: str) -> str:
    length = _EXAMPLE_LENGTH
    line = " ".join(text[: 4 * length].split())
    if len(line) <= length and len(text) <= 4 * length:
        return line
    return line[: length - 30] + line[length - 30 : length - 1].rsplit(" ", 1)[0] + "…"
