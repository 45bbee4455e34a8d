"""Rows that the user has coded: reading them, learning from them, and checking the agreement."""

import re
from dataclasses import dataclass, replace

import numpy as np

from gistmap.arrays import Array, rank_in_group
from gistmap.edit.coding import quoted_parts
from gistmap.errors import GistmapError
from gistmap.io.documents import Documents
from gistmap.io.tables import name_key
from gistmap.mentions.clauses import Clauses
from gistmap.mentions.coding import CODED_FROM, HAS, LACKS, UNKNOWN, assign_codes, learn_lessons
from gistmap.mentions.logistic import chance
from gistmap.mentions.space import SubjectSpace
from gistmap.model.coder import Coder
from gistmap.model.mentions import CODING, GIVEN, Review, with_copies_coded
from gistmap.model.result import Result
from gistmap.seeds.seed import Seed, split_codes, tidy_name, united

_FOLDS = 5
_TO_CHECK = 200
_SURELY_WRONG = 0.9
_NO_CODE = re.compile(r"none|no codes?|other|n/?a|-+")
"""In a cell, this says that the row was read and has none of the codes."""


@dataclass(frozen=True, eq=False)
class Coded:
    seeds: tuple[Seed, ...]
    """The given seeds, then the codes that only the cells name."""
    rows: Array
    marks: Array
    """`rows` by `seeds`: `HAS` or `LACKS`."""
    texts: Array
    """For each of `rows`, its place among the unique raw texts."""


def read_coded(
    documents: Documents, column: str | None, seeds: tuple[Seed, ...], text_of_row: Array
) -> Coded | None:
    """From a column of codes, several to a cell and blank for a row that is not coded yet."""
    if column is None:
        return None
    known = {name_key(seed.name) for seed in seeds}
    cells = split_codes(documents.cells(column), [seed.name for seed in seeds])
    rows = [row for row, own in enumerate(cells) if own and text_of_row[row] >= 0]
    named = [
        [it for it in cells[row] if name_key(it) in known or not _NO_CODE.fullmatch(name_key(it))]
        for row in rows
    ]
    seeds = united(
        [*seeds, *(Seed(tidy_name(it)) for it in sorted({it for own in named for it in own}))]
    )
    if not any(named):
        raise GistmapError(
            f"No row has a code in the column {column!r}. Code some rows, as in 'Staff; Price', "
            "or name another column."
        )
    places = {name_key(seed.name): place for place, seed in enumerate(seeds)}
    marks = np.full((len(rows), len(seeds)), LACKS)
    for at, own in enumerate(named):
        marks[at, [places[name_key(tidy_name(it))] for it in own]] = HAS
    return Coded(seeds, np.array(rows), marks, text_of_row[rows])


def taught(
    coder: Coder, coded: Coded, sampled: Array, clauses: Clauses, space: SubjectSpace, points: Array
) -> tuple[Coder, Review]:
    """A coder that has learned from the coded rows, and how far it agrees with them.

    `clauses` are the parts of the `sampled` raw texts, and `points` their places in `space`.
    """
    inside = np.isin(coded.texts, sampled)
    places, marks = np.searchsorted(sampled, coded.texts[inside]), coded.marks[inside]
    known = np.full((len(sampled), len(coded.seeds)), UNKNOWN)
    np.maximum.at(known, places, marks)
    odds = coder.codebook.log_odds(clauses.corpus, points, space)

    def by_document(known: Array) -> tuple[Array, Array]:
        """Which codes each document gets, and its best chance of each."""
        lessons = learn_lessons(known, odds, clauses, space, points)
        learned, firsts = (
            lessons.log_odds(odds, clauses, space, points),
            np.unique(clauses.documents, return_index=True)[1],
        )
        given = np.maximum.reduceat(assign_codes(learned), firsts) > 0
        return given, chance(np.maximum.reduceat(learned, firsts))

    lessons = learn_lessons(known, odds, clauses, space, points)
    is_coded = known[:, 0] != UNKNOWN
    folds = np.where(is_coded, np.cumsum(is_coded) % _FOLDS, -1)
    given, chances = np.zeros(known.shape, bool), np.zeros(known.shape)
    for fold in np.unique(folds).tolist():
        held = folds == fold
        found = by_document(np.where(held[:, None], UNKNOWN, known))
        given[held], chances[held] = found[0][held], found[1][held]
    truth, guess = marks == HAS, given[places]
    counts = (
        np.stack([(truth & guess), (~truth & guess), (truth & ~guess), (~truth & ~guess)])
        .sum(axis=1)
        .T
    )
    return replace(coder, lessons=lessons), Review(counts, *_to_check(known, chances, sampled))


def with_coded_rows(result: Result, coded: Coded | None, text_of_row: Array) -> Result:
    """With the coded rows, and documents that are a seed's example, keeping their codes."""
    seed_of = {text.strip(): at for at, seed in enumerate(result.seeds) for text in seed.examples}
    texts = result.documents.texts if seed_of else []
    said = [
        (row, seed_of[it], HAS) for row, it in enumerate(map(str.strip, texts)) if it in seed_of
    ]
    examples = len(said)
    if coded:
        said += [
            (int(coded.rows[at]), code, mark) for (at, code), mark in np.ndenumerate(coded.marks)
        ]
    codings = np.zeros(len(said), CODING)
    codings["row"], codings["leaf"], codings["has"] = np.array(said, int).reshape(-1, 3).T
    codings["leads"][:examples] = True
    codings = codings[result.parts.per_document[codings["row"]] > 0]
    codings["origin"] = GIVEN
    has = codings[codings["has"]]
    codings["part"][codings["has"]] = quoted_parts(result, has["row"], has["leaf"])
    review = result.review
    if review:
        places, first_rows = np.unique(text_of_row, return_index=True)
        review = replace(review, rows=first_rows[np.searchsorted(places, review.rows)])
    keys = result.parts.keys
    return replace(result, codings=with_copies_coded(codings, keys, keys), review=review)


def _to_check(known: Array, chances: Array, sampled: Array) -> tuple[Array, Array, Array]:
    """Coded texts that the model firmly disputes, then those that it is least sure of, by turns
    for each code. Gives their raw texts, the code in question, and its chance."""
    disputed = np.where(known == HAS, 1 - chances, chances) >= _SURELY_WRONG + 0.08 * (known == HAS)
    doubt = np.where(
        known == UNKNOWN, -np.abs(chances - CODED_FROM), np.where(disputed, 1, -np.inf)
    )
    codes, doubt = doubt.argmax(axis=1), doubt.max(axis=1)
    order = np.lexsort((-doubt, rank_in_group(codes, doubt), doubt < 1))
    order = order[np.isfinite(doubt[order])][:_TO_CHECK]
    return sampled[order], codes[order], chances[order, codes[order]].round(3)
