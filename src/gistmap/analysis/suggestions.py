"""Which of a table's columns plainly hold ratings, dates or groups."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from gistmap.analysis.groups import BLANK, cut_into_groups
from gistmap.errors import GistmapError
from gistmap.io.arrow import take
from gistmap.io.dates import ORDERS, are_years, parse_dates
from gistmap.io.documents import OPENING, PATH, PLACE, Documents
from gistmap.io.scores import USUAL_TOPS, parse_scores

_TRIAL_ROWS = 1000
_MOSTLY = 0.8
_MOST_STEPS = 110  # 0 to 100, and some spellings of "no answer"
_MOST_GROUPS, _LEAST_PER_GROUP, _LONGEST_VALUE = 30, 10, 60
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_RATING_NAME = re.compile(
    r"ratings?|score|stars?|nps|csat|satisfaction|bewertung|sterne|note|nota|voto|étoiles|"
    r"estrellas|valoración|puntuación|评分|評価"
)
_CODE_NAME = re.compile(
    r"id|code|label|class|category|type|group|cluster|topic|region|store|shop|site|team|wave|"
    r"version|day|weekday|week|month|page|issue|volume|count|number|num|no|n|quantity|qty|size"
)
_DATE_NAME = re.compile(r"date|time|timestamp|created|published|year|py|yr|datum|jahr|fecha|año")


@dataclass(frozen=True)
class Suggestions:
    """Names of columns, in the table's order. None is in two lists."""

    scores: tuple[str, ...]
    dates: tuple[str, ...]
    groups: tuple[str, ...]


def suggest_columns(documents: Documents) -> Suggestions:
    """The columns to offer for `score`, `date` and `groups`, going by a sample of the rows."""
    rows = np.random.default_rng(0).choice(len(documents), min(len(documents), _TRIAL_ROWS), False)
    sample = Documents(take(documents.table, np.sort(rows)), [])
    taken = {*documents.text_columns, documents.id_column, PATH, PLACE, OPENING}
    found: dict[str, list[str]] = {"scores": [], "dates": [], "groups": []}
    for name in documents.table.column_names:
        cells = [] if name in taken else [it for it in sample.cells(name) if it.strip()]
        if cells and np.median(list(map(len, cells))) <= _LONGEST_VALUE:
            tests = {"scores": _are_ratings, "dates": _are_dates, "groups": _are_groups}
            if kind := next((kind for kind, test in tests.items() if test(name, cells)), None):
                found[kind].append(name)
    return Suggestions(**{kind: tuple(names) for kind, names in found.items()})


def _says(name: str, words: re.Pattern[str]) -> bool:
    return any(words.fullmatch(word.lower()) for word in _WORD.findall(name))


def _are_ratings(name: str, cells: list[str]) -> bool:
    if len(set(cells)) > _MOST_STEPS:
        return False
    try:
        scale = parse_scores(cells, name)
    except GistmapError:
        return False
    steps = np.unique(scale.values[~np.isnan(scale.values)])
    if scale.is_marked or (_says(name, _RATING_NAME) and 0 <= steps[0] < steps[-1] <= 100):
        return True
    is_scale = steps[0] in (0, 1) and steps[-1] in USUAL_TOPS and not (2 * steps % 1).any()
    return is_scale and 2 * len(steps) > steps[-1] and not _says(name, _CODE_NAME)


def _are_dates(name: str, cells: list[str]) -> bool:
    # Many amounts would pass for a spreadsheet's count of days, or for Unix time.
    if all(it.replace(".", "", 1).isdecimal() for it in cells) and not _says(name, _DATE_NAME):
        is_recent = all(1900 < float(it) < 2100 for it in cells)
        return is_recent and are_years(cells) and 1 < len(set(cells)) <= len(cells) / 2
    for order in ORDERS:
        with suppress(GistmapError):
            dates = parse_dates(cells, name, order)
            known = dates[~np.isnat(dates)]
            return len(known) >= _MOSTLY * len(cells) and known.min() < known.max()
    return False


def _are_groups(name: str, cells: list[str]) -> bool:
    most = min(_MOST_GROUPS, len(cells) // _LEAST_PER_GROUP)
    if len({it.strip().lower() for it in cells}) > most:
        return False
    return len(set(cut_into_groups(cells)[0]) - {BLANK}) > 1
