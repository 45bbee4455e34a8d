"""Detecting the separator and quoting of delimited text, and parsing its records."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from gistmap.io.columns import count_words
from gistmap.io.header import is_name
from gistmap.io.limits import DOCUMENT_BYTES, check_size

SAMPLE_RECORDS = 200
NO_SEPARATOR = "\x1f"
"""The separator of a table with one column: a character that text does not hold."""

_FEWEST_RECORDS = 10
_SEPARATORS = "\t,;|"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    escape: str | None = None
    padded: bool = False
    """A space follows each separator."""

    def parse(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=self.padded,
            strict=True,
        )


@dataclass(frozen=True, slots=True)
class Record:
    cells: list[str]
    text: str
    """The record's lines, unparsed."""
    fault: str | None = None
    """Either "stray", for a quote out of place, or "open", for one that the line leaves open."""


def split_lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline="")


def records(lines: Iterable[str], dialect: Dialect, is_cut: bool = False) -> Iterator[Record]:
    """Parse strictly. A badly quoted line is a record alone, and cannot swallow later ones.

    With `is_cut`, the lines are only the start of a file, so an unfinished last record is dropped.
    """
    csv.field_size_limit(max(csv.field_size_limit(), 2 * DOCUMENT_BYTES))
    unread, again = iter(lines), deque[str]()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(unread, ""):
            size = len(line) + (size if taken else 0)
            check_size(size, DOCUMENT_BYTES, "a row (is a quote left open?)")
            taken.append(line)
            yield line

    while True:
        try:
            for cells in dialect.parse(feed()):
                yield Record(cells, "".join(taken))
                taken.clear()
            return
        except csv.Error as error:
            if is_cut and "end of data" in str(error):
                return
            line, *later = taken
            again.extendleft(reversed(later))
            taken.clear()
            is_open = bool(later) or line.count(dialect.quote or '"') % 2
            yield Record(_split_leniently(line, dialect), line, "open" if is_open else "stray")


def _split_leniently(line: str, dialect: Dialect) -> list[str]:
    """The cells of a badly quoted line. Quotes count only where they enclose a whole cell."""
    separator, quote = re.escape(dialect.separator), dialect.quote or '"'
    quotes_a_word = f"[^{quote}]*[^{quote} ]{quote} +[^{separator} ]"  # As in: "this" or "that"
    inner = f"(?!{quotes_a_word})(?:(?!{separator}{quote}).)*?"
    end = f"(?={separator}|$)" if dialect.padded else f"(?={separator}(?! )|$)"
    cell = f"{separator}(?: *{quote}({inner}){quote} *{end}|([^{separator}]*))"
    found = re.findall(cell, dialect.separator + line.rstrip("\r\n"))
    return [enclosed.replace(2 * quote, quote) or bare for enclosed, bare in found]


def declared_separator(sample: str) -> tuple[str | None, str]:
    """The separator that Excel's `sep=;` line declares, and that line."""
    match = _DECLARATION.match(sample)
    return (match[1], match[0]) if match else (None, "")


def sniff(
    sample: str, separator: str | None = None, may_be_prose: bool = False, is_cut: bool = False
) -> Dialect | None:
    """The dialect that gives the most regular table; None if there seems to be one column.

    With `may_be_prose`, the evidence for a table must be stronger.
    `is_cut` is as in `records`.
    """
    quotes = (
        ["'", '"']
        if _count_quoted_cells(sample, "'") > max(_count_quoted_cells(sample, '"'), 1)
        else ['"']
    )
    candidates = []
    for each in separator or [each for each in _SEPARATORS if each in sample]:
        candidates += [Dialect(each, quote) for quote in quotes]
        candidates += [Dialect(each, quote, "\\") for quote in quotes if f"\\{quote}" in sample]
        if each == "\t":
            candidates.append(Dialect(each, None))
        elif f"{each} " in sample:
            candidates.append(Dialect(each, padded=True))
    scores = {dialect: _regularity(sample, dialect, may_be_prose, is_cut) for dialect in candidates}
    best = max(scores, key=scores.__getitem__, default=None)
    return (
        best if best and (separator or scores[best][0] >= (0.9 if may_be_prose else 0.6)) else None
    )


def has_enough_records(sample: str) -> bool:
    """Whether a file's start shows its dialect, or ends inside one of the first quoted cells."""
    parses = (records(split_lines(sample), Dialect(each), is_cut=True) for each in _SEPARATORS)
    return all(next(islice(each, _FEWEST_RECORDS, None), None) for each in parses)


def _count_quoted_cells(sample: str, quote: str) -> int:
    opening = re.findall(f"(?:^|[{_SEPARATORS}]){quote}", sample, re.MULTILINE)
    closing = re.findall(f"{quote}(?:[{_SEPARATORS}\r]|$)", sample, re.MULTILINE)
    return min(len(opening), len(closing))


def _regularity(
    sample: str, dialect: Dialect, may_be_prose: bool, is_cut: bool
) -> tuple[float, ...]:
    """How well the dialect fits the sample, from 0 to 1, followed by tie-breakers."""
    found = islice(records(split_lines(sample), dialect, is_cut), SAMPLE_RECORDS)
    rows = [row for row in found if row.cells]
    split = [row for row in rows if len(row.cells) > 1]
    if not split:
        return (0,)
    width = Counter(len(row.cells) for row in split).most_common(1)[0][0]
    top = next(row for row in split if len(row.cells) == width)
    is_named = _has_names(top) and rows.index(top) < 10
    if is_named:  # Rows above a header are titles.
        rows, split = rows[rows.index(top) :], split[split.index(top) :]
    even = sum(len(row.cells) == width and not row.fault for row in split) / len(rows)
    fit = (even + len(split) / len(rows)) / 2
    # In prose a space follows a comma, and in a table hardly ever.
    like_prose = sum(is_spaced(row, dialect.separator) for row in split) > len(split) / 2
    if dialect.padded and not is_spaced(top, dialect.separator):
        fit = 0
    elif len(rows[0].cells) > 1 and _has_names(rows[0]) and not (may_be_prose and like_prose):
        fit = (1 + fit) / 2  # A clear header makes a table, however ragged.
    elif like_prose and not is_named:
        fit *= even == 1 and len(rows) >= 20 and width > 2
    elif len(rows[0].cells) == 1 and _has_names(rows[0]):
        fit *= even > 0.9  # Otherwise it heads a single column, whose texts hold separators.
    spans_lines = any("\n" in row.text.rstrip() for row in rows)
    return fit, dialect.padded, width, not spans_lines


def _has_names(row: Record) -> bool:
    return all(count_words(cell) <= 3 for cell in row.cells) and any(map(is_name, row.cells))


def is_spaced(row: Record, separator: str) -> bool:
    """Whether a space follows every separator of the record."""
    return separator != "\t" and row.text.count(separator) == row.text.count(f"{separator} ")
