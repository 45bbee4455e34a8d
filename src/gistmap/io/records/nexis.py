"""News articles from LexisNexis: the classic text download, and Nexis Uni's documents."""

import re
from collections.abc import Iterator
from itertools import takewhile

from gistmap.io.markup import tidy_paragraphs
from gistmap.io.records.rows import Row

_CLASSIC_START = re.compile(
    r"^[ \t]*(?:(?:FOCUS - )?\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|van) \d+) *$",
    re.MULTILINE,
)

_UNI_BODY = re.compile(r"^[ \t]*(?:Body|Text|Corps) *$", re.MULTILINE)
_UNI_HEAD_LINE = re.compile(r"^ *(?:Copyright \d{4}|Length:\s*\d+ \w+ *$)", re.MULTILINE)
_UNI_COPYRIGHT = re.compile(r"^ *Copyright \d{4}.*", re.MULTILINE)
_UNI_END_MARKS = ("End of Document", "Ende des Dokuments", "Fin du document")
_UNI_END = re.compile(rf"^[ \t]*(?:{'|'.join(_UNI_END_MARKS)}) *$", re.MULTILINE)
_UNI_TRAILER = re.compile(r"^[ \t]*(?:(?:Graphic|Classification) *$|Load-Date:)", re.MULTILINE)
_UNI_FIELD = re.compile(r"([A-ZÄ][\w-]+(?: [A-Z]\w+)?):\s*(.*)")
_CLASSIC_FIELD = re.compile(r"([A-ZÄÖÜ][A-ZÄÖÜ-]+(?: [A-Z]+)?):(?: (.*)|$)")
_DATE = re.compile(r"(?:\w+,? )?(\w+\.? \d\d?, \d{4}|\d\d?\.? \w+\.? \d{4})|(\w+,? \d{4})\b")
_COPYRIGHT = re.compile(r"Copyright\b|\(c\)|©")
_LONGEST_DATE_LINE = 160

_COLUMNS = ("headline", "body", "date", "publication", "author", "section")
_RENAMED = {
    **dict.fromkeys(["byline", "autor", "auteur"], "author"),
    **dict.fromkeys(["rubrik", "rubrique"], "section"),
    **dict.fromkeys(["länge", "longueur"], "length"),
}
_FIELDS = {
    *_COLUMNS,
    *"""length dateline highlight load-date language publication-type document-type journal-code
    graphic url type subject update sprache grafik publikationstyp date-chargement
    langue""".split(),  # noqa: SIM905
}
"""Other capitals before a colon may be a speaker in a broadcast's transcript."""
_TRAILER_FIELDS = ("load-date", "language", "update", "sprache", "date-chargement", "langue")


def is_classic(text: str) -> bool:
    has_length = any(f"\n{name}:" in text for name in ("LENGTH", "LÄNGE", "LONGUEUR", "LOAD-DATE"))
    return has_length and _CLASSIC_START.search(text) is not None


def is_uni(text: str) -> bool:
    has_end = "Load-Date:" in text or any(mark in text for mark in _UNI_END_MARKS)
    body = _UNI_BODY.search(text) if has_end else None
    return bool(body and _UNI_HEAD_LINE.search(text, 0, body.start()))


def parse_classic(text: str) -> Iterator[Row]:
    """The cover page before the first article is left out."""
    return map(_classic_article, _CLASSIC_START.split(text)[1:])


def _classic_article(article: str) -> Row:
    """Its blocks: publication, date, headline, fields up to LENGTH, body, further fields."""
    blocks = [" ".join(block.split()) for block in re.split(r"\n\s*\n", article) if block.strip()]
    row = dict.fromkeys(_COLUMNS, "")
    dated = next((at for at, block in enumerate(blocks[:4]) if _date(block)), None)
    if dated is not None:
        above = [block for block in blocks[:dated] if not _COPYRIGHT.match(block)]
        row |= {"date": _date(blocks[dated]), "publication": above[-1] if above else ""}
        blocks = blocks[dated + 1 :]
    fields = [_field(_CLASSIC_FIELD, block) for block in blocks]
    names = [name for name, _ in fields]
    start = names.index("length") if "length" in names else 0
    end = next((at for at, name in enumerate(names) if name in _TRAILER_FIELDS), len(blocks))
    first_field = next((at for at, name in enumerate(names[: start + 1]) if name in _FIELDS), 1)
    body = []
    for at, (block, (name, value)) in enumerate(zip(blocks, fields, strict=True)):
        if at < first_field and name not in _FIELDS:
            row["headline"] = f"{row['headline']} {block}".strip()
        elif name in _FIELDS or (name and not start < at < end):
            row[name] = value
        elif at < end and not (at == len(blocks) - 1 and _COPYRIGHT.match(block)):
            body.append(block)
    return row | {"body": "\n\n".join(filter(None, [row["body"], *body]))}


def parse_uni(text: str) -> Iterator[Row]:
    """The cover page before the first article is left out."""
    for number, article in enumerate(filter(str.strip, _UNI_END.split(text))):
        # Without the line "Body", the text is best taken to follow the copyright notice.
        mark = _UNI_BODY.search(article) or _UNI_COPYRIGHT.search(article)
        head, body = (article[: mark.start()], article[mark.end() :]) if mark else ("", article)
        end = trailer.start() if (trailer := _UNI_TRAILER.search(body)) else len(body)
        lines = [" ".join(line.split()) for line in head.split("\n") if line.strip()]
        row = _uni_head(lines, may_have_cover=not number)
        fields = (_field(_UNI_FIELD, line.strip()) for line in body[end:].split("\n"))
        row |= {name: value for name, value in fields if name and name not in row}
        yield row | {"body": tidy_paragraphs(body[:end])}


def _uni_head(lines: list[str], may_have_cover: bool) -> Row:
    """Its lines: headline, publication, date, edition, copyright, fields."""
    row = dict.fromkeys(_COLUMNS, "")
    notices = [at for at, line in enumerate(lines) if at > 1 and _COPYRIGHT.match(line)]
    top = lines[: notices[-1]] if notices else lines
    dated = [at for at, line in enumerate(top) if at and _date(line)]
    if not dated:
        plain = takewhile(lambda line: not _COPYRIGHT.match(line), lines)
        return row | {"headline": " ".join(plain)}
    at = dated[-1]
    headline = lines[max(at - 2, 0) if may_have_cover else 0 : at - 1]
    fields = (_field(_UNI_FIELD, line) for line in lines[at + 1 :])
    row |= {name: value for name, value in fields if name}
    return row | {
        "headline": " ".join(headline),
        "publication": lines[at - 1],
        "date": _date(lines[at]),
    }


def _field(pattern: re.Pattern[str], line: str) -> tuple[str, str]:
    """The column name and the value, both blank if the line is no field."""
    match = pattern.fullmatch(line)
    name = match[1].lower() if match else ""
    return _RENAMED.get(name, name), (match and match[2]) or ""


def _date(line: str) -> str:
    """The date that a short line starts with, without its weekday, time and edition."""
    match = _DATE.match(line) if len(line) <= _LONGEST_DATE_LINE else None
    return (match[1] or match[2]) if match else ""
