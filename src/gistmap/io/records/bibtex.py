"""BibTeX and BibLaTeX entries, with their LaTeX markup as plain text."""

import functools
import logging
import re
import unicodedata
from collections.abc import Iterator

from gistmap.io.records.rows import PROBLEM, Row, reference_row

_COLUMNS = {
    "id": "id",
    "title": "title",
    "abstract": "abstract",
    "year": "year date",
    "author": "author editor",
    "journal": "journal journaltitle booktitle",
    "keywords": "author_keywords keywords",
    "doi": "doi",
}
_VERBATIM_FIELDS = ("url", "file")
_LATEX = re.compile(
    r"""(?P<accent> \\(?:['`^"~=.] | [bcdHkruv](?![a-zA-Z])) \s?
                    (?:\{\s?\\?[a-zA-Z]\s?\} | \\[ij]\b\ ? | [a-zA-Z]) )
    | \\(?P<command>[a-zA-Z]+)\ ?
    | \\(?P<escaped>.)
    | \$(?P<math>[^\s$\d](?:[^$]{0,200}[^\s$])?)\$(?!\d)
    | [{}~] | ---? | `` | ''""",
    re.VERBOSE,
)
_PUNCTUATION = {"~": " ", "--": "–", "---": "—", "``": "“", "''": "”"}


def parse(text: str) -> Iterator[Row]:
    """A row for each entry. One that does not parse gives a row with the problem."""
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # The rows report these faults.
    strings: dict[str, str] = {}
    for found in parse_string(text, parse_stack=[]).blocks:
        block = getattr(found, "ignore_error_block", None) or found  # A repeated key or field.
        if isinstance(block, model.String):
            strings[block.key.lower()] = _expanded(block.value, strings)
        elif isinstance(block, model.Entry):
            raw = {it.key.lower(): _expanded(it.value, strings) for it in reversed(block.fields)}
            fields = {name: _field_text(name, raw[name]) for name in reversed(raw)}
            yield reference_row({"type": block.entry_type, **fields, "id": block.key}, _COLUMNS)
        elif isinstance(block, model.ParsingFailedBlock):
            problem = f"not valid BibTeX, in the entry at line {(block.start_line or 0) + 1}"
            yield reference_row({}, _COLUMNS) | {PROBLEM: problem}


def _expanded(value: str, strings: dict[str, str]) -> str:
    """The value with its `@string` names replaced, and the pieces around `#` joined."""
    pieces = [piece.strip() for piece in value.split("#")]
    if not all(map(_is_whole, pieces)):  # The `#` stands inside a text.
        pieces = [value.strip()]
    return "".join(
        piece[1:-1] if piece.startswith(("{", '"')) else strings.get(piece.lower(), piece)
        for piece in pieces
    )


def _is_whole(piece: str) -> bool:
    is_enclosed = len(piece) > 1 and piece[0] + piece[-1] in ("{}", '""')
    is_name = re.fullmatch(r"[\w.:+-]+", piece) is not None
    return is_name or (is_enclosed and piece.count("{") == piece.count("}"))


def _field_text(name: str, value: str) -> str:
    value = " ".join(value.split())
    if name in ("author", "editor"):
        value = value.replace(" and ", "; ")
    return value if name in _VERBATIM_FIELDS else _plain(value)


def _plain(latex: str) -> str:
    """Convert one command at a time.

    Exports leave `%`, `&` and `$` unescaped, so a LaTeX parser would lose the text after them.
    """
    return " ".join(_LATEX.sub(_replacement, latex).split())


def _replacement(match: re.Match[str]) -> str:
    if match["accent"]:
        return _accented(match["accent"])
    if match["command"]:
        return _symbol(match["command"]) + " " * (match[0].endswith(" ") and len(match[0]) > 4)
    if match["math"]:
        return _plain(match["math"])
    if escaped := match["escaped"]:
        return escaped if escaped in "%&$#_{}" else " " if escaped in "\\ ,;:" else ""
    return _PUNCTUATION.get(match[0], "")


@functools.cache
def _accented(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    return unicodedata.normalize("NFC", LatexNodes2Text().latex_to_text(latex))


@functools.lru_cache(maxsize=4096)
def _symbol(command: str) -> str:
    """The character that a command such as `ss` or `alpha` stands for. Formatting gives none."""
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(command)
    symbol = getattr(spec, "simplify_repl", None)
    if isinstance(symbol, str) and len(symbol) <= 2 and "%" not in symbol:
        return symbol
    return command if "TeX" in command else ""
