"""The text of a PDF, with a form feed between pages. Worker processes import this module."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, pairwise
from math import sin
from statistics import median, median_low
from typing import Any, NamedTuple

from gistmap.io.limits import Unreadable

_LINE = re.compile(r"(\S[^\r\n]*)\s*")
_JOINED_WORD = re.compile("[\x02\ufffe]")
"""Where PDFium has joined a word that was broken over two lines."""
_SENTENCE_END = tuple('.!?:。！？"”')
_MOST_MARGIN_LINES = 3
_MARGIN, _EDGE = 0.15, 0.07
"""Shares of a page's height: where headers and footers can stand, and where only they do."""
_SMALL, _LARGE = 0.95, 1.2
"""Font sizes, relative to the page's usual one."""


class _MarginLine(NamedTuple):
    number: int
    wording: str
    """The line without its digits, which change from page to page."""
    is_small_print: bool
    """Smaller than the page's text, and at its very edge."""
    is_title: bool
    """At the top, and larger than the page's text. Slides often share one."""


def pdf_text(content: bytes, paragraphs: bool) -> str:
    """The text without headers and footers. `paragraphs` adds blank lines, which is slower."""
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


def _first_character(line: re.Match[str], layer: Any) -> int:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    return max(int(character_at(layer, line.start())), 0)


def _extent(line: re.Match[str], layer: Any) -> tuple[float, float]:
    """The bottom and top of a line's first character."""
    _, bottom, _, top = layer.get_charbox(_first_character(line, layer), loose=True)
    return bottom, top


def _is_sideways(line: re.Match[str], layer: Any) -> bool:
    """Whether a line is rotated. On a rotated page the left margin would pass for the foot."""
    from pypdfium2.raw import FPDFText_GetCharAngle as angle_of

    return abs(sin(angle_of(layer, _first_character(line, layer)))) > 0.7


def _usual_height(lines: list[re.Match[str]], layer: Any) -> float:
    extents = (_extent(line, layer) for line in lines[:: len(lines) // 8 + 1])
    return median_low(top - bottom for bottom, top in extents) if lines else 0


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
    numbers, usual = range(len(lines)), _usual_height(lines, layer)
    for end in (numbers[: _MOST_MARGIN_LINES + 1], numbers[::-1][: _MOST_MARGIN_LINES + 1]):
        waiting = []
        for number, following in pairwise(end):
            bottom, top = _extent(lines[number], layer)
            depth = min(head - bottom, top - foot)
            if depth > _MARGIN * (head - foot) or _is_sideways(lines[number], layer):
                break
            is_small = depth < _EDGE * (head - foot) and top - bottom < _SMALL * usual
            inwards = -1 if bottom > (head + foot) / 2 else 1
            is_title = inwards < 0 and top - bottom > _LARGE * usual
            wording = re.sub(r"[\d\s]+", "", lines[number][1])
            waiting.append(_MarginLine(number, wording, is_small, is_title))
            if inwards * (_extent(lines[following], layer)[0] - bottom) > 2 * (top - bottom):
                yield from waiting
                waiting = []


def _bodies(pages: list[str], margins: list[list[_MarginLine]]) -> Iterator[str]:
    """Each page without its headers and footers: margin lines that recur, or are small print."""
    plain = ({line.wording for line in lines if not line.is_title} for lines in margins)
    uses = Counter(chain.from_iterable(plain))
    often = max(2, min(len(pages) / 3, 5))
    for page, lines in zip(pages, margins, strict=True):
        unwanted = {it.number for it in lines if it.is_small_print or uses[it.wording] >= often}
        yield _without(page, unwanted) if unwanted else page


def _without(page: str, unwanted: set[int]) -> str:
    numbers = count()
    return _LINE.sub(lambda line: "" if next(numbers) in unwanted else line[0], page)
