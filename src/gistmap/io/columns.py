"""Which columns hold the text, and which one names the rows."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.arrow import as_text, is_text, take
from gistmap.io.tables import JSON_TEXT, listing, match_name, name_key

SAMPLE_ROWS = 400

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
_NAME_PARTS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
# Scripts without spaces: about two characters make a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_WORD = re.compile(f"[{_UNSPACED}]{{1,2}}")
_CODE = re.compile(r"[\d@_/\\=]|\w\.\w")
_LETTER = re.compile(r"[^\W\d_]")
_TAG = re.compile(r"<[^<>]*>")


def count_words(cell: str) -> int:
    """Words of prose: numbers, dates, codes, addresses and links don't count."""
    spaced, unspaced = _UNSPACED_WORD.subn(" ", _TAG.sub(" ", cell[:1000]))
    words = (word for word in spaced.split() if _LETTER.search(word) and not _CODE.search(word))
    return unspaced + sum(1 for _ in words)


def name_role(name: str) -> str | None:
    """'body', 'title' or 'label', going by a name such as `ticket.reviewText`."""
    parts = [name_key(part) for part in _NAME_PARTS.findall(name)]
    if not 0 < len(parts) <= 4:
        return None
    for part in reversed(parts):
        for role, names in (("body", BODY_NAMES), ("title", TITLE_NAMES), ("label", _LABEL_NAMES)):
            if part in names:
                return role
    return None


@dataclass(frozen=True)
class _Profile:
    name: str
    role: str | None
    words: float
    """In a filled cell, on average."""
    filled: float
    distinct: float

    @property
    def is_prose(self) -> bool:
        return self.words >= (1 if self.role in ("body", "title") else 2.5)

    @property
    def score(self) -> float:
        """How much varied prose the column holds, weighted by what its name says."""
        weight = {"body": 4, "title": 1, "label": 0.15, None: 1}[self.role]
        return weight * min(self.words, 60) * math.sqrt(self.filled * self.distinct)


def _profile(sample: pa.Table, name: str) -> _Profile:
    cells = [cell for cell in column_texts(sample, name) if cell.strip()]
    if not cells:
        return _Profile(name, name_role(name), 0, 0, 0)
    distinct = list(dict.fromkeys(cells))
    some = distinct[:: len(distinct) // 80 + 1]
    words = sum(map(count_words, some)) / len(some)
    filled = len(cells) / len(sample)
    return _Profile(name, name_role(name), words, filled, len(distinct) / len(cells))


def detect_text(table: pa.Table, source: str) -> tuple[str, ...]:
    """The column with the prose, after its title column if it has one; () if there is none."""
    if table.num_columns == 1:
        return tuple(table.column_names)
    rows = np.linspace(0, len(table) - 1, min(len(table), SAMPLE_ROWS)).astype(int)
    fields = [f for f in table.schema if is_text(f.type) or pa.types.is_nested(f.type)]
    sample = take(table.select([field.name for field in fields]), rows) if fields else None
    profiles = [_profile(sample, field.name) for field in fields]
    ranked = sorted((p for p in profiles if p.score), key=lambda p: (not p.is_prose, -p.score))
    if not ranked:
        return ()
    best, *others = ranked
    rivals = [
        other
        for other in others
        if other.is_prose == best.is_prose and other.score > best.score / 1.5
    ]
    if best.role == "title":
        bodies = [p for p in others if p.is_prose and (p.role == "body" or p in rivals)]
        if len(bodies) == 1:
            return best.name, bodies[0].name
    if rivals := [rival for rival in rivals if rival.role != "title" or best.role == "title"]:
        names = [profile.name for profile in (best, *rivals)]
        raise GistmapError(
            f"{source} has several columns that could be the text: {listing(names)}. "
            "Choose with --text COLUMN; give it several times to join columns."
        )
    titles = [p for p in others if p.role == "title" and p.words >= 2 and p.distinct > 0.3]
    titles = [p for p in titles if p.words < best.words]
    return (titles[0].name, best.name) if titles else (best.name,)


def detect_id(table: pa.Table) -> str | None:
    """A column called `id`, or a first column such as `Ticket ID`, if it tells the rows apart."""
    names = table.column_names
    name = match_name(names, "id")
    if name is None and [part.lower() for part in _NAME_PARTS.findall(names[0])][-1:] == ["id"]:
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
