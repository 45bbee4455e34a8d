"""Choose each group's name from phrases, pairs of phrases and general subjects."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path

import numpy as np

from gistmap.arrays import Array, group_sums, members
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.naming.candidates import Candidate, pairs, problems, ranked, shortlists
from gistmap.naming.concepts import concepts
from gistmap.naming.grammar import Grammar
from gistmap.naming.groups import Groups, contrast, family_totals, unite
from gistmap.naming.keywords import Keyword, Keywords
from gistmap.naming.meaning import Meaning
from gistmap.naming.parents import cover, gather
from gistmap.naming.spelling import Speller, opening_words, sentence_case
from gistmap.naming.subjects import Subjects
from gistmap.naming.unique import Taken
from gistmap.text.corpus import Corpus, tokenise
from gistmap.text.identifiers import without_identifiers
from gistmap.views.words import inverse_frequency, tfidf

Options = list[list[Candidate]]
"""Each group's possible names, best first."""

_PHRASES_ENCODED = 300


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
        wordnet: str | Path | None = None,
    ) -> None:
        self._corpus = corpus = without_identifiers(corpus)
        self._meaning = None if vectors is None or encode is None else Meaning(vectors, encode)
        self._grammar = Grammar(corpus)
        self._lexicon = load_lexicon(wordnet) if self._grammar.language == "en" else None
        self._keywords = Keywords(self._grammar, self._lexicon)
        self._speller = Speller(self._grammar, self._lexicon)
        counts = corpus.stem_counts
        # Smoothed, so that a word which every text holds can still name the only topic.
        self._tfidf = tfidf(counts, inverse_frequency(counts) + 0.1, sublinear=True)

    def topics(self, labels: Array, taken: Collection[str] = ()) -> list[Description]:
        """Describe labels 0, 1, ...; texts labelled -1 are only background."""
        groups = contrast(self._tfidf, labels, int(labels.max(initial=-1)) + 1)
        options, keywords = self._options(groups)
        inside = members(labels, len(options))
        subjects = self._subjects.offers(groups)
        options = self._judged(
            inside, [ranked(a + b) for a, b in zip(options, subjects, strict=True)]
        )
        for found, texts, words in zip(options, inside, keywords, strict=True):
            if name := self._without_subject(found, texts, words):
                found.insert(0, Candidate(name, 1, 1, 1))
        names = self._choose(groups, options, [Taken(self._corpus.language, taken)] * len(options))
        return [
            Description(name, _texts(it), tuple(each.name for each in concepts(it, self._lexicon)))
            for name, it in zip(names, keywords, strict=True)
        ]

    def subtopics(
        self, labels: Array, topic_of_label: Array, topic_names: Sequence[str]
    ) -> list[Description]:
        """Say what sets each subtopic apart within its topic."""
        groups = contrast(self._tfidf, labels, len(topic_of_label), topic_of_label)
        options, keywords = self._options(groups, topic_of_label)
        above = Taken(self._corpus.language, topic_names)
        families = [above.copy() for _ in topic_names]
        names = self._choose(groups, options, [families[topic] for topic in topic_of_label])
        return [Description(name, _texts(it)) for name, it in zip(names, keywords, strict=True)]

    def parents(
        self, labels: Array, parent_of_topic: Array, topics: Sequence[Description]
    ) -> list[str]:
        """A name for each parent that covers its children; an only child gives its own."""
        below = contrast(self._tfidf, labels, len(topics))
        groups = unite(below, parent_of_topic)
        children = members(parent_of_topic)
        options, keywords = self._options(groups)
        names = self._as_parts([topic.name for topic in topics])
        above = [concepts(words, self._lexicon) for words in keywords]
        families = {
            row: gather(below, rows, names, options[row], above[row], self._subjects)
            for row, rows in enumerate(children)
            if len(rows) > 1
        }
        covers = cover(self._grammar, below, list(families.values()), self._meaning)
        for row, found in zip(families, covers, strict=True):
            options[row] = found
        own = {row: topics[rows[0]].name for row, rows in enumerate(children) if len(rows) == 1}
        taken = Taken(self._corpus.language, own.values())
        return self._choose(groups, options, [taken] * len(options), own)

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self._grammar, checked=self._meaning is not None)

    def _options(
        self, groups: Groups, family_of_group: Array | None = None
    ) -> tuple[Options, list[list[Keyword]]]:
        grammar = self._grammar
        by_text = grammar.phrases.counts
        uses = group_sums(by_text, groups.labels, len(groups.sizes))
        uses.sort_indices()
        found = shortlists(grammar, groups, uses, family_totals(by_text, uses, family_of_group))
        complaints = group_sums(grammar.complaints, groups.labels, len(found))
        options = [
            ranked(each + pairs(grammar, each) + problems(grammar, each, share))
            for each, share in zip(found, complaints / np.maximum(groups.sizes, 1), strict=True)
        ]
        return options, self._keywords.of(groups, uses)

    def _judged(self, inside: list[Array], options: Options) -> Options:
        """With the leaders' closeness to their group's texts, and two subjects that share it."""
        if self._meaning is None or not options:
            return options
        # A larger corpus takes longer anyway, and can afford to encode more.
        budget = max(_PHRASES_ENCODED, len(self._corpus) // 20)
        leading = [_leading(found, min(max(budget // len(options), 3), 12)) for found in options]
        self._meaning.learn(it for leaders in leading for it in leaders)
        return [
            self._meaning.judge(self._grammar, leaders, texts)
            + [it for it in found if it not in leaders]
            for found, leaders, texts in zip(options, leading, inside, strict=True)
        ]

    def _without_subject(self, found: list[Candidate], texts: Array, words: list[Keyword]) -> str:
        """An English name for a group that has only a language in common, or nothing."""
        if self._grammar.language != "en":
            return ""
        if language := self._grammar.minorities.language_of(texts, _texts(words)):
            return f"{language} texts"
        return "miscellaneous" if self._meaning and found and found[0].is_guess else ""

    def _as_parts(self, names: list[str]) -> list[Candidate]:
        """Finished names, ready to stand in a parent's."""
        listed = tokenise(names, self._corpus.language)
        columns, counts = self._grammar.stem_columns(listed), listed.stem_counts
        stems = np.split(columns[counts.indices], counts.indptr[1:-1])
        return [
            Candidate(self._speller.lowered(name), 0, 1, 0.9, frozenset(own.tolist()) - {-1})
            for name, own in zip(names, stems, strict=False)
        ]

    def _choose(
        self,
        groups: Groups,
        options: Options,
        taken: Sequence[Taken],
        settled: Mapping[int, str] | None = None,
    ) -> list[str]:
        """The group that a name fits best gets it, and the others their next choice."""
        names = dict(settled or {})
        strength = [found[0].score if found else 0 for found in options]
        for row in sorted(range(len(options)), key=lambda it: -strength[it]):
            if row not in names:
                offers = self._spelled(options[row], groups, row)
                names[row] = next(name for name in offers if name not in taken[row])
                taken[row].add(names[row])
        return [names[row] for row in range(len(options))]

    def _spelled(self, options: list[Candidate], groups: Groups, row: int) -> Iterator[str]:
        """Names in order of preference, without end."""
        spelled = map(self._speller.inside_sentence, options)
        first = next(spelled, None) or opening_words(
            self._corpus.texts[text] for text in np.flatnonzero(groups.labels == row).tolist()
        )
        # A subject that another group has taken may still be far better than the next choice.
        stands_out = len(options) > 1 and options[1].score < 0.7 * options[0].score
        proper = (
            it for it in options if it.phrase >= 0 and not any(map(str.islower, it.text.split()))
        )
        marks = (
            map(self._speller.inside_sentence, proper) if stands_out and options[0].gloss else ()
        )
        qualified = (f"{first} ({mark})" for mark in marks)
        numbered = (f"{first} {number}" for number in count(2))
        return map(sentence_case, chain([first], qualified, spelled, numbered))


def _leading(options: list[Candidate], most: int) -> list[Candidate]:
    """Those that the encoder could still lift to the top."""
    close = [it for it in options if it.score > 0.45 * options[0].score]
    phrases = [it for it in close if not it.gloss]
    phrases = [it for it in phrases if it.score > 0.65 * phrases[0].score]
    return phrases[:most] + [it for it in close if it.gloss]


def _texts(keywords: list[Keyword]) -> tuple[str, ...]:
    return tuple(keyword.text for keyword in keywords)
