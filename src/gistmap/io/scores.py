"""Reading a column of scores as people write them: stars, numbers or ordered labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.ordinal import is_non_answer, number_labels, strength
from gistmap.io.tables import listing

_LONGEST = 80
_STARS = re.compile(r"([★⭐🌟*]*)(½?)([☆✩]*)")
_DIGITS = r"\d+(?:[.,'’ ]\d{3})*(?:[.,]\d+)?(?:e[+-]?\d+)?|[.,]\d+"
_SCORE = re.compile(
    rf"""(?P<before>\D*?) (?<![\w-]) (?P<sign>[+-]?) (?P<currency>[$€£¥]?) (?P<digits>{_DIGITS})
    (?: \D*? (?:/|\b(?:of|von|sur|de|su|van|av|af)\b) \s* (?P<top>\d+)(?:[.,]0)? )?
    (?![km]\b) (?P<after>\D*)""",
    re.VERBOSE,
)
_MISSING_CODE = re.compile(r"-1|[89]|-?(9+[789]|7{2,}|8{2,}|6{2,})|-[789]")
"""What survey programs write for "no answer"."""
USUAL_TOPS = (5, 7, 10)
_STRAYS = 0.01
"""The share of the filled cells that may be slips of the keyboard."""
_MOST_PLACEHOLDERS = 3


@dataclass(frozen=True, eq=False)
class Scale:
    """A column read as scores."""

    values: Array
    """For each row; NaN where it has no score."""
    left_out: Counter[str]
    """The cells that are neither blank nor scores, with their numbers of rows."""
    labels: dict[str, int]
    """The number that each label was given, lowest first; empty for a column of numbers."""
    is_marked: bool
    """Whether the cells themselves say that they are ratings, as "4/5" and "Very good" do."""

    @property
    def legend(self) -> str:
        """Such as "1 = Poor, 2 = Fair, 3 = Good"."""
        return ", ".join(f"{number} = {label}" for label, number in self.labels.items())


class _Number(NamedTuple):
    sign: str
    digits: str
    top: str
    """The 5 of "4/5"; often blank."""
    words: str
    """A unit or a label."""


def parse_scores(cells: Sequence[str], name: str) -> Scale:
    """The scores in the column `name`, or an error that says why it holds none."""
    sizes = Counter(cells)
    filled = {cell: size for cell, size in sizes.items() if cell.strip() not in ("", "nan", "NaN")}
    if not filled:
        raise GistmapError(f"The score column {name!r} is empty. Name another with --score.")
    numbers = {cell: number for cell in filled if (number := _read_number(cell))}
    others = {
        cell: size for cell, size in filled.items() if cell not in numbers and not _is_blank(cell)
    }
    strengths = {cell: strength(cell) if len(cell) <= _LONGEST else None for cell in others}
    known = {cell: it for cell, it in strengths.items() if it is not None}
    labels: dict[str, int] = {}
    if sum(map(filled.__getitem__, known)) > _STRAYS * sum(filled.values()):
        _check_only_labels(filled, known, [*numbers, *others], name)
        steps = number_labels(known.values())
        scores = {cell: float(steps[it]) for cell, it in known.items()}
        commonest = {steps[known[it]]: it.strip() for it in sorted(known, key=filled.__getitem__)}
        labels = {commonest[step]: step for step in sorted(commonest)}
    else:
        _check_mostly_numbers(filled, others, numbers, name)
        scores = _within_scale(_as_values(numbers, name), filled)
    if len(set(scores.values())) < 2:
        raise GistmapError(
            f"The column {name!r} has fewer than two different scores, so there is nothing to "
            "explain. Name another with --score."
        )
    return Scale(
        np.array([scores.get(cell, np.nan) for cell in cells]),
        Counter({cell: size for cell, size in filled.items() if cell not in scores}),
        labels,
        len(labels) > 2 or any(it.top or "star" in it.words for it in numbers.values()),
    )


def _is_blank(cell: str) -> bool:
    """Also "n/a", "99 = Don't know" and a row of empty stars."""
    return len(cell) <= _LONGEST and is_non_answer(re.sub(r"^\W*\d+\W+(?=\w)", "", cell))


def _read_number(cell: str) -> _Number | None:
    if cell.isascii() and cell.replace(".", "", 1).isdecimal():
        return _Number("", cell, "", "")
    stars = _STARS.fullmatch(re.sub(r"[\s\ufe0f]", "", cell))
    if stars and (stars[1] or stars[2]):
        return _Number("", f"{len(stars[1])}{'.5' * len(stars[2])}", "", "stars")
    text = unicodedata.normalize("NFKC", cell.replace("½", ".5")).strip().lower()
    found = _SCORE.fullmatch(text.replace("−", "-")) if len(text) <= _LONGEST else None
    if not found:
        return None
    words = re.sub(r"[^\w%$€£¥]", "", found["before"] + found["currency"] + found["after"])
    if re.search(r"\w", words) and is_non_answer(found["before"] + found["after"]):
        return None
    return _Number(found["sign"], re.sub("['’ ]", "", found["digits"]), found["top"] or "", words)


def _check_only_labels(
    filled: Mapping[str, int], known: Collection[str], cells: list[str], name: str
) -> None:
    """A step of the scale that was dropped unread would shift every mean."""
    unknown = sorted((it for it in cells if it not in known), key=lambda it: -filled[it])
    unknown = [it for it in unknown if not _MISSING_CODE.fullmatch(it.strip())]
    if sum(filled[it] for it in unknown) > _STRAYS * sum(filled.values()):
        raise GistmapError(
            f"In the score column {name!r}, it is not clear where {listing(unknown, 3)} would "
            f"stand among {listing(sorted(known), 3)}.\n"
            'Write a number in front of each label, as in "1 Poor", and leave non-answers blank.'
        )


def _check_mostly_numbers(
    filled: Mapping[str, int], others: Mapping[str, int], numbers: Collection[str], name: str
) -> None:
    """A few placeholders such as "not rated yet" may fill much of a good column."""
    are_many = sum(others.values()) > 10 * _STRAYS * sum(filled.values())
    if others and (not numbers or (len(others) > _MOST_PLACEHOLDERS and are_many)):
        common = sorted(others, key=lambda it: -others[it])
        raise GistmapError(
            f"The column {name!r} holds values such as {listing(common[:3])}, which are neither "
            "numbers nor the labels of a known scale.\nName another column with --score, compare "
            'its values with --group, or write a number in front of each label, as in "1 Poor".'
        )


def _as_values(numbers: Mapping[str, _Number], name: str) -> dict[str, float]:
    """Each cell's value, but for those above their own top, as "6/5" is."""
    point = _decimal_mark({it.digits for it in numbers.values()}, name)
    thousands = ",."[point == ","]
    values, by_words = {}, defaultdict(set)
    for cell, number in numbers.items():
        # Where both marks are in use for decimals, only three digits make thousands.
        digits = re.sub(rf"\{thousands}(?=\d{{3}}(?!\d))", "", number.digits).replace(",", ".")
        value = float(number.sign + digits) if digits.count(".") < 2 else np.nan
        if np.isfinite(value) and value <= float(number.top or "inf"):
            values[cell] = value
            by_words[number.words].add(value)
    # Words that go with several numbers are a unit, and not a label.
    units = {words[:3]: words for words, own in by_words.items() if words and len(own) > 1}
    tops = {f"out of {it.top}" for it in numbers.values() if it.top}
    for kinds in (sorted(units.values()), sorted(tops)):
        if len(kinds) > 1:
            raise GistmapError(
                f"The score column {name!r} mixes {listing(kinds, 3)}. Put its values on one scale."
            )
    return values


def _decimal_mark(numbers: Collection[str], name: str) -> str:
    """A point or a comma, going by the whole column: "1,250" alone could be either."""
    marked = sorted(it for it in numbers if not it.isdecimal())
    for mark, other in (".,", ",."):
        proof = rf"\{mark}(?!\d{{3}}(?!\d))|^(0|\d{{4,}})?\{mark}|\{other}\d{{3}}[.,]\d"
        if any(re.search(proof, it) for it in marked):
            return mark
    if not marked:
        return "."
    mark = "," if "," in marked[0] else "."
    largest = max((float(it) for it in numbers if it.isdecimal()), default=None)
    if largest is None and mark == ",":
        raise GistmapError(
            f"In the score column {name!r}, the comma of {marked[0]!r} could mark thousands or "
            "decimals. Write the numbers without it, or with a decimal point."
        )
    return ".,"[mark == "."] if largest and 100 <= largest < 1000 else mark


def _within_scale(values: dict[str, float], sizes: Mapping[str, int]) -> dict[str, float]:
    """Without codes for "no answer", such as -1 and 99, and without strays beyond a rating."""
    rows: Counter[float] = Counter()
    for cell, value in values.items():
        rows[value] += sizes[cell]
    codes = {it for it in rows if it.is_integer() and _MISSING_CODE.fullmatch(str(int(it)))}
    plain = rows.keys() - codes
    if len(plain) < 2:
        return values
    low, top = min(plain), _top_of_rating(rows, plain)
    high, reach = (top, 1) if top else (max(plain), max(max(plain) - low, max(plain)))
    # Beside -2, or in a scale as short as -1 to 1, -1 is a step like the others.
    is_signed = low < 0 or (low == 0 and high < 3)
    for code in sorted(codes, key=abs):
        if low - reach <= code <= high + reach and (code > 0 or is_signed):
            low, high = min(low, code), max(high, code)
    return {cell: value for cell, value in values.items() if low <= value <= high}


def _top_of_rating(rows: Counter[float], plain: Collection[float]) -> int | None:
    """The last step, if the values run 1, 2, ... to at most 10, and next to none lie beyond."""
    top = next(step for step in count() if step + 1 not in rows)
    beyond = sum(rows[it] for it in plain if it > top)
    may_stray = top in USUAL_TOPS and all(it.is_integer() for it in plain)
    return top if 2 <= top <= 10 and beyond <= may_stray * _STRAYS * rows.total() else None
