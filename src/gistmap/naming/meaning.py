"""How close names lie to groups of texts, by the encoder."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice

import numpy as np

from gistmap.arrays import Array, group_sums, unit_rows
from gistmap.naming.candidates import Candidate, both, ranked
from gistmap.naming.grammar import Grammar
from gistmap.naming.groups import Groups
from gistmap.naming.shapes import DONE

_TEXTS_READ = 300
_CENTRING = 0.8
"""Less than one, so that what a whole corpus is about still counts for a name."""
_TIGHT = 0.38
"""Texts this alike say one thing, so a phrase that few of them use can be true of all."""
_WIDE = 0.35
"""In a looser group, a phrase must reach this share to be above doubt."""


class Meaning:
    def __init__(self, vectors: Array, encode: Callable[[list[str]], Array]) -> None:
        self._vectors, self._encode = vectors, encode
        self._middle = vectors.mean(axis=0)
        self._known: dict[str, Array] = {}

    def learn(self, candidates: Iterable[Candidate]) -> None:
        """Encode, in one call, those that are new."""
        texts = dict.fromkeys(it.gloss or it.text for it in candidates)
        if new := [text for text in texts if text not in self._known]:
            self._known.update(zip(new, unit_rows(np.asarray(self._encode(new))), strict=True))

    def directions(self, groups: Groups) -> Array:
        """From the corpus's mean vector to each group's."""
        sums = group_sums(self._vectors, groups.labels, len(groups.sizes))
        return np.asarray(unit_rows(sums / np.maximum(groups.sizes, 1)[:, None] - self._middle))

    def closeness(self, candidates: Sequence[Candidate], directions: Array) -> Array:
        """Learned candidates by directions."""
        vectors = np.array([self._known[it.gloss or it.text] for it in candidates])
        cosines = vectors.reshape(-1, directions.shape[1]) @ directions.T
        # Any added word brings a phrase a little nearer to the middle of many texts.
        lengths = np.array([len(it.stems) or 2 for it in candidates])
        return np.asarray(cosines - 0.04 * lengths[:, None])

    def judge(self, grammar: Grammar, candidates: list[Candidate], texts: Array) -> list[Candidate]:
        """Learned candidates with their closeness to most of these texts, and pairs of subjects."""
        if not len(texts) or not candidates:
            return candidates
        sample = self._vectors[texts[:: 1 + len(texts) // _TEXTS_READ]] - _CENTRING * self._middle
        # On this scale a name's mean over the texts is its cosine with their centre.
        near = self.closeness(candidates, sample / (np.linalg.norm(sample.mean(axis=0)) + 1e-9))
        doubt = 0.35 * max(1 - _likeness(sample) / _TIGHT, 0)
        judged = [
            replace(it, closeness=_of_most(row), form=it.form * min(it.reach / _WIDE, 1) ** doubt)
            for it, row in zip(candidates, near, strict=True)
        ]
        subjects = [pair for pair in zip(judged, near, strict=True) if pair[0].gloss]
        options = ranked(judged + list(_halves(grammar, subjects)))
        wider = _wider(grammar, options, dict(zip(judged, near, strict=True)))
        return [*islice(wider, 1), *options]


def _wider(
    grammar: Grammar, options: list[Candidate], near: Mapping[Candidate, Array]
) -> Iterator[Candidate]:
    """Names for the whole group, if the best is a pair, or a phrase of under half of its texts."""
    best = options[0]
    if best.parts:  # its subject, or the same pair in fewer words
        close = (it for it in options if it.score > 0.93 * best.score)
        yield from (it for it in close if it.gloss or (it.parts and it.stems < best.stems))
    elif best.phrase >= 0 and best.reach < 0.5:
        rivals = [it for it in options if it.score > 0.8 * best.score and it in near]
        yield from (it for it in rivals if _is_above(it, best))
        for it in (it for it in rivals if _can_join(grammar, best, it)):
            gain = _of_most(np.maximum(near[best], near[it])) - max(best.closeness, it.closeness)
            # Two states of one thing lie too near to each other to gain: "lost", "stolen".
            if gain > 0.1 or ({best.shape, it.shape} <= DONE and best.stems & it.stems):
                yield replace(both(grammar, best, it, 1), closeness=best.closeness)


def _is_above(name: Candidate, phrase: Candidate) -> bool:
    """Whether it is the phrase's subject, or its core: "patents" of "patent applications"."""
    if name.gloss:  # "gold mining" only makes "mining" more exact
        is_common_word = len(phrase.stems) == 1 and phrase.text.islower()
        return not is_common_word and name.text.removesuffix("s") not in phrase.text
    is_core = name.stems < phrase.stems and name.reach > 2 * phrase.reach
    return is_core and name.closeness > phrase.closeness - 0.03


def _can_join(grammar: Grammar, first: Candidate, second: Candidate) -> bool:
    """Whether they are short phrases of different texts, which only together reach enough."""
    return (
        second.phrase >= 0
        and first.reach < _WIDE <= first.reach + second.reach
        and max(len(first.stems), len(second.stems)) < min(len(first.stems | second.stems), 3)
        and not grammar.has_link(f"{first.text} {second.text}")
        and grammar.phrases.overlap(first.phrase, second.phrase) < 0.3
    )


def _halves(grammar: Grammar, subjects: list[tuple[Candidate, Array]]) -> Iterator[Candidate]:
    """Pairs of subjects that divide the texts: the nearer one lies, the farther the other."""
    single = [it for it in subjects if it[0].match > 0.22 and not grammar.has_link(it[0].text)]
    single.sort(key=lambda it: -it[0].score)
    for (first, near_first), (second, near_second) in combinations(single, 2):
        standard = unit_rows(np.array([near - near.mean() for near in (near_first, near_second)]))
        if (
            standard[0] @ standard[1] < -0.1
            and second.score > 0.55 * first.score
            and first.text != grammar.subjects[second.text]
            and second.text != grammar.subjects[first.text]
            and set(first.text.split()).isdisjoint(second.text.split())
        ):
            closeness = _of_most(np.maximum(near_first, near_second))
            yield replace(both(grammar, first, second, 0.68), closeness=closeness)


def _likeness(vectors: Array) -> float:
    """The mean cosine between two of these."""
    count, total = len(vectors), unit_rows(vectors).sum(axis=0)
    return float((total @ total - count) / (count * (count - 1))) if count > 1 else 1


def _of_most(closeness: Array) -> float:
    """A name that is very near to a few texts must not win by them."""
    return float(closeness.mean() - 0.3 * closeness.std())
