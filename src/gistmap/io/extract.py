"""The text of HTML, Markdown and Word.

Each function returns one string, with a blank line between paragraphs and a form feed between
pages. Worker processes import this module, so it loads nothing heavy.
"""

import io
import re
import zipfile

from gistmap.io.limits import FILE_BYTES, Unreadable, check_zip

_NEVER_CONTENT = """script, style, noscript, template, svg, iframe, select, button, nav, aside,
    footer, body > header, [hidden], [role=navigation], [role=banner], [role=contentinfo],
    #nav, #menu, #footer, #sidebar, div.nav, ul.nav, .navbar, div.menu, ul.menu, div.sidebar,
    div.footer"""
_BLOCKS = """p, div, section, article, main, header, blockquote, pre, table, ul, ol, dl, figure,
    h1, h2, h3, h4, h5, h6"""
_PARAGRAPH, _LINE = "\u2029", "\u2028"
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(\w[\w-]* ?[:=].*?)\n\1\n", re.DOTALL)
_WORD_MARKS = {"p": "\n\n", "tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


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
