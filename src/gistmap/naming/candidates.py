"""Each group's shortlist of phrases, judged by their words alone."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gistmap.arrays import Array, Sparse, rows_of
from gistmap.naming.grammar import Grammar
from gistmap.naming.groups import Groups, best_of_each, look_up
from gistmap.naming.shapes import FOREIGN, NOUN_PHRASES, STATE

_EXAMINED = 32
_KEPT = 14
_REACH = 0.15
_OWN = 0.13
_FOREIGN = 0.45
"""A name in another of the corpus's languages is a last resort."""
_COMMON_WORD = 0.88
"""One common word says less than a name or a phrase."""
_BARE_WORD = 0.71
"""Less still of short messages, which tell what happened to the thing."""


@dataclass(frozen=True)
class Candidate:
    text: str
    match: float
    """About the cosine between its words and the group's weights."""
    reach: float
    """The share of the group's texts that its rarest word is in."""
    form: float
    """How well it reads as a name, up to 1."""
    stems: frozenset[int] = frozenset()
    phrase: int = -1
    """-1 for a name that the texts need not hold."""
    shape: str = ""
    parts: tuple["Candidate", ...] = ()
    """The X and Y of "X and Y"."""
    gloss: str = ""
    """What the encoder reads, if more than `text`."""
    closeness: float = 0.0
    """To the group's texts, by the encoder."""

    @property
    def score(self) -> float:
        return float((self.match + self.closeness) * self.form * self.reach**_REACH)

    @property
    def is_guess(self) -> bool:
        """Whether neither the texts' words nor their meaning bear it out."""
        if self.gloss:
            return self.score < 0.3 and self.match < 0.15
        return self.score < 0.22 and self.reach < 0.1


def ranked(options: list[Candidate]) -> list[Candidate]:
    return sorted(options, key=lambda option: (-option.score, option.text))


def shortlists(
    grammar: Grammar, groups: Groups, uses: Sparse, around: Array
) -> list[list[Candidate]]:
    """Each group's phrases, best first.

    `uses` counts each group's texts that hold each phrase, and `around`, for each of its entries,
    the texts that do among all those compared.
    """
    phrases, stem_of_word = grammar.phrases, grammar.stem_of_word
    least = np.minimum(groups.sizes // 30, 2 + groups.sizes // 300)
    entries = np.flatnonzero(uses.data >= least[rows_of(uses)])
    rows, numbers, counts = rows_of(uses)[entries], uses.indices[entries], uses.data[entries]
    words = phrases.words[numbers]
    stems = stem_of_word[words]
    characters = grammar.is_character[np.where(stems >= 0, words, -1)]
    lengths = (stems >= 0).sum(axis=1)
    weights = look_up(groups.weights, rows[:, None], stems) * (1 - 0.4 * characters)
    match = weights.sum(axis=1) / np.maximum(lengths, 1) ** 0.4
    if grammar.has_long_texts:  # a long phrase is then one story among many
        match *= 0.9 ** np.maximum(lengths - 2, 0)
    share = counts / groups.sizes[rows]
    reach = np.where(stems >= 0, look_up(groups.shares, rows[:, None], stems), 1).min(axis=1)
    reach = np.where(characters.any(axis=1), share, reach)

    # Words that are frequent in the group but seldom side by side are not its phrase.
    usual = np.minimum(share / (reach + 1 / groups.sizes[rows]), 1)
    form = usual ** np.where(words[:, 2] < 0, 0.1, 0.14)
    # A phrase that other groups use as much does not tell this one apart.
    form *= (counts / (around[entries] + 0.5)) ** (_OWN * (1 + 0.5 * (lengths == 1)))
    form *= 1 - np.clip(phrases.enclosed[numbers] - 0.5, 0, 0.4)
    form *= np.where(grammar.minorities.phrases[numbers], _FOREIGN, 1)
    rough = match * reach**_REACH
    # What one text says can name a group only in words that another uses too.
    rough *= np.round(reach * groups.sizes[rows]) >= np.minimum(groups.sizes[rows] // 6, 2)
    best = best_of_each(rows, rough * form, _EXAMINED)
    best = best[rough[best] > 0]
    examined = [[word for word in row if word >= 0] for row in words[best].tolist()]
    shapes = np.array(list(map(grammar.shape, examined)), object)
    form[best] *= list(map(grammar.fit, examined, shapes))
    shapes[grammar.minorities.phrases[numbers[best]]] = FOREIGN
    order = best_of_each(rows[best], (rough * form)[best], _KEPT)
    order = order[form[best[order]] > 0]

    found: list[list[Candidate]] = [[] for _ in groups.sizes]
    columns = (each[best[order]].tolist() for each in (rows, numbers, stems, match, reach, form))
    for shape, row, phrase, own, matched, reached, fit in zip(shapes[order], *columns, strict=True):
        text, content = phrases.plain(phrase), frozenset(own) - {-1}
        if len(content) == 1 and text.islower() and shape != STATE and text not in grammar.subjects:
            is_vague = not grammar.has_long_texts and grammar.is_common(phrases.words[phrase, 0])
            fit *= _BARE_WORD if is_vague else _COMMON_WORD
        found[row].append(Candidate(text, matched, reached, fit, content, phrase, shape))
    return [_distinct(each) for each in found]


def _distinct(shortlist: list[Candidate]) -> list[Candidate]:
    """One of each phrase's inflections: the best, or else its plural."""
    kept: dict[tuple[frozenset[int], str], Candidate] = {}
    for it in shortlist:
        best = kept.setdefault((it.stems, it.shape), it)
        if it.text == f"{best.text}s" and len(it.stems) > 1 and it.score > 0.8 * best.score:
            kept[it.stems, it.shape] = replace(best, text=it.text, phrase=it.phrase)
    return list(kept.values())


def problems(grammar: Grammar, shortlist: list[Candidate], complaining: float) -> list[Candidate]:
    """A name like "Transfer problems", for texts that complain of one thing in different ways."""
    things = [it for it in shortlist if it.shape in NOUN_PHRASES and it.reach >= 0.6]
    things = [it for it in things if not it.text.endswith("s")]
    thing = max(things, key=lambda it: len(it.stems), default=None)
    if thing is None or complaining < 0.5:
        return []
    text = grammar.phrases.written(thing.phrase)
    text = text.replace(" ", "-") if thing.shape.endswith("u") else text  # "top-up"
    return [replace(thing, text=f"{text} problems", form=1.1 * thing.form, phrase=-1, shape="")]


def pairs(grammar: Grammar, shortlist: list[Candidate]) -> list[Candidate]:
    """The best "X and Y": two noun phrases of like weight that different texts use."""
    parts = [it for it in shortlist if it.shape in NOUN_PHRASES and it.reach >= 0.1][:6]
    found = []
    for first, second in combinations(parts, 2):
        if first.reach > 0.7 or first.stems & second.stems or second.score < 0.55 * first.score:
            continue
        overlap = grammar.phrases.overlap(first.phrase, second.phrase)
        if overlap < 0.3:
            length = len(first.stems) + len(second.stems)
            found.append(both(grammar, first, second, 0.82 * (1 - overlap) * 0.96 ** (length - 2)))
    wide = [it for it in found if grammar.has_long_texts or it.reach >= 0.3]
    return sorted(wide, key=lambda it: -it.score)[:2]


def both(grammar: Grammar, first: Candidate, second: Candidate, form: float) -> Candidate:
    """Two names as one, as if they had nothing in common."""
    return Candidate(
        grammar.enumerate([first.text, second.text]),
        match=(first.match + second.match) / 2**0.5,
        reach=min(first.reach + second.reach, 1),
        form=form * min(first.form, second.form),
        stems=first.stems | second.stems,
        parts=(first, second),
    )
