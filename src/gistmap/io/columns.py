"""Which columns hold the text, and which one names the rows."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.arrow import as_text, is_text
from gistmap.io.tables import JSON_TEXT, listing, match_name, name_key

_SAMPLE_RUNS, _RUN_ROWS = 20, 20

BODY_NAMES = frozenset(
    """text texts body content contents message messages description abstract comment comments
    review reviews feedback complaint narrative verbatim response answer tweet post article
    document sentence utterance transcript details conversation conversations
    nachricht beschreibung inhalt kommentar texte commentaire contenu texto mensaje comentario
    descripción mensagem descrição testo messaggio tekst bericht текст сообщение отзыв
    内容 正文 文本 评论 本文""".split()  # noqa: SIM905
)
TITLE_NAMES = frozenset(
    """title subject headline summary heading titel betreff titre objet sujet título asunto
    assunto titolo oggetto onderwerp заголовок тема 标题 件名""".split()  # noqa: SIM905
)
_LABEL_NAMES = frozenset(
    """id name names author authors address affiliation affiliations url link email date time
    category label type status tags keywords agent user by path references""".split()  # noqa: SIM905
)
_ROW_NOUNS = frozenset("ticket issue case email mail paper customer full line".split())  # noqa: SIM905
_WEB_OF_SCIENCE_TEXT = ("TI", "AB")
_NAMELESS = re.compile(r"column\d+")
_NAME_WORDS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
# Scripts without spaces: about two characters make a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_WORD = re.compile(f"[{_UNSPACED}]{{1,2}}")
_CODE = re.compile(r"[\d@_/\\=]|\w\.\w")
_LETTER = re.compile(r"[^\W\d_]")
_TAG = re.compile(r"<[^<>]*>")


def count_words(cell: str) -> int:
    """Count the words of prose. Numbers, dates, codes, addresses and links don't count."""
    spaced, unspaced = _UNSPACED_WORD.subn(" ", _TAG.sub(" ", cell[:1000]))
    words = (word for word in spaced.split() if _LETTER.search(word) and not _CODE.search(word))
    return unspaced + sum(1 for _ in words)


def _name_words(name: str) -> list[str]:
    return [name_key(part) for part in _NAME_WORDS.findall(name)]


def name_role(name: str) -> str | None:
    """'body', 'title' or 'label', going by a name such as `ticket.reviewText`."""
    parts = _name_words(name)
    if len(parts) > 4:
        return None
    for part in reversed(parts):
        for role, names in (("body", BODY_NAMES), ("title", TITLE_NAMES), ("label", _LABEL_NAMES)):
            if part in names:
                return role
    return None


@dataclass(frozen=True)
class _ColumnProfile:
    name: str
    role: str | None
    words: float = 0
    """The mean number of words in a filled cell."""
    filled: float = 0
    distinct: float = 0
    """The share of cells that are filled, and the share of those that differ."""

    @property
    def is_prose(self) -> bool:
        return self.words >= (1 if self.role in ("body", "title") else 2.5)

    @property
    def names_the_row(self) -> bool:
        """Whether the name is about the row (`Ticket subject`), and not `Product title`."""
        return set(_name_words(self.name)) <= BODY_NAMES | TITLE_NAMES | _ROW_NOUNS

    @property
    def score(self) -> float:
        """How much varied prose the column holds, weighted by what its name says."""
        weight = {"body": 6 if self.names_the_row else 3, "title": 1, "label": 0.15, None: 1}[
            self.role
        ]
        return weight * min(self.words, 60) * math.sqrt(self.filled * self.distinct)


def _profile(sample: pa.Table, name: str) -> _ColumnProfile:
    cells = [cell for cell in column_texts(sample, name) if cell.strip()]
    if not cells:
        return _ColumnProfile(name, name_role(name))
    distinct = list(dict.fromkeys(cells))
    some = distinct[:: len(distinct) // 80 + 1]
    words = sum(map(count_words, some)) / len(some)
    filled = len(cells) / len(sample)
    return _ColumnProfile(name, name_role(name), words, filled, len(distinct) / len(cells))


def _profiles(table: pa.Table) -> list[_ColumnProfile]:
    """Profile each column that can hold words, on rows spread over the table."""
    kinds = (is_text, pa.types.is_nested, pa.types.is_null)
    names = [field.name for field in table.schema if any(test(field.type) for test in kinds)]
    step = max(len(table) // _SAMPLE_RUNS, _RUN_ROWS)
    runs = [table.slice(start, _RUN_ROWS) for start in range(0, len(table) or 1, step)]
    sample = pa.concat_tables(runs)
    return [_profile(sample, name) for name in names]


def detect_text(table: pa.Table, source: str) -> tuple[str, ...]:
    """The column with the prose, after its title column if it has one; () if there is none."""
    _check_split_into_columns(table.column_names, source)
    if table.num_columns == 1:
        return tuple(table.column_names)
    if set(_WEB_OF_SCIENCE_TEXT) <= set(table.column_names):
        return _WEB_OF_SCIENCE_TEXT
    profiles = _profiles(table)
    candidates = [each for each in profiles if each.is_prose]
    if not candidates and not any(each.role == "body" and not each.filled for each in profiles):
        # Search queries, say, are too short to count as prose.
        candidates = [p for p in profiles if p.words and p.distinct > 0.2 and p.role != "label"]
    if not candidates:
        return ()
    body = _body(candidates, source)
    title = _title(body, profiles)
    return (title.name, body.name) if title else (body.name,)


def _check_split_into_columns(names: list[str], source: str) -> None:
    """Refuse a CSV that Excel left with each row in one cell, as it does in some locales."""
    if names and all(map(_NAMELESS.fullmatch, names[1:])):
        parts = re.split(r"[,;\t](?! )", names[0])
        if len(parts) > 1 and any(map(name_role, parts)):
            raise GistmapError(
                f"Each row of {source} seems to stand in one cell, under {listing(names[:1])}. "
                "Give the original file, divide it into columns, or name that column with --text."
            )


def _body(candidates: list[_ColumnProfile], source: str) -> _ColumnProfile:
    for each in candidates:
        if name_key(each.name) == "text":
            return each
    ranked = sorted(candidates, key=lambda each: -each.score)
    close = [p for p in ranked if p.score > ranked[0].score / 1.5]
    # A title gives way even to a body that is seldom filled, as the two are joined.
    close = (
        [p for p in close if p.role != "title"]
        or [p for p in ranked if p.role == "body"][:1]
        or close
    )
    if len(close) > 1:
        raise GistmapError(
            f"{source} has several columns that could be the text: "
            f"{listing([each.name for each in close])}. "
            "Choose with --text COLUMN; give it several times to join columns."
        )
    return close[0]


def _title(body: _ColumnProfile, profiles: list[_ColumnProfile]) -> _ColumnProfile | None:
    titles = [each for each in profiles if each.role == "title" and each.names_the_row]
    if _NAMELESS.fullmatch(body.name):  # Without a header, a title shows by its place and length.
        before = profiles[: profiles.index(body)][-1:]
        titles = [each for each in before if each.words >= 4 and each.distinct > 0.8]
    varied = (each for each in titles if each.words >= 1.5 and each.distinct > 0.3)
    return next((each for each in varied if each is not body), None)


def detect_id(table: pa.Table) -> str | None:
    """A column called `id`, or a first column such as `Ticket ID`, if it tells the rows apart."""
    names = table.column_names
    name = match_name(names, "id")
    if name is None and _name_words(names[0])[-1:] == ["id"]:
        name = names[0]
    return name if name and tells_rows_apart(table, name) else None


def tells_rows_apart(table: pa.Table, name: str) -> bool:
    column = table[name]
    return not column.null_count and len(as_text(column).unique()) == len(table)


def joined_texts(table: pa.Table, names: Sequence[str]) -> list[str]:
    """Each row's text: its cells in these columns, a line apart."""
    columns = [column_texts(table, name) for name in names if name in table.column_names]
    if len(columns) == 1:
        return columns[0]
    if not columns:
        return [""] * len(table)
    return ["\n".join(filter(None, cells)) for cells in zip(*columns, strict=True)]


def column_texts(table: pa.Table, name: str) -> list[str]:
    column = table[name]
    if table.field(name).metadata == JSON_TEXT:
        return [_text_within(json.loads(cell or "null")) for cell in column.to_pylist()]
    if pa.types.is_nested(column.type):
        return [_text_within(cell) for cell in column.to_pylist()]
    cells: list[str] = as_text(column).to_pylist()
    return [cell or "" for cell in cells] if column.null_count else cells


def _text_within(value: Any) -> str:
    """The strings in a list, such as paragraphs or the turns of a chat."""
    if isinstance(value, dict):
        named = [inner for key, inner in value.items() if key in BODY_NAMES or key == "value"]
        value = named or list(value.values())
    if isinstance(value, list | tuple):
        return "\n".join(filter(None, map(_text_within, value)))
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
