"""A result from which nothing that could point to one person is left to show.

A word may stay if many different people's texts use it, or if a few do and it is an ordinary
word. Texts that share an identifier, such as a phone number, count as one person's.
"""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import starmap

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gistmap.analysis.groups import BLANK, OTHER, cut_into_groups
from gistmap.analysis.scores import Effects, Scores, explain_scores
from gistmap.arrays import Array, group_sums
from gistmap.io.arrow import strings
from gistmap.io.documents import Documents
from gistmap.io.tables import find_name, name_key
from gistmap.model.result import Result
from gistmap.model.topic import Node
from gistmap.naming.word_classes import NOUN, word_class
from gistmap.text.corpus import tokenise
from gistmap.text.identifiers import IDENTIFIER

_FEW_PEOPLE, _MANY_PEOPLE = 3, 15
_SMALLEST_GROUP = 5
_MOST_TEXTS, _MOST_CHARACTERS = 30_000, 2000
_MOST_LINKED = 50
"""An identifier in more texts than this is the company's own, and links nobody."""
_LEAST_LOWER_CASE = 0.3
_TITLED = re.compile(
    r"\b(?:(?i:mrs?|dr|prof|nurse|doctor|my name is)|Ms|Miss|Herrn?|Frau|Mme|Sra?)\.? "
    r"([A-ZÀ-Þ]\w+)(?: ([A-ZÀ-Þ]\w+))?"
)
_PERSON_COLUMN = re.compile(
    r"(?:(?:first|last|full|sur|user|screen) ?)?name|from|to|(?:customer|client|user|author|"
    r"speaker|sender|agent|assignee|reporter|owner|employee|patient|respondent|reviewer|"
    r"participant|manager|teacher|student|person)s?(?: ?(?:name|id|e-?mail))?"
)


def anonymised(result: Result) -> Result:
    """With names, keywords and group values that are safe to send, and without examples."""
    texts = np.argsort(result.texts.keys)[:_MOST_TEXTS]
    raw = [
        result.documents.texts[row][:_MOST_CHARACTERS] for row in result.first_parts["row"][texts]
    ]
    vocabulary = _Vocabulary(result, raw)
    tree = result.tree.changed(vocabulary.redacted(node) for node in result.tree.nodes.values())
    documents = result.documents
    columns = result.settings.columns
    # A column that is also the date or a score is still needed as it is.
    needed = {name_key(it) for it in (columns.date or "", *columns.scores)}
    groups = {it: f"{it} (groups)" if name_key(it) in needed else it for it in columns.groups}
    for column, shown_as in groups.items():
        documents = _with_safe_groups(documents, column, shown_as, vocabulary)
    settings = result.settings.changed(
        stop_words=(), wordnet=None, wikipedia=None, encoder="auto", groups=tuple(groups.values())
    )
    return replace(result, tree=tree, documents=documents, settings=settings, seeds=())


def shown_scores(result: Result) -> list[Scores]:
    """A report without texts has no mean of so few documents that it gives their scores away."""
    least = 0 if result.settings.output.report_text else _SMALLEST_GROUP

    def shown(effects: Effects) -> Effects:
        return replace(effects, mean=np.where(effects.documents < least, np.nan, effects.mean))

    return [
        replace(scores, effects={kind: shown(it) for kind, it in scores.effects.items()})
        for scores in explain_scores(result)
    ]


class _Vocabulary:
    def __init__(self, result: Result, texts: list[str]) -> None:
        self._featurizer = result.featurizer
        self._language = result.featurizer.language
        corpus = tokenise(texts, self._language)
        by_person = group_sums(corpus.stem_counts, _people(texts))
        people = np.bincount(by_person.indices, minlength=len(corpus.stems))
        stem_of_form = np.append(corpus.stem_of_word, len(corpus.stems))[corpus.word_of_form]
        uses = np.bincount(corpus.tokens, minlength=len(corpus.forms))
        is_lower = np.array([form.islower() for form in corpus.forms], bool)
        lower, total = (
            np.bincount(stem_of_form, it, len(people))[: len(people)]
            for it in (uses * is_lower, uses)
        )
        self._people = dict(zip(corpus.stems, people.tolist(), strict=True))
        self._lower_case = {
            it
            for it, ok in zip(corpus.stems, lower >= _LEAST_LOWER_CASE * total, strict=True)
            if ok
        }
        titled = [" ".join(pair) for text in texts for pair in _TITLED.findall(text)]
        self._titled = set(tokenise(titled, self._language).stems)

    def redacted(self, node: Node) -> Node:
        keywords = tuple(filter(self.is_safe, node.keywords))
        is_safe = node.named_by_user or self.is_safe(node.name)
        fallback = ", ".join(keywords[:3]) or f"topic {node.id}"
        return replace(
            node,
            name=node.name if is_safe else fallback[0].upper() + fallback[1:],
            keywords=keywords,
            description="",
            examples=(),
            summary="",
            articles=tuple(it for it in node.articles if self.is_safe(it.title)),
        )

    def is_safe(self, phrase: str) -> bool:
        corpus = tokenise([phrase], self._language)
        stems = (corpus.stems[it] for it in corpus.stem_of_word)
        return not IDENTIFIER.search(phrase) and all(map(self._is_safe_word, corpus.words, stems))

    def is_ordinary(self, word: str) -> bool:
        """Whether a dictionary has it as a common word. We have one only for English."""
        if not word.isalpha() or not self._language.startswith("en"):
            return word.isalpha()
        lexicon = self._featurizer.knowledge.lexicon
        senses = [it for lemma in lexicon.base_forms(word) for it in lexicon.senses(lemma)]
        return any(lexicon.heads[it].islower() for it in senses) or word_class(word) != NOUN

    def _is_safe_word(self, word: str, stem: str) -> bool:
        people: int = self._people.get(stem, 0)
        if not people:  # a general word of the namer's own
            return self.is_ordinary(word)
        is_common = stem in self._lower_case and self.is_ordinary(word)
        if stem in self._titled and not is_common:
            return False
        return people >= (_FEW_PEOPLE if is_common else _MANY_PEOPLE)


def _people(texts: list[str]) -> Array:
    """A number for each text, which texts that share an identifier have in common."""
    holders = defaultdict(list)
    for row, text in enumerate(texts):
        for identifier in set(IDENTIFIER.findall(text)):
            holders[identifier].append(row)
    pairs = [
        (rows[0], row) for rows in holders.values() if len(rows) <= _MOST_LINKED for row in rows
    ]
    ends = np.array(pairs, int).reshape(-1, 2).T
    links = sparse.csr_array((np.ones(len(pairs)), tuple(ends)), shape=(len(texts), len(texts)))
    return np.asarray(connected_components(links, directed=False)[1])


def _with_safe_groups(
    documents: Documents, column: str, shown_as: str, vocabulary: _Vocabulary
) -> Documents:
    """Small groups are pooled, and those that are people are numbered."""
    table = documents.table
    name = find_name(table.column_names, column, documents.source)
    values, of_row = cut_into_groups(documents.cells(name))
    are_people = _PERSON_COLUMN.fullmatch(name_key(name.replace("_", " ")))

    def shown(place: int, size: int) -> str:
        value = values[place]
        if value in (BLANK, OTHER):
            return "" if value == BLANK else OTHER
        is_plain = all(map(vocabulary.is_ordinary, re.findall(r"[^\W\d_]{3,}", value.lower())))
        if size < (_SMALLEST_GROUP if is_plain else _MANY_PEOPLE):
            return OTHER
        return f"{name} {place + 1}" if are_people or IDENTIFIER.search(value) else value

    labels = list(starmap(shown, enumerate(np.bincount(of_row).tolist())))
    cells = strings(labels[it] for it in of_row.tolist())
    if shown_as != column:
        return replace(documents, table=table.append_column(shown_as, cells))
    return replace(documents, table=table.set_column(table.column_names.index(name), name, cells))
