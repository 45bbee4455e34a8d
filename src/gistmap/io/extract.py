"""The text of HTML, Markdown, PDF and Word.

Each function returns one string, with a blank line between paragraphs and a form feed between
pages. Worker processes import this module, so it loads nothing heavy.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any

from gistmap.io.limits import FILE_BYTES, Unreadable, check_zip

_NEVER_CONTENT = """script, style, noscript, template, svg, iframe, select, button, nav, aside,
    footer, body > header, [hidden], [role=navigation], [role=banner], [role=contentinfo],
    #nav, #menu, #footer, #sidebar, div.nav, ul.nav, .navbar, div.menu, ul.menu, div.sidebar,
    div.footer"""
_BLOCKS = """p, div, section, article, main, header, blockquote, pre, table, ul, ol, dl, figure,
    h1, h2, h3, h4, h5, h6"""
_PARAGRAPH, _LINE = "\u2029", "\u2028"
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(\w[\w-]* ?[:=].*?)\n\1\n", re.DOTALL)
_JOINED_WORD = re.compile("[\x02\ufffe]")
"""Where PDFium has joined a word that was broken over two lines."""
_WORD_MARKS = {"p": "\n\n", "tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SENTENCE_END = tuple('.!?:。！？"”')


def html_text(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    if page.body is None:
        return ""
    title = page.css_first("head > title")
    for node in reversed(page.body.css(_NEVER_CONTENT)):  # Inner ones first.
        if node.tag != "body" and not node.css_first("main, [role=main]"):
            node.decompose()
    root = page.css_first("main, [role=main]") or page.body
    for selector, mark in ((_BLOCKS, _PARAGRAPH), ("br, li, tr, dt, dd", _LINE), ("td, th", " ")):
        for node in root.css(selector):
            node.insert_before(mark)
            if mark == _PARAGRAPH:
                node.insert_after(mark)
    heading = title.text() if title and not root.css_first("h1") else ""
    paragraphs = (
        "\n".join(filter(None, (" ".join(line.split()) for line in paragraph.split(_LINE))))
        for paragraph in re.split(
            f"{_PARAGRAPH}|{_LINE}\\s*{_LINE}", heading + _PARAGRAPH + root.text()
        )
    )
    return "\n\n".join(filter(None, paragraphs))


def markdown_text(markdown: str) -> str:
    """Of the settings at the top, only the title stays."""
    settings = _FRONT_MATTER.match(markdown)
    if not settings:
        return markdown
    titles = re.findall(r"^title ?[:=] *[\"']?(.*?)[\"']?$", settings[2], re.MULTILINE)
    return "\n\n".join([*titles, markdown[settings.end() :].lstrip("\n")])


def pdf_text(content: bytes, paragraphs: bool) -> str:
    """Finding paragraphs takes longer, so it is done only on request."""
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        locked = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise Unreadable("encrypted PDF" if error.err_code in locked else "damaged PDF") from None
    pages = []
    with pdf:
        for page in pdf:
            layer = page.get_textpage()
            text = layer.get_text_range().replace("\f", " ")
            pages.append("".join(_with_paragraph_breaks(text, layer)) if paragraphs else text)
            page.close()
    if not "".join(pages).strip():
        raise Unreadable("scanned or blank PDF, with no text layer; run OCR on it")
    return _JOINED_WORD.sub("", "\f".join(pages)).replace("\r\n", "\n")


def _with_paragraph_breaks(text: str, layer: Any) -> Iterator[str]:
    """A paragraph ends before a wide gap, or with a short line that ends a sentence."""
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    lines = list(re.finditer(r"\S[^\r\n]*", text))
    places = [max(character_at(layer, line.start()), 0) for line in lines]
    boxes = [layer.get_charbox(place, loose=True) for place in places]
    full = median(len(line[0]) for line in lines) if lines else 0
    heights = [top - bottom for _, bottom, _, top in boxes]
    drops = [above[1] - below[1] for above, below in pairwise(boxes)]
    steps = sorted(drop for drop, height in zip(drops, heights, strict=False) if drop > height / 2)
    pitch = steps[len(steps) // 4] if steps else 0
    for line, drop, height in zip(lines, [*drops, 0], heights, strict=False):
        rows = 1 + len(_JOINED_WORD.findall(line[0]))  # Each makes two lines look like one.
        is_gap = drop > (rows + 0.35) * min(pitch, 1.8 * height)
        is_last = len(line[0]) < 0.7 * full and line[0].rstrip().endswith(_SENTENCE_END)
        yield line[0] + ("\n\n" if is_gap or is_last else "\n")


def docx_text(content: bytes) -> str:
    """The body with its tables and text boxes, and tracked changes as if accepted."""
    from xml.etree.ElementTree import fromstring

    archive = zipfile.ZipFile(io.BytesIO(content))
    check_zip(archive, FILE_BYTES)
    links = (link.attrib for link in fromstring(archive.read("_rels/.rels")))
    main = next(link["Target"] for link in links if link["Type"].endswith("/officeDocument"))
    body = fromstring(archive.read(main.lstrip("/"))).find("{*}body")
    if body is None:
        raise Unreadable("not a Word file, whatever its name says")
    # Word notes where it last broke the pages; other writers leave only the forced breaks.
    forced = {node for node in body.findall(".//{*}br") if "page" in node.attrib.values()}
    turns = set(body.findall(".//{*}lastRenderedPageBreak")) or forced
    # A text box is stored twice, the second time for older programs.
    for copy in body.findall(".//{*}Fallback") + body.findall(".//{*}moveFrom"):
        copy.clear()
    pieces = []
    for node in body.iter():
        tag = node.tag.rpartition("}")[2]
        text = node.text if tag == "t" else _WORD_MARKS.get(tag)
        pieces.append("\f" if node in turns else text or "")
    return "".join(pieces).strip("\n ")
