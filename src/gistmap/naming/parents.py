"""Naming a parent as a covering problem: one, two or three names that fit all its children."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gistmap.arrays import Array
from gistmap.naming.candidates import Candidate
from gistmap.naming.concepts import Concept
from gistmap.naming.grammar import Grammar
from gistmap.naming.groups import Groups, look_up
from gistmap.naming.meaning import Meaning
from gistmap.naming.shapes import NOUN_PHRASES
from gistmap.naming.subjects import Subjects

_COST_OF_PARTS = (1.0, 0.85, 0.7)
_COST_OF_WORD = 0.96
_FIT_TO_SIBLING = 0.8
"""A child's name says less of its siblings than the words that they share suggest."""
_MOST_WORDS = 6
_COMBINED = 8
_GOOD_MATCH, _GOOD_CLOSENESS = 0.2, 0.25


@dataclass(frozen=True, eq=False)
class Family:
    """Possible names or parts of one for a parent. The children's own names come first."""

    children: Array
    parts: list[Candidate]
    matches: Array
    """Parts by children: how far their words agree."""


def gather(
    topics: Groups,
    children: Array,
    names: Sequence[Candidate],
    phrases: Sequence[Candidate],
    concepts: Sequence[Concept],
    subjects: Subjects,
) -> Family:
    """The children's names, phrases that they share, WordNet concepts and general subjects."""

    def weights(stems: frozenset[int]) -> Array:
        return look_up(topics.weights, children[:, None], np.array(sorted(stems) or [-1]))

    shared = [replace(it, form=it.form**0.5) for it in phrases if it.shape in NOUN_PHRASES]
    parts = [names[child] for child in children] + shared[:5]
    # A phrase fits a child only if all its words do, and a concept if any word under it does.
    lengths = [max(len(part.stems), 1) for part in parts]
    matches = [
        weights(part.stems).prod(axis=1) ** (1 / length) * length**0.3
        for part, length in zip(parts, lengths, strict=True)
    ]
    parts += [Candidate(concept.name, 0, 1, 0.8) for concept in concepts]
    matches += [weights(it.stems).sum(axis=1) / len(it.stems) ** 0.5 for it in concepts]
    by_subject = subjects.matches(topics.weights[children])
    for column, subject in subjects.likely(by_subject.mean(axis=0), slack=1.5).items():
        parts.append(subject)
        matches.append(by_subject[:, column])
    return Family(children, parts, np.array(matches))


def cover(
    grammar: Grammar, topics: Groups, families: Sequence[Family], meaning: Meaning | None
) -> list[list[Candidate]]:
    """Each family's names, best first."""
    evidence = [family.matches / _GOOD_MATCH for family in families]
    if meaning:
        meaning.learn(part for family in families for part in family.parts)
        directions = meaning.directions(topics)
        evidence = [
            (lexical + meaning.closeness(it.parts, directions[it.children]) / _GOOD_CLOSENESS) / 2
            for it, lexical in zip(families, evidence, strict=True)
        ]
    found = []
    for family, strength in zip(families, evidence, strict=True):
        fits = np.tanh(np.maximum(strength, 0))
        fits[: len(family.children)] *= _FIT_TO_SIBLING
        np.fill_diagonal(fits, 1)
        importance = np.sqrt(topics.sizes[family.children] + 1)
        found.append(_best_covers(grammar, family.parts, fits * importance / importance.sum()))
    return found


def _best_covers(grammar: Grammar, parts: list[Candidate], gains: Array) -> list[Candidate]:
    """`gains` holds parts by children; in a list of parts, each child counts its best one."""
    gains = gains * np.array([part.form for part in parts])[:, None]
    order = np.argsort(-gains.sum(axis=1), kind="stable").tolist()
    joinable = [it for it in order if not grammar.has_link(parts[it].text)][:_COMBINED]
    choices = [(it,) for it in order] + [*combinations(joinable, 2), *combinations(joinable, 3)]
    # A subject has no stems, and "computers" must not stand beside "computer graphics".
    split = [[word.removesuffix("s") for word in part.text.lower().split()] for part in parts]
    padded = [(*choice, *choice, *choice)[:3] for choice in choices]
    scored = []
    for choice, gain in zip(choices, gains[np.array(padded)].max(axis=1).sum(axis=1), strict=True):
        words = sum(len(split[it]) for it in choice)
        marks = [mark for it in choice for mark in (*parts[it].stems, *split[it])]
        if len(choice) == 1 or (words <= _MOST_WORDS and len(marks) == len(set(marks))):
            cost = _COST_OF_PARTS[len(choice) - 1] * _COST_OF_WORD ** (words - len(choice))
            scored.append((cost * float(gain), choice))
    return [
        Candidate("", score, 1, 1, parts=tuple(parts[it] for it in choice))
        for score, choice in sorted(scored, reverse=True)[:10]
    ]
