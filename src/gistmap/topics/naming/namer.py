"""Choose each group's name from phrases, pairs of phrases and general subjects."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from gistmap.arrays import Array, group_sums, members, unit_rows
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.text.corpus import Corpus
from gistmap.topics.naming.candidates import Candidate, pairs, shortlists
from gistmap.topics.naming.grammar import Grammar
from gistmap.topics.naming.groups import Groups, contrast, unite
from gistmap.topics.naming.keywords import Keyword, Keywords
from gistmap.topics.naming.subjects import Subjects
from gistmap.topics.naming.unique import Taken
from gistmap.views.words import tfidf

_BROAD_BELOW = 0.5
"""A group whose best phrase matches less than this may be better named by a subject."""


@dataclass(frozen=True)
class Description:
    name: str
    keywords: tuple[str, ...]
    senses: tuple[str, ...] = ()
    """WordNet concepts that cover the keywords, if any fit."""


class Namer:
    """Gathers a corpus's phrase statistics once, and then names any grouping of its texts.

    `vectors` are the texts' unit vectors, and `encode` puts phrases in the same space.
    """

    def __init__(
        self,
        corpus: Corpus,
        *,
        vectors: Array | None = None,
        encode: Callable[[list[str]], Array] | None = None,
        wordnet: Path | None = None,
    ) -> None:
        self._corpus, self._vectors = corpus, vectors
        self._encode = None if vectors is None else encode
        self._encoded: dict[str, Array] = {}
        self._grammar = Grammar(corpus)
        lexicon = load_lexicon(wordnet) if corpus.language == "en" else None
        self._keywords = Keywords(self._grammar, lexicon)
        self._tfidf = tfidf(corpus.stem_counts, sublinear=True)

    def topics(self, labels: Array, taken: Collection[str] = ()) -> list[Description]:
        """Describe labels 0, 1, ...; texts labelled -1 are only background."""
        groups = contrast(self._tfidf, labels)
        options, keywords = self._options(groups)
        self._broaden(groups, options)
        options = self._judge(groups, options)
        names = self._choose(groups, options, [Taken(self._corpus.language, taken)] * len(options))
        return [
            Description(name, _texts(words), tuple(it for it, _ in self._keywords.concepts(words)))
            for name, words in zip(names, keywords, strict=True)
        ]

    def subtopics(
        self, labels: Array, topic_of_label: Array, topic_names: Sequence[str]
    ) -> list[Description]:
        """Say what sets each subtopic apart within its topic."""
        groups = contrast(self._tfidf, labels, topic_of_label)
        options, keywords = self._options(groups)
        above = Taken(self._corpus.language, topic_names)
        families = [above.copy() for _ in topic_names]
        names = self._choose(groups, options, [families[topic] for topic in topic_of_label])
        return [Description(name, _texts(it)) for name, it in zip(names, keywords, strict=True)]

    def parents(
        self, labels: Array, parent_of_topic: Array, topics: Sequence[Description]
    ) -> list[str]:
        """A name for each parent that covers its children; an only child gives its own."""
        children = members(parent_of_topic)
        groups = unite(contrast(self._tfidf, labels), parent_of_topic)
        options, _ = self._options(groups)
        self._broaden(groups, options)
        own = {row: topics[it[0]].name for row, it in enumerate(children) if len(it) == 1}
        options = self._judge(groups, [[] if row in own else it for row, it in enumerate(options)])
        taken = Taken(self._corpus.language, own.values())
        return self._choose(groups, options, [taken] * len(options), own)

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._corpus)

    def _options(self, groups: Groups) -> tuple[list[list[Candidate]], list[list[Keyword]]]:
        uses = group_sums(self._grammar.phrases.counts, groups.labels, len(groups.sizes))
        found = shortlists(self._grammar, groups, uses)
        options = [_ranked(each + pairs(self._grammar, each)) for each in found]
        return options, self._keywords.of(groups, uses)

    def _broaden(self, groups: Groups, options: list[list[Candidate]]) -> None:
        broad = [row for row, each in enumerate(options) if each and each[0].match < _BROAD_BELOW]
        if broad:
            offers = self._subjects.offer(groups, broad, checked=self._encode is not None)
            for row, offered in zip(broad, offers, strict=True):
                options[row] = _ranked(options[row] + offered)

    def _judge(self, groups: Groups, options: list[list[Candidate]]) -> list[list[Candidate]]:
        """Add how close each leading option lies to its group's texts."""
        if self._encode is None or self._vectors is None:
            return options
        each = int(np.clip(max(400, len(self._corpus) // 20) // max(len(options), 1), 4, 12))
        leading = [
            [
                it
                for rank, it in enumerate(found)
                if it.gloss or (rank < each and it.score > 0.6 * found[0].score)
            ]
            for found in options
        ]
        texts = dict.fromkeys(it.gloss or it.text for found in leading for it in found)
        if new := [text for text in texts if text not in self._encoded]:
            self._encoded.update(zip(new, unit_rows(np.asarray(self._encode(new))), strict=True))
        sums = group_sums(self._vectors, groups.labels, len(options))
        centres = sums / np.maximum(groups.sizes, 1)[:, None]
        directions = unit_rows(centres - 0.5 * self._vectors.mean(axis=0))
        judged = []
        for direction, found, leaders in zip(directions, options, leading, strict=True):
            scored = []
            for it in leaders:
                cosine = float(self._encoded[it.gloss or it.text] @ direction)
                # Any added word brings a phrase a little nearer to the middle of many texts.
                scored.append(replace(it, closeness=cosine - 0.04 * (len(it.stems) or 3)))
            judged.append(_ranked(scored) + [it for it in found if it not in leaders])
        return judged

    def _choose(
        self,
        groups: Groups,
        options: list[list[Candidate]],
        taken: Sequence[Taken],
        settled: dict[int, str] | None = None,
    ) -> list[str]:
        """The group that a name fits best gets it, and the others their next choice."""
        names = dict(settled or {})
        strength = [found[0].score if found else 0 for found in options]
        for row in sorted(
            set(range(len(options))) - set(names), key=lambda it: (-strength[it], it)
        ):
            offers = self._spelled(options[row], groups, row)
            names[row] = next(name for name in offers if name not in taken[row])
            taken[row].add(names[row])
        return [names[row] for row in range(len(options))]

    def _spelled(self, options: list[Candidate], groups: Groups, row: int) -> Iterator[str]:
        """Names in order of preference, without end."""
        names = []
        for option in options:
            parts = [self._grammar.phrases.written(phrase) for phrase in option.phrases]
            text = self._grammar.enumerate(parts) if len(parts) > 1 else "".join(parts)
            names.append(_sentence_case(text or option.text))
            yield names[-1]
        if not names:
            texts = (self._corpus.texts[it] for it in np.flatnonzero(groups.labels == row))
            words = min(filter(str.strip, texts), key=len, default="…").split()
            names.append(_sentence_case(" ".join(words[:5])[:40]))
            yield names[0]
        yield from (f"{names[0]} {number}" for number in count(2))


def _ranked(options: list[Candidate]) -> list[Candidate]:
    return sorted(options, key=lambda option: (-option.score, option.text))


def _texts(keywords: list[Keyword]) -> tuple[str, ...]:
    return tuple(keyword.text for keyword in keywords)


def _sentence_case(text: str) -> str:
    """A capital first, unless the first word has its own, like "iPhone"."""
    return text[0].title() + text[1:] if text.split()[0].islower() else text
