"""The text of a PDF, marked as in `extract`. Worker processes import this module too."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, pairwise
from statistics import median
from typing import Any, NamedTuple

from gistmap.io.limits import Unreadable

_LINE = re.compile(r"(\S[^\r\n]*)\s*")
_JOINED_WORD = re.compile("[\x02\ufffe]")
"""Where PDFium has joined a word that was broken over two lines."""
_SENTENCE_END = tuple('.!?:。！？"”')
_MOST_MARGIN_LINES = 3
_MARGIN, _RIM = 0.15, 0.07
"""Shares of a page's height: where headers and footers can stand, and where only they do."""


class _MarginLine(NamedTuple):
    number: int
    wording: str
    """Without its digits, which change from page to page."""
    is_small_print: bool
    """Smaller than the page's text, and on its rim."""


def pdf_text(content: bytes, paragraphs: bool) -> str:
    """Finding paragraphs takes longer, so it is done only on request."""
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        locked = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise Unreadable("encrypted PDF" if error.err_code in locked else "damaged PDF") from None
    pages, margins = [], []
    with pdf:
        for page in pdf:
            layer = page.get_textpage()
            text = layer.get_text_range().replace("\f", " ")
            lines = list(_LINE.finditer(text))
            pages.append("".join(_with_paragraph_breaks(lines, layer)) if paragraphs else text)
            margins.append(list(_margin_lines(lines, layer, page.get_bbox())))
            page.close()
    body = "\f".join(_bodies(pages, margins))
    if not body.strip():
        raise Unreadable("scanned or blank PDF, with no text layer; run OCR on it")
    return _JOINED_WORD.sub("", body).replace("\r\n", "\n")


def _extent(line: re.Match[str], layer: Any) -> tuple[float, float]:
    """The bottom and top of a line's first character."""
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    _, bottom, _, top = layer.get_charbox(max(character_at(layer, line.start()), 0), loose=True)
    return bottom, top


def _with_paragraph_breaks(lines: list[re.Match[str]], layer: Any) -> Iterator[str]:
    """A paragraph ends before a wide gap, or with a short line that ends a sentence."""
    extents = [_extent(line, layer) for line in lines]
    full = median(len(line[1]) for line in lines) if lines else 0
    heights = [top - bottom for bottom, top in extents]
    drops = [above[0] - below[0] for above, below in pairwise(extents)]
    steps = sorted(drop for drop, height in zip(drops, heights, strict=False) if drop > height / 2)
    pitch = steps[len(steps) // 4] if steps else 0
    for line, drop, height in zip(lines, [*drops, 0], heights, strict=False):
        rows = 1 + len(_JOINED_WORD.findall(line[1]))  # Each makes two lines look like one.
        is_gap = drop > (rows + 0.35) * min(pitch, 1.8 * height)
        is_last = len(line[1]) < 0.7 * full and line[1].rstrip().endswith(_SENTENCE_END)
        yield line[1] + ("\n\n" if is_gap or is_last else "\n")


def _margin_lines(
    lines: list[re.Match[str]], layer: Any, page: tuple[float, ...]
) -> Iterator[_MarginLine]:
    """The first and last lines of a page, where they stand near its edge and apart from the rest.

    Lines come in the order of drawing, so a footer may be among the first.
    """
    _, foot, _, head = page
    numbers = range(len(lines))
    for end in (numbers[: _MOST_MARGIN_LINES + 1], numbers[::-1][: _MOST_MARGIN_LINES + 1]):
        waiting = []
        for number, following in pairwise(end):
            bottom, top = _extent(lines[number], layer)
            depth = min(head - bottom, top - foot)
            if depth > _MARGIN * (head - foot):
                break
            low, high = _extent(lines[len(lines) // 2], layer)
            is_small = depth < _RIM * (head - foot) and top - bottom < 0.95 * (high - low)
            waiting.append(_MarginLine(number, re.sub(r"[\d\s]+", "", lines[number][1]), is_small))
            inwards = -1 if bottom > (head + foot) / 2 else 1
            if inwards * (_extent(lines[following], layer)[0] - bottom) > 2 * (top - bottom):
                yield from waiting
                waiting = []


def _bodies(pages: list[str], margins: list[list[_MarginLine]]) -> Iterator[str]:
    """Each page without its headers and footers: margin lines that recur, or are small print."""
    uses = Counter(wording for lines in margins for wording in {line.wording for line in lines})
    often = max(2, min(len(pages) / 3, 5))
    for page, lines in zip(pages, margins, strict=True):
        unwanted = {it.number for it in lines if it.is_small_print or uses[it.wording] >= often}
        yield _without(page, unwanted) if unwanted else page


def _without(page: str, unwanted: set[int]) -> str:
    numbers = count()
    return _LINE.sub(lambda line: "" if next(numbers) in unwanted else line[0], page)
