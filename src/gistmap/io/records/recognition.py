"""Which record format a text is in. Its content decides, as most such files end in `.txt`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from gistmap.io.decoding import decode, unix_lines
from gistmap.io.formats import format_of
from gistmap.io.header import is_name
from gistmap.io.limits import Unreadable
from gistmap.io.records import bibtex, captions, nexis, tagged, transcripts, twitter, whatsapp
from gistmap.io.records.fields import field_labels
from gistmap.io.records.rows import Row
from gistmap.io.records.speakers import TIME
from gistmap.io.sources import Source
from gistmap.io.tables import listing

_SAMPLE_CHARACTERS = 250_000
"""Enough to see past a cover page that lists 500 articles."""
_TOP_CHARACTERS = 30_000
_TITLE_LINES = 12
"""How many lines may stand above the first record."""
_BIBTEX_TITLE_LINES = 3
_FEWEST_TIMES = 4


@dataclass(frozen=True)
class RecordFormat:
    name: str
    parse: Callable[[str], Iterator[Row]]
    text_columns: tuple[str, ...]


_REFERENCE = ("title", "abstract")
_ARTICLE = ("headline", "body")
_TRANSCRIPT = RecordFormat("a transcript", transcripts.parse, ("text",))
_CAPTIONS = RecordFormat("captions", captions.parse, ("text",))
_BIBTEX = RecordFormat("BibTeX", bibtex.parse, _REFERENCE)
_TWITTER = RecordFormat("a Twitter archive", twitter.parse, ("tweet.full_text",))
_WHATSAPP = RecordFormat("a WhatsApp chat", whatsapp.parse, ("text",))
_NEXIS = RecordFormat("Nexis articles", nexis.parse_classic, _ARTICLE)
_NEXIS_UNI = RecordFormat("Nexis articles", nexis.parse_uni, _ARTICLE)
_RIS = RecordFormat("RIS", tagged.RIS.parse, _REFERENCE)
_MEDLINE = RecordFormat("MEDLINE", tagged.MEDLINE.parse, _REFERENCE)
_WEB_OF_SCIENCE = RecordFormat("Web of Science", tagged.WEB_OF_SCIENCE.parse, _REFERENCE)
_WEB_OF_SCIENCE_TABLE = RecordFormat("Web of Science", tagged.parse_tab_delimited, ("TI", "AB"))
_BY_SUFFIX = {"bib": _BIBTEX, "ris": _RIS, "nbib": _MEDLINE, "srt": _CAPTIONS, "vtt": _CAPTIONS}
_BY_FIRST_LINES = {
    r"TY\s{1,2}[-–]\s+\w.*\n+[A-Z][A-Z0-9]\s{1,2}[-–]": _RIS,
    r"PMID- *\d+\s*\n[A-Z]{2,4} *-": _MEDLINE,
    r"PT [A-Z] *\n+[A-Z][A-Z0-9] ": _WEB_OF_SCIENCE,
    rf"\AWEBVTT\b|\[?{TIME}(?: *--> *|,\d+:)\d": _CAPTIONS,
}
_TO_REFERENCES = "export the references as RIS, BibTeX or CSV"
_NOT_READ = {
    r"%0 \w.*\n+%\w ": f"EndNote's tagged format is not read; {_TO_REFERENCES}",
    r"RT \w.*\n+[A-Z][A-Z0-9] ": f"RefWorks' tagged format is not read; {_TO_REFERENCES}",
    r"Scopus\s*\nEXPORT DATE:.*\n\s*[^@\s]": f"Scopus's plain text is not read; {_TO_REFERENCES}",
    r"<\d+>\s*\n(?:\w.*\n +\S|[A-Z]{2} +- )": f"Ovid's plain text is not read; {_TO_REFERENCES}",
    r"1\. (?=.{0,300}\d{4})(?:.*\n){3,400}?PMID: \d+": (
        "PubMed's abstract format is not read; save the results in the format PubMed"
    ),
    r"(?:=LDR  |LEADER )\d{5}": f"MARC is not read; {_TO_REFERENCES}",
    r"\[Script Info\]": "SubStation subtitles are not read; convert them to SRT or WebVTT",
    r"BEGIN:V(?:CALENDAR|CARD)": "iCalendar and vCard are not read; convert it to CSV",
    r"@(?i:relation) \S+\s+(?:%.*\n\s*)*+@(?i:attribute)": "ARFF is not read; convert it to CSV",
    r"window\.YTD\.": "of a Twitter archive only the posts are read; name its tweets.js",
}
_BIBTEX_ENTRY = re.compile(
    r"^[ \t]*@(?:\w+\s*[{(][^=\n]*,\s*[\w-]+\s*=|(?i:string|preamble)\s*[{(])", re.MULTILINE
)
_SIGNATURES: list[tuple[str, RecordFormat | str]] = [*_BY_FIRST_LINES.items(), *_NOT_READ.items()]
_SIGNATURE = re.compile(
    rf"(?:\s*\S.*\n){{0,{_TITLE_LINES}}}?\s*"
    rf"(?:{'|'.join(f'({pattern})' for pattern, _ in _SIGNATURES)})"
)


def holds_records(source: Source) -> bool:
    """Whether a text file plainly holds records."""
    try:
        with source.open() as file:
            is_text = format_of(source, file) == "text"
            return is_text and bool(recognize(_sample(file), source.path, lenient=False))
    except Exception:  # The reason is given when the file is read.
        return False


def is_plain_lines(file: IO[bytes], path: str) -> bool:
    """Whether a text file can be read line by line: as a table, or a document a line.

    Raises `Unreadable` where that would cut records of an unknown format into their fields.
    """
    sample = _sample(file)
    if recognize(sample, path):
        return False
    if _has_header(sample):
        return True
    if labels := field_labels(sample[:_TOP_CHARACTERS]):
        raise Unreadable(
            f"its lines are fields of records ({listing(labels, 4)}), in a format that is not "
            "read; convert it to CSV or, for a document a line, add a first line that says 'text'"
        )
    return True


def _sample(file: IO[bytes]) -> str:
    return unix_lines(decode(file.read(4 * _SAMPLE_CHARACTERS)))


def recognize(text: str, path: str, lenient: bool = True) -> RecordFormat | None:
    """The format of a text with "\\n" line ends, or None if it holds no records.

    With `lenient`, layouts that an ordinary document may have count too: a transcript, or BibTeX
    under a title. Raises `Unreadable` for a record format that is known but not read.
    """
    sample, top = text[:_SAMPLE_CHARACTERS], text[:_TOP_CHARACTERS]
    if top.startswith("PT\t") and "\tTI\t" in top.partition("\n")[0]:
        return _WEB_OF_SCIENCE_TABLE
    if _has_header(top):
        return None
    if twitter.START.match(top):
        return _TWITTER
    if signature := _SIGNATURE.match(top):
        _, found = _SIGNATURES[(signature.lastindex or 0) - 1]
        if isinstance(found, str):
            raise Unreadable(found)
        return found
    if format := _BY_SUFFIX.get(path.rpartition(".")[2].lower()):
        return format
    if _is_bibtex(top, lenient):
        return _BIBTEX
    if nexis.is_classic(top):
        return _NEXIS
    if nexis.is_uni(sample):
        return _NEXIS_UNI
    if whatsapp.is_chat(top):
        return _WHATSAPP
    if lenient and transcripts.is_transcript(top) and not field_labels(top):
        return _TRANSCRIPT
    return _CAPTIONS if lenient and _is_timed(top) else None


def _has_header(top: str) -> bool:
    """Whether the first line is a table's header, or says `text`. Cells may hold any format."""
    line = top[:_TOP_CHARACTERS].lstrip().partition("\n")[0].strip()
    cells = [cell.strip('" ') for cell in re.split(r"[,;|](?! )|\t", line)]
    if len(cells) == 1:
        return cells[0].lower() == "text"
    return ":" not in cells[0] and "{" not in line and any(map(is_name, filter(None, cells)))


def _is_bibtex(top: str, lenient: bool) -> bool:
    """Whether the entries start near the top, unlike the citation at the end of a README."""
    entries = list(_BIBTEX_ENTRY.finditer(top)) if "@" in top else []
    before = top[: entries[0].start()].split("\n") if entries else []
    title = [line for line in before if line.strip() and not line.startswith(("%", "@"))]
    return bool(entries) and len(title) <= (
        _BIBTEX_TITLE_LINES if lenient and len(entries) > 1 else 0
    )


def _is_timed(top: str) -> bool:
    """Whether a time stands alone above each passage, as in a transcript copied from YouTube."""
    times = len(captions.TIMING.findall(top))
    return times >= _FEWEST_TIMES and 4 * times >= len(re.findall(r"\S.*", top))
