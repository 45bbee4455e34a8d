"""Where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile, zip_longest
from statistics import median

from gistmap.io.columns import BODY_NAMES, count_words, name_role
from gistmap.io.tables import name_key, unique_names
from gistmap.progress import log

_MOST_TITLE_ROWS, _MOST_HEADER_ROWS = 30, 3
_SHAPES = {
    "number": r"[-+(]?[$€£]?[\d.,' ]*\d[%)]?",
    "date": r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}\b.{0,25}",
    "address": r"\S+@\S+\.\w+|https?://\S+",
    "code": r"(?=\S*\d)[\w#-]+",
}
_SHAPE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SHAPES.items()))
_ORANGE_TYPES = {"continuous", "numeric", "discrete", "categorical", "string", "text", "time"}
_ORANGE_TYPES |= set("cndst")
_ORANGE_ROLE = re.compile(r"class|meta|ignore|weight|[cmiw]|.+=.*")

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    names: list[str]
    title_rows: int
    """Rows above the table."""
    rows: int
    """How many rows the header has; 0 if there is none."""
    repeats: frozenset[tuple[str, ...]] = frozenset()
    """Header rows to skip where they recur, as they do in joined files."""

    @property
    def first_row(self) -> int:
        return self.title_rows + self.rows

    def is_repeated_in(self, row: Iterable[object]) -> bool:
        return _comparable(row) in self.repeats


def find_header(rows: Sequence[Row], expected: Sequence[str] = ()) -> Header:
    """The header in a table's first rows, not all blank. `expected` are names the user gave."""
    filled = [at for at, row in enumerate(rows) if _count_filled(row)]
    usual = median(_count_filled(rows[at]) for at in filled[len(filled) // 2 :])
    wanted = set(map(name_key, expected))
    for at in filled[:_MOST_TITLE_ROWS]:
        row, below = rows[at], [rows[later] for later in filled if later > at]
        if wanted & set(map(name_key, row)):
            return _header_at(at, rows)
        if below and _is_title(row, rows[at + 1 :], usual):
            continue
        if _is_header(row, below):
            return _header_at(at, rows)
        break
    width = Counter(len(rows[at]) for at in filled).most_common(1)[0][0]
    return Header(unique_names([""] * width), filled[0] if width > 1 else 0, 0)


def announce_header(header: Header, source: str) -> None:
    if not header.rows:
        log.info("%s has no header, so its columns are called column1, column2, ...", source)
    elif header.rows > 1:
        log.info(
            "The header of %s is rows %d to %d", source, header.title_rows + 1, header.first_row
        )
    elif header.title_rows:
        log.info("The header of %s is in row %d", source, header.title_rows + 1)


def is_name(cell: str) -> bool:
    """Whether this is one of the usual names for a column, such as `Review text`."""
    return count_words(cell) <= 2 and name_role(cell) is not None and cell[-1] not in ".!?"


def _header_at(at: int, rows: Sequence[Row]) -> Header:
    """The header that starts in row `at`. Further rows, as surveys have, fill its blank names."""
    names, count = rows[at], 1
    if len(rows) > at + 2 and _declares_types(rows[at + 1], rows[at + 2]):
        return Header(unique_names(names), at, 3)
    below = list(
        takewhile(
            lambda row: _comparable(row) != _comparable(names), rows[at + _MOST_HEADER_ROWS :]
        )
    )
    for row in rows[at + 1 : at + _MOST_HEADER_ROWS]:
        if not _continues_header(row, names, below):
            break
        pairs = zip_longest(names, row[: len(names)], fillvalue="")
        names, count = [name if name.strip() else under for name, under in pairs], count + 1
    # In a single column, a word that was taken for its name may well be an answer.
    is_sure = len(names) > 1 or is_name(names[0])
    repeats = frozenset(filter(None, map(_comparable, rows[at : at + count] if is_sure else [])))
    return Header(unique_names(names), at, count, repeats)


def _declares_types(types: Row, roles: Row) -> bool:
    """Whether these are the second and third header rows of Orange's tables."""
    known = [cell.strip() in _ORANGE_TYPES for cell in types]
    # A category's type may be the list of its values.
    are_types = all(it or not cell or " " in cell for it, cell in zip(known, types, strict=True))
    flags = [flag for cell in roles for flag in re.split(r"(?<!\\) ", cell) if flag]
    return any(known) and are_types and all(map(_ORANGE_ROLE.fullmatch, flags))


def _comparable(row: Iterable[object]) -> tuple[str, ...]:
    """The cells without quotes, trailing blanks and the byte-order mark of a joined file."""
    cells = ["" if cell is None else str(cell).strip('\ufeff"') for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def _continues_header(row: Row, names: Row, below: Sequence[Row]) -> bool:
    """Whether a row is header too: it has words above columns of dates, numbers and codes."""
    columns = zip(map(str.strip, row), _columns(below, len(row)), strict=True)
    typed = [(top, cells, shape) for top, cells in columns if (shape := _usual_shape(cells))]
    if any(_shape(top) == shape or top in cells for top, cells, shape in typed):
        return False
    words = {top for top, _, _ in typed if top and not _shape(top)}
    # A few such words may be a first row's "unknown" and "n/a".
    is_backed = any(
        top.strip() in words and _repeats_name(top, name)
        for top, name in zip(row, names, strict=False)
    )
    return len(words) > (1 if is_backed else 3) or "open-ended response" in map(name_key, row)


def _repeats_name(cell: str, name: str) -> bool:
    """Whether a cell fills a blank name, respells the name, or is Qualtrics's id for it."""
    ours, theirs = (name_key(it).replace(" ", "") for it in (name, cell))
    return ours in ("", theirs) or "importid" in theirs


def _count_filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_title(row: Row, below: Sequence[Row], usual: float) -> bool:
    """Whether a row stands above the table. `usual` is the number of filled cells in a row."""
    is_comment = row[0].startswith(("# ", "```"))
    if usual > 1:
        names_the_last = len(row) >= usual and bool(row[-1].strip())  # Beside a nameless index.
        set_apart = (is_comment or not _count_filled(below[0])) and _count_filled(row) < usual
        return (_count_filled(row) < max(usual / 2, 2) or set_apart) and not names_the_last
    # Most rows hold one cell, so only a clear header further down marks this one as a title.
    if any(name_key(cell) in BODY_NAMES for cell in row):
        return False
    return any(
        any(map(is_name, later))
        and below.count(later) == 1
        and (is_comment or not _count_filled(above) or _count_filled(later) > _count_filled(row))
        for above, later in pairwise([row, *below[:5]])
    )


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    if [cell for cell in row if cell] == [str(place) for place in range(_count_filled(row))]:
        return True  # As pandas numbers nameless columns.
    columns = _columns([other for other in below if other != row], len(row))
    return sum(map(_header_score, map(str.strip, row), columns)) > 0


def _columns(rows: Sequence[Row], width: int) -> list[list[str]]:
    """The filled cells of each column."""
    cells = ((row[at].strip() for row in rows if at < len(row)) for at in range(width))
    return [list(filter(None, column)) for column in cells]


def _shape(cell: str) -> str | None:
    match = _SHAPE.fullmatch(cell) if len(cell) < 300 else None
    return match.lastgroup if match else None


def _usual_shape(cells: Sequence[str]) -> str | None:
    shapes = Counter(map(_shape, cells))
    return next((shape for shape, count in shapes.items() if count >= 0.7 * len(cells)), None)


def _header_score(top: str, cells: Sequence[str]) -> float:
    """Above zero if `top` looks like the name of these cells, below if like one of them."""
    if not top:
        return 0
    words = count_words(top)
    if not cells:
        return 2 if is_name(top) else 0.5 if words <= 3 and not _shape(top) else -0.5
    if shape := _usual_shape(cells):
        if _shape(top) != shape:
            return 3
        if shape == "code":  # "Q1" above codes that are longer.
            return -2 if len(top) >= min(map(len, cells)) else 1
        return -0.5 if re.fullmatch(r"(19|20)\d\d", top) else -3  # Years can name columns.
    if top in cells:
        return -2
    if is_name(top):
        return 3
    typical = median(map(count_words, cells[:50]))
    if typical >= 3 and words <= 2:
        return 1 if top[-1] not in ".!。！" else -0.5
    if top.endswith(("?", ":")) and not any(cell.endswith(top[-1]) for cell in cells):
        return 1 if len(cells) >= 20 else -0.25  # A survey question above its answers.
    if len(set(cells)) <= len(cells) / 4:
        return 0.75  # Categories repeat, and this one does not.
    return -0.5 if words >= 4 else 0.25 if words < typical or "_" in top else 0
