"""How a file of delimited text separates and quotes its cells, and its records in that dialect."""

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
"""Stands in where a table has one column."""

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
    """As it stands in the file."""
    fault: str | None = None
    """Either "stray", for a quote out of place, or "open", for one that the line leaves open."""


def split_lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline="")


def records(lines: Iterable[str], dialect: Dialect) -> Iterator[Record]:
    """Strict parsing. A badly quoted line is a record alone, and cannot swallow later ones."""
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
        except csv.Error:
            line, *later = taken
            again.extendleft(reversed(later))
            taken.clear()
            is_open = bool(later) or line.count(dialect.quote or '"') % 2
            yield Record(_loosely(line, dialect), line, "open" if is_open else "stray")


def _loosely(line: str, dialect: Dialect) -> list[str]:
    """Take quotes as marks only where they enclose a whole cell."""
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


def sniff(sample: str, separator: str | None = None, sure: bool = False) -> Dialect | None:
    """The dialect that gives the most regular table; None if there seems to be one column.

    With `sure`, the file might as well be prose, so the evidence must be strong.
    """
    quotes = ["'", '"'] if _enclosed(sample, "'") > max(_enclosed(sample, '"'), 1) else ['"']
    candidates = []
    for each in separator or [each for each in _SEPARATORS if each in sample]:
        candidates += [Dialect(each, quote) for quote in quotes]
        candidates += [Dialect(each, quote, "\\") for quote in quotes if f"\\{quote}" in sample]
        if each == "\t":
            candidates.append(Dialect(each, None))
        elif f"{each} " in sample:
            candidates.append(Dialect(each, padded=True))
    scores = {dialect: _regularity(sample, dialect, sure) for dialect in candidates}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and (separator or scores[best][0] >= (0.9 if sure else 0.6)) else None


def _enclosed(sample: str, quote: str) -> int:
    opening = re.findall(f"(?:^|[{_SEPARATORS}]){quote}", sample, re.MULTILINE)
    closing = re.findall(f"{quote}(?:[{_SEPARATORS}\r]|$)", sample, re.MULTILINE)
    return min(len(opening), len(closing))


def _regularity(sample: str, dialect: Dialect, sure: bool) -> tuple[float, ...]:
    """How well the dialect fits, from 0 to 1, then what breaks a tie."""
    found = islice(records(split_lines(sample), dialect), SAMPLE_RECORDS)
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
    elif len(rows[0].cells) > 1 and _has_names(rows[0]) and not (sure and like_prose):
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
