"""Cutting a text into clauses, as spans of its own characters."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from gistmap.arrays import Array
from gistmap.text.markup import find_links, render
from gistmap.text.scan import UNSPACED_RUN
from gistmap.text.spans import Span

_FEWEST_WORDS = 2
"""A shorter piece of a sentence stays with its neighbour."""
_MOST_WORDS = 30
"""A longer stretch without a mark or a conjunction is cut into equal pieces."""
_CHARACTERS_PER_WORD = 2  # in scripts without spaces

_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|td|h[1-6])\b[^<>]{0,200}>", re.IGNORECASE)
_BULLET = r"(?:[-*•·▪●◦‣–—+✓✔]|\(?\d{1,2}[.)]|\(?[a-z]\))[ \t]"
_LINE_BREAK = re.compile(rf"(?<=\S)[ \t]{{0,3}}\r?\n(?=[ \t]*(?!{_BULLET})(\S))")
_WRAPPED_FROM = 55
"""A line this long may have been broken to fit a width; a shorter one ends on purpose."""

_TITLES = "Mr Mrs Ms Dr Dra Prof St Sr Sra Mme Mlle Hr Fr Nr Sig Mt vs ca approx incl bzw"
_ABBREVIATION = re.compile(rf"(?<![\w'’])(?:{_TITLES.replace(' ', '|')}|[^\W\dI_])\.(?= ?\w)")
_MARKS = (
    r"[,;:](?!\d)(?!//)|(?<!\d)[,;](?=\d)|[，；：、،؛…()（）•|]|\.{2,}|\.(?=\s)"
    r"|(?<=[a-z]{2})\.(?=[A-Z][a-z])|(?<=\s)[-–/]+(?=\s)|--+|—"
)
# Japanese and Korean join clauses with a verb's ending, and Thai with a space.
_ENDINGS = r"(?<=けど)|(?<=[でまし][すた]が)|(?<=지만)\s|(?<=는데)\s|(?<=[\u0e01-\u0e4e])\s"
_WORD = re.compile(r"\w\S*")
_LEAD = re.compile(rf"(?:[\s,;:.!?，；：、。،؛…()（）|/—–]|--+|{_BULLET})*+")
_TRAIL = " \t\r\n\xa0\u3000,;:，；：、،؛(（•|/—–-"


def clauses(text: str, language: str = "en", within: Sequence[Span] | None = None) -> list[Span]:
    """The start and end of each clause in `text`, in order and without overlap.

    With `within`, only those spans are read, and no clause crosses their edges. Every word lies
    in a clause, apart from markup and the numbers of a list.
    """
    found = []
    for offset, stop in [(0, len(text))] if within is None else within:
        # The text is cut as a reader sees it, or "didn&#39;t" would end a clause.
        offsets: list[int] = []
        plain = _plain(render(text[offset:stop], offsets))
        places = offsets or range(len(plain) + 1)
        for sentence in _sentences(plain):
            for start, end in _pieces(plain, sentence, language):
                found.append((offset + places[start], offset + places[end]))
    return found


def clause_table(
    texts: Sequence[str], language: str = "en", within: Sequence[Sequence[Span]] | None = None
) -> Array:
    """A row for each clause of each text: the text's position, the start and the end."""
    rows = [
        (row, *span)
        for row, text in enumerate(texts)
        for span in clauses(text, language, None if within is None else within[row])
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def _plain(text: str) -> str:
    """A text of the same length, in which only line breaks and full stops that count are left."""
    if "\n" in text:
        text = _LINE_BREAK.sub(_unwrap, text)
    if "<" in text:
        text = _LINE_TAG.sub(lambda tag: "\n" * len(tag[0]), text)
    if links := list(find_links(text)):
        masked = list(text)
        for start, end in links:
            masked[start:end] = "x" * (end - start)
        text = "".join(masked)
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)  # ICU refuses them
    return _ABBREVIATION.sub(lambda word: word[0][:-1] + "_", text)


def _unwrap(line_break: re.Match[str]) -> str:
    text, at = line_break.string, line_break.start()
    is_full = at >= _WRAPPED_FROM and "\n" not in text[at - _WRAPPED_FROM : at]
    return " " * len(line_break[0]) if is_full and not line_break[1].isupper() else line_break[0]


def _sentences(text: str) -> Iterator[Span]:
    from icu4py.breakers import SentenceBreaker

    # The sentences' lengths are added up because ICU's own offsets count UTF-16 units.
    start = 0
    for sentence in SentenceBreaker(text, "en"):
        yield start, start + len(sentence)
        start += len(sentence)


def _pieces(text: str, sentence: Span, language: str) -> Iterator[Span]:
    """A sentence's clauses, without the spaces and marks between them."""
    first, last = _trimmed(text, *sentence)
    edges = [first, *(found.end() for found in _cuts(language).finditer(text, first, last)), last]
    joined: list[list[int]] = []  # start, end, words
    for start, end in pairwise(edges):
        words = _word_count(text[start:end], language)
        if joined and min(words, joined[-1][2]) < _FEWEST_WORDS:
            joined[-1][1:] = end, joined[-1][2] + words
        else:
            joined.append([start, end, words])
    for start, end, words in joined:
        for span in _equal_pieces(text, start, end, -(-words // _MOST_WORDS)):
            left, right = _trimmed(text, *span)
            if left < right:
                yield left, right


def _word_count(text: str, language: str) -> int:
    words = _WORD.findall(text)
    count = len(words) - (bool(words) and words[0].lower() in conjunctions(language))
    if text.isascii():
        return count
    return max(count, sum(map(len, UNSPACED_RUN.findall(text))) // _CHARACTERS_PER_WORD)


def _equal_pieces(text: str, start: int, end: int, count: int) -> list[Span]:
    if count <= 1:
        return [(start, end)]
    from icu4py.breakers import LineBreaker

    # Where a line could break is between words in every script.
    pieces = LineBreaker(text[start:end], "en")
    breaks = start + np.cumsum([0, *map(len, pieces)])
    edges = breaks[np.searchsorted(breaks, np.linspace(start, end, count + 1).round())]
    return list(pairwise(np.unique(edges).tolist()))


def _trimmed(text: str, start: int, end: int) -> Span:
    lead = _LEAD.match(text, start, end)
    start = lead.end() if lead else start
    kept = text[start:end].rstrip(_TRAIL)
    if kept.endswith((")", "）")) and "(" not in kept and "（" not in kept:
        kept = kept[:-1].rstrip(_TRAIL)
    return start, start + len(kept)


@cache
def conjunctions(language: str) -> frozenset[str]:
    """Words such as "and" and "but", in lower case."""
    lines = (files("gistmap.text") / "conjunctions.txt").read_text("utf-8").splitlines()
    entries = (line.split() for line in lines if not line.startswith("#"))
    return frozenset(it for code, *words in entries if code in language.split("+") for it in words)


@cache
def _cuts(language: str) -> re.Pattern[str]:
    """A pattern whose matches end where a clause may start."""
    unspaced = set(filter(UNSPACED_RUN.match, conjunctions(language)))
    options = [_MARKS, *(f"(?={word})" for word in sorted(unspaced))]
    if spaced := sorted(conjunctions(language) - unspaced):
        options.append(rf"\s(?=(?i:{'|'.join(spaced)})[\s,])")
    if {"ja", "ko", "th"}.intersection(language.split("+")):
        options.append(_ENDINGS)
    return re.compile("|".join(options))
