"""CSV, TSV and plain lines to tables of text.

Arrow's parser is fast, but lets a stray quote swallow the rows after it. So it gets only blocks
whose quoting has been checked. The others go through a strict parser, row by row.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from gistmap.io.arrow import strings, table_of
from gistmap.io.columns import BODY_NAMES
from gistmap.io.dialect import (
    NO_SEPARATOR,
    SAMPLE_RECORDS,
    Dialect,
    Record,
    declared_separator,
    has_enough_records,
    is_spaced,
    records,
    sniff,
    split_lines,
)
from gistmap.io.header import Header, announce_header, find_header
from gistmap.io.limits import DOCUMENT_BYTES, MB, Unreadable, check_size
from gistmap.io.tables import name_key
from gistmap.parallel import map_threads
from gistmap.progress import log

_SAMPLE_BYTES = (MB // 4, 4 * MB, DOCUMENT_BYTES)
"""The sample grows until it holds enough whole records to show the dialect and the header."""
_MOST_CHECKED_COLUMNS = 100
_BATCH_ROWS = 10_000


def read_delimited(
    blocks: Iterator[bytes], source: str, expected: Sequence[str], may_be_prose: bool = False
) -> Iterator[pa.Table]:
    """Parse the blocks of `utf8_blocks`. `expected` are column names that the user gave.

    With `may_be_prose`, a file that is not clearly a table gives one text a line.
    """
    first, sample, is_cut = _sample(blocks)
    separator, declaration = declared_separator(sample)
    sample = sample.removeprefix(declaration)
    dialect = sniff(sample, separator, may_be_prose, is_cut) or Dialect(NO_SEPARATOR)
    top = list(islice(records(split_lines(sample), dialect, is_cut), SAMPLE_RECORDS))
    rows = [record.cells for record in top]
    if not any(cell.strip() for row in rows for cell in row):
        return
    header = find_header(rows, expected)
    if may_be_prose and not _is_table(dialect, header, top, expected):
        log.info("Reading each line of %s as a document", source)
        for block in chain([first], blocks):
            yield table_of({"text": strings(line.rstrip("\r\n") for line in _lines([block]))})
        return
    announce_header(header, source)
    skipped = declaration + "".join(record.text for record in top[: header.first_row])
    labels = [row[0] for row in rows[header.first_row :] if len(row) == len(header.names)]
    parser = _Parser(dialect, header, len(header.names) > 1 and " " not in "".join(labels))
    yield from parser.tables(chain([first[len(skipped.encode()) :]], blocks))
    for fault, (count, place) in parser.repairs.items():
        log.warning("%s: %s row(s) %s. The first is %s.", source, f"{count:,}", fault, place)


def _sample(blocks: Iterator[bytes]) -> tuple[bytes, str, bool]:
    """The first blocks, their first lines as text, and whether the file goes on after those."""
    first = b""
    for size in _SAMPLE_BYTES:
        while len(first) <= size and (block := next(blocks, b"")):
            first += block
        sample = first[: first.find(b"\n", size) + 1 or None].decode()
        if len(first) <= size or has_enough_records(sample):
            break
    return first, sample, len(first) > size


def _is_table(dialect: Dialect, header: Header, top: list[Record], expected: Sequence[str]) -> bool:
    """Whether a file without a table's suffix is a table all the same."""
    if dialect.separator == NO_SEPARATOR:
        return name_key(top[0].text) in {*BODY_NAMES, *map(name_key, expected)}
    if dialect.separator != "," or header.rows:
        return True
    # Lines of a log, or of Chinese, may all happen to hold as many commas.
    is_numbered = all(record.cells[0].isdecimal() for record in top if record.cells)
    return is_numbered or any(',"' in record.text or '",' in record.text for record in top)


def _lines(blocks: Iterable[bytes]) -> Iterator[str]:
    return chain.from_iterable(split_lines(block.decode()) for block in blocks)


def _column_matches(table: pa.Table, column: int, pattern: str) -> bool:
    import pyarrow.compute as pc

    cells = table.columns[column : column + 1]
    return any(pc.any(pc.match_substring_regex(each, pattern)).as_py() for each in cells)


@dataclass
class _Parser:
    dialect: Dialect
    header: Header
    starts_with_label: bool
    """Whether the first column holds single words, such as ids."""
    rows: int = 0
    repairs: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For each kind of irregular row: how many there are, and where the first is."""
    irregular: list[bytes] = field(default_factory=list)
    """The first block with a misplaced quote. The strict parser takes over from there."""

    def tables(self, blocks: Iterator[bytes]) -> Iterator[pa.Table]:
        for block, table in map_threads(self._parse_with_arrow, self._whole_rows(blocks)):
            if table is None:
                yield from self._parse_strictly([block])
            else:
                self.rows += len(table)
                yield table
        yield from self._parse_strictly(chain(self.irregular, blocks))

    def _whole_rows(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield blocks that end between rows, up to the first misplaced quote."""
        if self.dialect.escape or self.dialect.padded:
            return
        rest = b""
        for block in blocks:
            block = rest + block
            end = _end_of_whole_rows(block, self.dialect)
            if end is None:
                rest = block
                break
            if end:
                yield block[:end]
            rest = block[end:]
            check_size(len(rest), DOCUMENT_BYTES, "a row (is a quote left open?)")
        self.irregular.append(rest)

    def _parse_with_arrow(self, block: bytes) -> tuple[bytes, pa.Table | None]:
        """The block, and its table; None if it has ragged, swallowed or repeated header rows."""
        names = self.header.names
        layout = pyarrow.csv.ReadOptions(
            column_names=names, use_threads=False, block_size=len(block) + 1
        )
        syntax = pyarrow.csv.ParseOptions(
            delimiter=self.dialect.separator,
            quote_char=self.dialect.quote or False,
            ignore_empty_lines=len(names) > 1,
        )
        as_typed = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
        try:
            table = pyarrow.csv.read_csv(pa.BufferReader(block), layout, syntax, as_typed)
        except pa.ArrowInvalid:  # Ragged rows.
            return block, None
        spans_lines = np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")) > len(table)
        patterns = [(len(row) - 1, f"^\ufeff?{re.escape(row[-1])}$") for row in self.header.repeats]
        patterns += enumerate(shape.pattern for shape in self._swallowed_rows if spans_lines)
        return block, None if any(_column_matches(table, *each) for each in patterns) else table

    @cached_property
    def _swallowed_rows(self) -> list[re.Pattern[str]]:
        width = len(self.header.names)
        checked = range(width if 1 < width <= _MOST_CHECKED_COLUMNS else 0)
        return [
            _swallowed_rows_pattern(self.dialect.separator, column, width) for column in checked
        ]

    def _parse_strictly(self, blocks: Iterable[bytes]) -> Iterator[pa.Table]:
        names = self.header.names
        rows = map(self._cells, self._records(blocks))
        while batch := list(islice(rows, _BATCH_ROWS)):
            columns = [strings(cells) for cells in zip(*batch, strict=True)]
            yield pa.Table.from_arrays(columns, names)

    def _records(self, blocks: Iterable[bytes]) -> Iterator[Record]:
        is_single = len(self.header.names) == 1
        previous = Record([], "")
        for record in records(_lines(blocks), self.dialect):
            if not is_single and len(record.cells) < 2 and not record.text.strip():
                continue
            if not is_single and previous.cells:
                self._check_sequence(previous, record)
            previous = record
            self.rows += 1
            if self.header.is_repeated_in(record.cells):
                self._count_repair(record, "repeat the header, and are skipped")
                continue
            spans_lines = "\n" in record.text.rstrip()
            if spans_lines and any(map(re.Pattern.match, self._swallowed_rows, record.cells)):
                if self.dialect.separator == "\t":  # Such files are often written without quoting.
                    yield from records(split_lines(record.text), Dialect("\t", None))
                    continue
                self._count_repair(record, "hold what look like further rows between two quotes")
            yield record

    def _check_sequence(self, previous: Record, record: Record) -> None:
        """Refuse a text that runs on over several lines, where we cannot tell how far."""
        if previous.fault == "open" and not self._is_whole_row(record):
            raise Unreadable(
                f"{self._place(previous)} opens a quote that does not close properly; "
                "check that the file is complete, and double each quote inside a cell"
            )
        is_short = len(previous.cells) < len(self.header.names)
        is_prose = is_short and self.starts_with_label and " " in previous.cells[0].strip()
        if is_prose and self._is_whole_row(record):  # Notes under the last row are harmless.
            raise Unreadable(
                f"{self._place(previous)} seems to continue the row above it; "
                "put quotes around each cell that holds a line break"
            )

    def _is_whole_row(self, record: Record) -> bool:
        """Whether a record is a row of the table, and not a further line of a cell."""
        is_prose = is_spaced(record, self.dialect.separator) and not self.dialect.padded
        return len(record.cells) == len(self.header.names) and not is_prose

    def _cells(self, record: Record) -> list[str]:
        """The record's cells, as many as the table has columns."""
        cells, width = record.cells, len(self.header.names)
        if len(cells) > width:
            cells = self._without_surplus(record, width)
        if record.fault == "open":
            self._count_repair(
                record, "open a quote and do not close it, so each ends with its line"
            )
        elif len(cells) < width and width > 1:
            self._count_repair(
                record, f"have fewer than {width} cells; the missing ones are left empty"
            )
        return cells + [""] * (width - len(cells))

    def _without_surplus(self, record: Record, width: int) -> list[str]:
        separator = self.dialect.separator
        if not "".join(record.cells[width:]).strip():
            return record.cells[:width]
        if width == 1:
            return [separator.join(record.cells)]
        cells = record.cells[:1]
        for cell in record.cells[1:]:
            if cell.startswith(" "):  # Punctuation in a text that should have been quoted.
                cells[-1] += separator + cell
            else:
                cells.append(cell)
        if len(cells) != width:
            raise Unreadable(
                f"{self._place(record)} has {len(record.cells)} cells, but the table has {width} "
                f"columns; put quotes around each cell that holds a {separator!r}"
            )
        return cells

    def _count_repair(self, record: Record, fault: str) -> None:
        count, first = self.repairs.get(fault, (0, self._place(record)))
        self.repairs[fault] = count + 1, first

    def _place(self, record: Record) -> str:
        return f"row {self.header.first_row + self.rows:,} ({record.text[:40].rstrip()!r})"


def _end_of_whole_rows(block: bytes, dialect: Dialect) -> int | None:
    """Where the block's last complete row ends; None if a quote is out of place."""
    if dialect.quote is None:
        return len(block)
    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == ord(dialect.quote))
    opening, closing = quotes[0::2], quotes[1::2]
    # A doubled quote counts as closing and opening again.
    is_edge = np.zeros(256, bool)
    is_edge[list(f"{dialect.separator}{dialect.quote}\r\n".encode())] = True
    before, after = data.take(opening - 1, mode="clip"), data.take(closing + 1, mode="clip")
    if not (is_edge[before].all() and is_edge[after].all()):
        return None
    end = len(block)
    while (inside := int(np.searchsorted(quotes, end))) % 2:
        opened = int(quotes[inside - 1])
        end = max(block.rfind(b"\n", 0, opened), block.rfind(b"\r", 0, opened)) + 1
    return end


def _swallowed_rows_pattern(separator: str, column: int, width: int) -> re.Pattern[str]:
    """Match a cell of this column in which two stray quotes enclose whole rows."""
    mark = f"\\x{ord(separator):02x}"
    anything = text = f"[^{mark}\\n]*"
    cells = [f"(?:[^{mark}\\n ]{anything})?"] * width
    if separator != "\t":
        # Prose holds "1,000" too, so ask for an id or label at the row's edge, and words inside.
        cells[0 if column else -1] = f"[^{mark}\\n ]*"
        text = f"[^{mark}\\n\\d ]{anything}" if column else f"{anything}[^{mark}\\n\\d]"
    before = "".join(cell + mark for cell in cells[:column])
    after = "".join(mark + cell for cell in cells[column + 1 :])
    return re.compile(f"^{text}(?:{after}\\n{before}{text})+$")
