"""Choose each group's name and description from its phrases, or from broader names."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, members
from gistmap.knowledge.wordnet import load_lexicon
from gistmap.mentions.cues import cue_tones, tone_cues
from gistmap.naming.broad import used_fields
from gistmap.naming.candidates import NARROW, Candidate, Role, shortlists
from gistmap.naming.concepts import concepts
from gistmap.naming.general import in_general
from gistmap.naming.grammar import Grammar, Kind
from gistmap.naming.groups import Groups, contrast
from gistmap.naming.keywords import Keyword, Keywords
from gistmap.naming.lists import with_list
from gistmap.naming.meaning import Meaning
from gistmap.naming.parents import listed
from gistmap.naming.spelling import Speller, opening_words, sentence_case
from gistmap.naming.unique import Taken
from gistmap.naming.word_classes import qualities
from gistmap.text.corpus import Corpus
from gistmap.text.identifiers import without_identifiers
from gistmap.views.words import inverse_frequency, tfidf

Options = list[list[Candidate]]
"""Each group's possible names, best first."""

_TONES_READ = 40
_ONE_TONE = 0.4
"""The mean of tones from -1 to 1."""
_SIZE = 0.2
"""The weight of a group's log size, where two groups want one name."""
_SHARED_LOOKED_AT = 4
_MOST, _SUPPORTED = 0.6, 0.8
"""The reach, or else the support, with which a phrase is true of a parent."""
_PHRASES_DESCRIBING = 5
_DESCRIPTIVE = 4.0
"""How far a single word may score below the name."""
_UNDESCRIPTIVE = (Kind.ACTION, Kind.EITHER, Kind.VERB)


@dataclass(frozen=True)
class Description:
    name: str
    keywords: tuple[str, ...]
    line: str = ""
    """The phrases that the group's texts use most."""
    senses: tuple[str, ...] = ()
    """WordNet concepts that cover the keywords, if any fit."""


class Namer:
    """Gathers a corpus's phrase statistics once, and then names any grouping of its texts.

    `vectors` are the texts' unit vectors, and `encode` puts phrases in the same space.
    With `mentions`, the texts are clauses, and a topic is what they speak of.
    """

    def __init__(
        self,
        corpus: Corpus,
        *,
        vectors: Array | None = None,
        encode: Callable[[list[str]], Array] | None = None,
        wordnet: str | Path | None = None,
        mentions: bool = False,
    ) -> None:
        self._corpus = corpus = without_identifiers(corpus)
        self._role = Role.SUBJECT if mentions else Role.TOPIC
        self._meaning = None if vectors is None or encode is None else Meaning(vectors, encode)
        self._grammar = Grammar(corpus)
        self._lexicon = load_lexicon(wordnet) if self._grammar.language == "en" else None
        self._keywords = Keywords(self._grammar, self._lexicon)
        self._speller = Speller(self._grammar, self._lexicon)
        counts = corpus.stem_counts
        # Smoothed, so that a word which every text holds can still name the only topic.
        self._tfidf = tfidf(counts, inverse_frequency(counts) + 0.1, sublinear=True)

    def topics(
        self, labels: Array, taken: Collection[str] = (), titles: Sequence[Sequence[str]] = ()
    ) -> list[Description]:
        """Describe labels 0, 1, ...; texts labelled -1 are only background.

        `titles` may hold, for each label, names from Wikipedia to consider.
        """
        groups = contrast(self._tfidf, labels, int(labels.max(initial=-1)) + 1)
        options, uses = self._options(groups, self._role)
        keywords = self._keywords.of(groups, uses)
        lines = list(map(self._line, options))
        senses = [concepts(it, self._lexicon) for it in keywords]
        inside = members(labels, len(options))
        if self._meaning and self._role == Role.SUBJECT:
            nouns = qualities() if self._lexicon else {}
            options = self._meaning.judged(options, inside, [[]] * len(options), nouns)
        elif self._meaning:
            broad = [
                [*fields, *senses[row], *(titles[row] if titles else ())]
                for row, fields in enumerate(used_fields(self._grammar, groups))
            ]
            options = self._meaning.judged(options, inside, broad, {})
        options = [with_list(self._grammar, found) for found in options]
        for found, texts, words in zip(options, inside, keywords, strict=True):
            if language := self._grammar.minorities.language_of(texts, _texts(words)):
                found.insert(0, Candidate(f"{language} texts", 0))
        names = self._choose(groups, options, [Taken(self._corpus.language, taken)] * len(options))
        return list(map(Description, names, map(_texts, keywords), lines, map(tuple, senses)))

    def subtopics(
        self, labels: Array, topic_of_label: Array, topic_names: Sequence[str]
    ) -> list[Description]:
        """Say what sets each subtopic apart within its topic."""
        groups = contrast(self._tfidf, labels, len(topic_of_label), topic_of_label)
        options, uses = self._options(groups, Role.SUBTOPIC, topic_of_label)
        keywords = self._keywords.of(groups, uses)
        lines = list(map(self._line, options))
        inside = members(labels, len(options))
        options = [
            self._with_gist(found, topic_names[topic], texts)
            for found, topic, texts in zip(options, topic_of_label, inside, strict=True)
        ]
        above = Taken(self._corpus.language, topic_names)
        families = [above.copy() for _ in topic_names]
        names = self._choose(groups, options, [families[topic] for topic in topic_of_label])
        return list(map(Description, names, map(_texts, keywords), lines))

    def parents(
        self, labels: Array, parent_of_topic: Array, topics: Sequence[Description]
    ) -> list[str]:
        """For each parent, a name that is true of all its topics, or else a list of theirs."""
        families = members(parent_of_topic)
        groups = contrast(self._tfidf, np.append(parent_of_topic, -1)[labels], len(families))
        nouns = (
            [it for it in found if it.kind == Kind.NOUN]
            for found in self._options(groups, Role.SUBJECT)[0]
        )
        options = [
            it[:_SHARED_LOOKED_AT] if rows[1:].size else []
            for it, rows in zip(nouns, families, strict=True)
        ]
        if self._meaning:
            inside = members(groups.labels, len(families))
            options = self._meaning.judged(options, inside, [[]] * len(families), {})
        sizes = np.bincount(labels[labels >= 0], minlength=len(topics))
        alone = (topics[rows[0]].name for rows in families if len(rows) == 1)
        taken, names = Taken(self._corpus.language, alone), []
        for rows, found in zip(families, options, strict=True):
            true = (it for it in found if it.reach >= _MOST or it.support >= _SUPPORTED)
            offers = (sentence_case(self._speller.inside_sentence(it)) for it in true)
            last = listed([topics[it] for it in rows], sizes[rows].tolist(), self._corpus.language)
            names.append(next((name for name in offers if name not in taken), last))
            taken.add(names[-1])
        return names

    def _options(
        self, groups: Groups, role: Role, family_of_group: Array | None = None
    ) -> tuple[Options, Sparse]:
        """With the number of each group's texts that hold each phrase."""
        uses = group_sums(self._grammar.phrases.counts, groups.labels, len(groups.sizes))
        uses.sort_indices()
        return shortlists(self._grammar, groups, uses, role, family_of_group), uses

    def _with_gist(self, options: list[Candidate], topic: str, texts: Array) -> list[Candidate]:
        """A subtopic with no phrase of its own is its topic's praise, complaints or rest."""
        best = options[0] if options else Candidate("", 0)
        is_core = self._speller.inside_sentence(best) in Taken(self._corpus.language, [topic])
        options = with_list(self._grammar, options)
        if (is_core or best.reach < NARROW) and (verdict := self._verdict(texts)):
            return [Candidate(f"{topic} ({verdict})", best.score), *options]
        if is_core:
            return [Candidate(in_general(topic, self._corpus.language), best.score), *options]
        return options

    def _verdict(self, texts: Array) -> str:
        """What English mentions are, if many say so outright. Their tone alone may be a guess."""
        if self._role != Role.SUBJECT or self._lexicon is None or not len(texts):
            return ""
        sample = texts[:: 1 + len(texts) // _TONES_READ].tolist()
        tone = cue_tones(tone_cues([self._corpus.texts[it] for it in sample])).mean()
        return "praise" if tone > _ONE_TONE else "complaints" if tone < -_ONE_TONE else ""

    def _line(self, options: list[Candidate]) -> str:
        """Phrases of several texts each, of which every one adds a word to those before it."""
        said: set[int] = set()
        chosen: list[str] = []
        least = options[0].score - _DESCRIPTIVE if options else 0
        telling = options[:1] + [
            it
            for it in options[1:]
            if it.kind not in _UNDESCRIPTIVE and (it.score > least or len(it.stems) > 1)
        ]
        for it in sorted(telling, key=lambda it: len(it.stems) == 1):
            if it.texts > 1 and not it.stems <= said and len(chosen) < _PHRASES_DESCRIBING:
                said |= it.stems
                chosen.append(self._speller.inside_sentence(it))
        return sentence_case(", ".join(chosen)) if chosen else ""

    def _choose(self, groups: Groups, options: Options, taken: Sequence[Taken]) -> list[str]:
        """The group that a name fits best gets it, and the others their next choice."""
        names = {}
        strength = [found[0].score if found else -np.inf for found in options]
        strength = (strength + _SIZE * np.log1p(groups.sizes)).tolist()
        for row in sorted(range(len(options)), key=lambda it: -strength[it]):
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
        general = [in_general(first, self._corpus.language)] if options else []
        numbered = (f"{first} {number}" for number in count(2))
        return map(sentence_case, chain([first], spelled, general, numbered))


def _texts(keywords: list[Keyword]) -> tuple[str, ...]:
    return tuple(keyword.text for keyword in keywords)
