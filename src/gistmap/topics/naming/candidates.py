"""Each group's shortlist of phrases, judged by their words alone."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gistmap.arrays import Array, Sparse
from gistmap.topics.naming.grammar import Grammar, fitness
from gistmap.topics.naming.groups import Groups, best_of_each, look_up, rows_of

_EXAMINED = 40
_KEPT = 18
_REACH = 0.15
_OWN = 0.13
NOUN_PHRASES = ("N", "NN", "AN", "Nu", "HH")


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


def shortlists(
    grammar: Grammar, groups: Groups, uses: Sparse, around: Array
) -> list[list[Candidate]]:
    """Best first. `uses` counts each group's texts that hold each phrase.

    `around` counts, for each entry of `uses`, the texts that hold it among all those compared.
    """
    phrases = grammar.phrases
    rows, numbers, counts = rows_of(uses), uses.indices, uses.data
    stem_of_word = _stem_of_word(grammar)
    # What one text says cannot name a large group.
    kept = counts >= np.minimum(groups.sizes // 6, 2 + groups.sizes // 300)[rows]
    kept &= (stem_of_word[phrases.words[numbers, :2]] >= 0).any(axis=1)
    rows, numbers, counts = rows[kept], numbers[kept], counts[kept]
    # A phrase that other groups use as much does not tell this one apart.
    own = (counts / (around[kept] + 0.5)) ** _OWN
    words = phrases.words[numbers]
    stems = stem_of_word[words]
    characters = grammar.is_character[np.where(stems >= 0, words, -1)]
    match = _match(look_up(groups.weights, rows[:, None], stems) * (1 - 0.4 * characters), stems)
    shares = np.where(stems >= 0, look_up(groups.shares, rows[:, None], stems), 1)
    reach = np.where(characters.any(axis=1), counts / groups.sizes[rows], shares.min(axis=1))
    # Words that are frequent in the group but seldom side by side are not its phrase.
    usual = np.minimum(counts / (reach * groups.sizes[rows] + 1), 1)
    usual **= np.where(words[:, 2] < 0, 0.1, 0.14)
    whole = own * usual * (1 - np.clip(phrases.enclosed[numbers] - 0.5, 0, 0.4))
    rough = match * reach**_REACH
    best = best_of_each(rows, rough * whole, _EXAMINED)
    shapes = [grammar.shape(row) for row in words[best].tolist()]
    form = whole[best] * np.array([fitness(shape) for shape in shapes])
    found: list[list[Candidate]] = [[] for _ in groups.sizes]
    for place in best_of_each(rows[best], rough[best] * form, _KEPT).tolist():
        entry = best[place]
        if form[place] * match[entry] > 0:
            phrase = int(numbers[entry])
            facts = (float(match[entry]), float(reach[entry]), float(form[place]))
            content = frozenset(stems[entry].tolist()) - {-1}
            candidate = Candidate(phrases.plain(phrase), *facts, content, phrase, shapes[place])
            if len(content) == 1 and candidate.text.islower():  # one common word says little
                candidate = replace(candidate, form=0.93 * candidate.form)
            found[rows[entry]].append(candidate)
    return [_distinct(each) for each in found]


def _distinct(shortlist: list[Candidate]) -> list[Candidate]:
    """One of each phrase's inflections: the best, or else its plural."""
    kept: dict[tuple[frozenset[int], str], Candidate] = {}
    for it in shortlist:
        best = kept.setdefault((it.stems, it.shape), it)
        if it.text == f"{best.text}s" and len(it.stems) > 1 and it.score > 0.9 * best.score:
            kept[it.stems, it.shape] = replace(best, text=it.text, phrase=it.phrase)
    return list(kept.values())


def pairs(grammar: Grammar, shortlist: list[Candidate]) -> list[Candidate]:
    """The best "X and Y": two noun phrases of like weight that different texts use."""
    parts = [it for it in shortlist if it.shape in NOUN_PHRASES and it.reach >= 0.1][:6]
    found = []
    for first, second in combinations(parts, 2):
        if first.reach > 0.7 or first.stems & second.stems or second.score < 0.55 * first.score:
            continue
        overlap = grammar.phrases.overlap(first.phrase, second.phrase)
        if overlap < 0.3:
            text = grammar.enumerate([first.text, second.text])
            match, reach = (first.match + second.match) / 2**0.5, min(first.reach + second.reach, 1)
            form = 0.82 * (1 - overlap) * min(first.form, second.form)
            stems = first.stems | second.stems
            found.append(Candidate(text, match, reach, form, stems, parts=(first, second)))
    return sorted(found, key=lambda it: -it.score)[:2]


def _stem_of_word(grammar: Grammar) -> Array:
    """-1 for function words, and for the padding that ends a phrase."""
    openings = grammar.phrases.openings
    padding = len(openings.vocabulary) - len(openings.corpus.words) + 1
    return np.pad(openings.corpus.stem_of_word, (0, padding), constant_values=-1)


def _match(weights: Array, stems: Array) -> Array:
    ordered = np.sort(stems, axis=1)
    repeats = ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any(axis=1)
    length = np.maximum((stems >= 0).sum(axis=1), 1)
    return np.asarray(~repeats * weights.sum(axis=1) / length**0.4)
