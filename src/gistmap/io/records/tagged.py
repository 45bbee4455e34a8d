"""References whose lines start with a tag: RIS, PubMed's MEDLINE format and Web of Science.

One parser serves all three. rispy is not used, as it silently drops a record without an end tag
and all but the first paragraph of an abstract.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gistmap.io.delimited import read_delimited
from gistmap.io.records.rows import Row, reference_row

_PROSE_COLUMNS = ("title", "abstract", "journal")
_MEDLINE_DOI = re.compile(r"(\S+) \[doi\]")
_FRAME_TAGS = ("ER", "EF", "FN", "VR")
"""They end a record or a file, or name the file's format, and hold no data."""


@dataclass(frozen=True)
class TaggedFormat:
    line: re.Pattern[str]
    """Matches a field's first line, and captures its tag and value."""
    first_tag: str
    columns: dict[str, str]
    """The tags that fill each column, as `reference_row` takes them."""
    list_tags: tuple[str, ...] = ()
    """In these fields each further line is an item. Elsewhere it continues the line above."""

    def parse(self, text: str) -> Iterator[Row]:
        prose = {tag for column in _PROSE_COLUMNS for tag in self.columns[column].split()}
        for record in self._records(text):
            if self.first_tag not in record and prose.isdisjoint(record):
                continue  # Ovid writes a link after each record's end.
            fields = {
                tag: (" " if tag in prose else "; ").join(dict.fromkeys(filter(None, values)))
                for tag, values in record.items()
            }
            if doi := _MEDLINE_DOI.search(fields.get("AID", "")):
                fields["DOI"] = doi[1]
            yield reference_row(fields, self.columns)

    def _records(self, text: str) -> Iterator[dict[str, list[str]]]:
        """Each record's values by tag. Lines between records, such as numbers, are skipped."""
        fields: list[tuple[str, list[str]]] = []
        for line in text.split("\n"):
            match = self.line.match(line)
            if not match:
                if fields and line.strip():
                    fields[-1][1].append(line.strip())
                continue
            tag = match[1]
            if fields and tag in ("ER", self.first_tag):
                yield self._by_tag(fields)
                fields = []
            if tag not in _FRAME_TAGS:
                fields.append((tag, [(match[2] or "").strip()]))
        if fields:
            yield self._by_tag(fields)

    def _by_tag(self, fields: list[tuple[str, list[str]]]) -> dict[str, list[str]]:
        record: dict[str, list[str]] = {}
        for tag, lines in fields:
            values = lines if tag in self.list_tags else [" ".join(lines).strip()]
            record.setdefault(tag, []).extend(values)
        return record


def parse_tab_delimited(text: str) -> Iterator[Row]:
    """Web of Science's table under its own column names. Its `ID` holds keywords, not ids."""
    for table in read_delimited(iter([text.encode()]), "The table", expected=["TI"]):
        yield from (({"id": row["UT"]} if "UT" in row else {}) | row for row in table.to_pylist())


RIS = TaggedFormat(
    re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s(.*)|$)"),
    first_tag="TY",
    columns={
        "id": "ID",
        "title": "TI T1 CT BT",
        "abstract": "AB N2",
        "year": "PY Y1 DA",
        "author": "AU A1",
        "journal": "JF T2 JO JA",
        "keywords": "KW",
        "doi": "DO",
    },
    list_tags=("KW", "SN", "UR", "AD"),
)
MEDLINE = TaggedFormat(
    re.compile(r"([A-Z]{2,4})\s{0,2}[-–](?:\s(.*)|$)"),
    first_tag="PMID",
    columns={
        "id": "PMID",
        "title": "TI BTI TT",
        "abstract": "AB OAB",
        "year": "DP",
        "author": "FAU AU CN",
        "journal": "JT TA",
        "keywords": "OT MH",
        "doi": "DOI",
    },
)
WEB_OF_SCIENCE = TaggedFormat(
    re.compile(r"([A-Z][A-Z0-9])(?:\s(.*)|$)"),
    first_tag="PT",
    columns={
        "id": "UT",
        "title": "TI",
        "abstract": "AB",
        "year": "PY EA",
        "author": "AU AF",
        "journal": "SO",
        "keywords": "DE",
        "doi": "DI",
    },
    list_tags=("AU", "AF", "BA", "BE", "BF", "CA", "CR", "C1"),
)
