"""Noticing that a file's lines are the fields of records, in a format that has no parser."""

import re
from collections import Counter
from itertools import combinations, pairwise

from gistmap.io.columns import count_words
from gistmap.io.records.speakers import is_field_name

_FIELD = re.compile(
    r"(?P<tag>[%.][A-Z0-9]|[A-Z][A-Z0-9])(?: +- | +|$)"
    r"|(?P<name>[^\W\d][\w/ .()-]{0,30}?)(?::\s|:$|：| ?= ?| +- )"
)
_FEWEST_RECORDS = 3
_FIELD_SHARE = 0.5
"""How many lines must have a label, not counting those that continue the line above."""
_ALTERNATION = 0.9
_MOST_LABELS = 12


def field_labels(sample: str) -> list[str]:
    """The labels of the fields, or none if the lines are not fields.

    Categories and log levels recur too, but in any order. Speakers may take turns, but are not
    called "Title" or "Date" and do not say only numbers.
    """
    lines = [(line, _FIELD.match(line)) for line in sample.split("\n") if line.strip()]
    fields = [match for _, match in lines if match]
    others = sum(not (match or line[0].isspace() or line[0].islower()) for line, match in lines)
    order = [match["tag"] or match["name"] for match in fields]
    common = Counter(order).most_common(_MOST_LABELS)
    labels = [label for label, count in common if count >= _FEWEST_RECORDS]
    if len(labels) < 2 or len(fields) < _FIELD_SHARE * (len(fields) + others):
        return []
    examples = dict(zip(reversed(order), reversed(fields), strict=True))
    clear = [label for label in labels if _is_field(examples[label])]
    are_fields = any(_alternate(order, pair) for pair in combinations(clear, 2))
    return labels if are_fields or _are_blocks(sample) else []


def _is_field(match: re.Match[str]) -> bool:
    value = match.string[match.end() :]
    is_number = bool(re.search(r"\d", value)) and not count_words(value)
    return bool(match["tag"]) or is_number or is_field_name(match["name"])


def _alternate(order: list[str], pair: tuple[str, str]) -> bool:
    """Whether two labels take turns, as two fields that every record has do."""
    changes = [this != that for this, that in pairwise(it for it in order if it in pair)]
    return sum(changes) >= _ALTERNATION * len(changes)


def _are_blocks(sample: str) -> bool:
    """Whether blank lines divide it into blocks that start with the same three labels."""
    blocks = re.split(r"\n\s*\n", sample.strip())
    found = (filter(None, map(_FIELD.match, block.split("\n"))) for block in blocks)
    starts = Counter(tuple(match[0] for match in matches)[:3] for matches in found)
    labels, count = starts.most_common(1)[0]
    return len(set(labels)) == 3 and count >= max(_FEWEST_RECORDS, len(blocks) / 2)
