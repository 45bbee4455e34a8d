"""Each group's shortlist of phrases, judged by their words alone."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, rows_of
from gistmap.naming.grammar import Grammar, Kind, kind_of
from gistmap.naming.groups import Groups, best_of_each, family_totals, look_up
from gistmap.naming.word_classes import is_field


class Role(IntEnum):
    """What is being named."""

    TOPIC = 0
    SUBJECT = 1
    """A topic of mentions. Its name says what they speak of, and not what they say of it."""
    SUBTOPIC = 2


WEIGHTS: dict[str, tuple[float, float, float]] = {
    # For a topic, a subject and a subtopic.
    "match": (0.9, 0.9, 0.9),
    "reach": (0.65, 0.7, 0.6),
    "together": (0.55, 0.6, 0.35),
    "own": (0.25, 0.3, 0.1),
    "usual form": (0.2, 0.2, 0.2),
    "cut short": (-1.2, -1.2, -1.1),
    "bare": (-0.7, 0.0, -0.85),
    "modifier": (-0.8, -0.4, -0.6),
    "proper": (-0.4, -0.4, -0.4),
    "field": (0.35, 0.2, 0.4),
    "generic": (-1.0, -1.0, -0.6),
    "verdict": (-0.1, -0.6, 0.4),
    "sign": (-0.6, -0.8, -0.7),
    "foreign": (-1.5, -1.5, -1.5),
    Kind.NOUN: (0.0, 0.0, 0.0),
    Kind.QUALIFIED: (-0.25, -0.4, 0.05),
    Kind.LINKED: (-0.3, -0.5, -0.15),
    Kind.STATE: (-0.4, -0.8, -0.25),
    Kind.NEGATED: (-0.5, -0.8, -0.5),
    Kind.ACTION: (-0.55, -0.7, -0.35),
    Kind.EITHER: (-0.75, -0.8, -0.7),
    Kind.PREDICATE: (-0.9, -1.0, -0.55),
    Kind.QUALITY: (-1.9, -1.5, -1.15),
    Kind.VERB: (-3.5, -3.5, -3.5),  # a last resort
}
"""A phrase's score is its kind's weight, plus each sign from `_signs` times its weight.

The weights are rounded from a logistic ranker, fitted to model-labelled choices among phrases.
"""

NARROW = 0.35
"""A phrase of less reach may be true of only a part of its group."""
_EXAMINED = 32
_MOSTLY_DENIED = 0.6
_CHARACTER_WORTH = 0.6
"""One Chinese character is more often part of a word than a word."""
_LENGTH_DISCOUNT = 0.4
_ROUGH_SHARE = 0.4
_HASH = 1_000_003


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    reach: float = 0.0
    """The share of the group's texts that its rarest word is in."""
    stems: frozenset[int] = frozenset()
    phrase: int = -1
    """-1 for a name that the texts need not hold."""
    kind: Kind = Kind.NOUN
    texts: int = 0
    """How many of the group's texts use it, in any inflection or order."""
    parts: tuple["Candidate", ...] = ()
    """The X and Y of "X and Y"."""
    support: float = 0.0
    """The share of the group's texts that are about it, by the encoder."""


def ranked(options: list[Candidate]) -> list[Candidate]:
    return sorted(options, key=lambda option: (-option.score, option.text))


def shortlists(
    grammar: Grammar, groups: Groups, uses: Sparse, role: Role, family_of_group: Array | None
) -> list[list[Candidate]]:
    """Each group's phrases, best first. `uses` counts each group's texts that hold each phrase."""
    around = family_totals(grammar.phrases.counts, uses, family_of_group)
    entries = _entries(grammar, groups, uses, around)
    kinds = [kind_of(grammar.shape(it)) for it in grammar.phrases.words[entries.phrases].tolist()]
    entries = entries.take(np.flatnonzero([it is not None for it in kinds]))
    named = [it for it in kinds if it is not None]
    scores = np.array([WEIGHTS[kind][role] for kind in named])
    texts = list(map(grammar.phrases.plain, entries.phrases.tolist()))
    for name, values in _signs(grammar, entries, texts).items():
        scores += WEIGHTS[name][role] * values
    found: list[dict[int, Candidate]] = [{} for _ in groups.sizes]
    stems = grammar.stem_of_word[grammar.phrases.words[entries.phrases]].tolist()
    columns = (entries.rows, entries.keys, entries.phrases, entries.reach, entries.pooled, scores)
    rows, keys, phrases, reach, pooled, scored = (column.tolist() for column in columns)
    for it in np.argsort(-scores, kind="stable").tolist():
        if keys[it] not in found[rows[it]]:  # the best of its inflections and word orders
            own = frozenset(stems[it]) - {-1}
            found[rows[it]][keys[it]] = Candidate(
                texts[it], scored[it], reach[it], own, phrases[it], named[it], round(pooled[it])
            )
    return [list(each.values()) for each in found]


@dataclass(frozen=True, eq=False)
class _Entries:
    """Pairs of a group and a phrase."""

    rows: Array
    phrases: Array
    keys: Array
    """Equal for a group's phrases that differ only in inflection, order or small words."""
    match: Array
    """About the cosine between the phrase's words and the group's weights."""
    reach: Array
    counts: Array
    """The group's texts that use the phrase."""
    pooled: Array
    """`counts`, summed over the entries of one key."""
    holding: Array
    """The group's texts that use its rarest word."""
    around: Array
    """The texts that use the phrase, among all those that the group is compared with."""

    def take(self, places: Array) -> "_Entries":
        return _Entries(*(column[places] for column in vars(self).values()))


def _entries(grammar: Grammar, groups: Groups, uses: Sparse, around: Array) -> _Entries:
    """Each group's likeliest phrases. None comes from one text, or is what the texts deny."""
    least = np.clip(groups.sizes // 2, 1, 2 + groups.sizes // 300)
    kept = np.flatnonzero(uses.data >= least[rows_of(uses)])
    rows, phrases, counts = rows_of(uses)[kept], uses.indices[kept], uses.data[kept]
    words = grammar.phrases.words[phrases]
    stems = grammar.stem_of_word[words]
    characters = grammar.is_character[np.where(stems >= 0, words, -1)]
    weights = look_up(groups.weights, rows[:, None], stems)
    weights *= np.where(characters, _CHARACTER_WORTH, 1)
    match = weights.sum(axis=1) / np.maximum((stems >= 0).sum(axis=1), 1) ** _LENGTH_DISCOUNT
    reach = np.where(stems >= 0, look_up(groups.shares, rows[:, None], stems), 1).min(axis=1)
    reach = np.where(characters.any(axis=1), counts / groups.sizes[rows], reach)
    is_negative = grammar.is_negation[words].any(axis=1)
    marks = np.column_stack([np.sort(stems, axis=1), is_negative, rows]).astype(np.int64)
    keys = np.unique(marks @ _HASH ** np.arange(marks.shape[1]), return_inverse=True)[1]
    pooled, holding = np.bincount(keys, counts)[keys], reach * groups.sizes[rows]
    every = _Entries(rows, phrases, keys, match, reach, counts, pooled, holding, around[kept])
    denials = look_up(group_sums(grammar.negated, groups.labels, len(least)), rows, phrases)
    rough = match * (counts / groups.sizes[rows]) ** _ROUGH_SHARE
    rough *= (denials <= _MOSTLY_DENIED * counts) & ~grammar.repeats(stems)
    best = best_of_each(rows, rough, _EXAMINED)
    return every.take(best[rough[best] > 0])


def _signs(grammar: Grammar, entries: _Entries, texts: list[str]) -> dict[str, Array]:
    """What speaks for or against each phrase as its group's name."""
    phrases = entries.phrases
    words = grammar.phrases.words[phrases]
    lengths = (grammar.stem_of_word[words] >= 0).sum(axis=1)
    is_common = np.array([grammar.is_common(it) for it in words[:, 0].tolist()], bool)
    return {
        "match": np.log(entries.match),
        "reach": np.log(entries.reach),
        # Words that are frequent in the group but seldom side by side are not its phrase.
        "together": np.log(np.minimum(entries.pooled / (entries.holding + 1), 1)),
        "own": np.log(entries.counts / (entries.around + 0.5)),
        "usual form": np.log(entries.counts / entries.pooled),
        "cut short": np.maximum(grammar.phrases.enclosed[phrases] - 0.4, 0) / 0.6,
        # Short messages tell what happened to a thing, so its bare name says too little.
        "bare": (words[:, 1] < 0) & is_common & (not grammar.has_long_texts),
        # "Quantum" nearly always leans on the next word.
        "modifier": (words[:, 1] < 0) * np.maximum(1 - grammar.as_last[words[:, 0]] / 0.4, 0),
        "proper": np.array([it != it.lower() for it in texts], bool) & (grammar.language != "de"),
        "field": np.array(list(map(is_field, texts)), bool) & (grammar.language == "en"),
        "generic": grammar.is_generic[words].sum(axis=1) / lengths,
        "verdict": grammar.is_verdict[words].any(axis=1),
        "sign": grammar.is_sign[words].any(axis=1),
        "foreign": grammar.minorities.phrases[phrases],
    }
