"""The text of HTML and Markdown, with a blank line between paragraphs."""

import re

_NEVER_CONTENT = """script, style, noscript, template, svg, iframe, select, button, nav, aside,
    footer, body > header, [hidden], [role=navigation], [role=banner], [role=contentinfo],
    #nav, #menu, #footer, #sidebar, div.nav, ul.nav, .navbar, div.menu, ul.menu, div.sidebar,
    div.footer, rt, rp"""
_BLOCKS = """p, div, section, article, main, header, blockquote, pre, table, ul, ol, dl, figure,
    h1, h2, h3, h4, h5, h6"""
_PARAGRAPH, _LINE = "\u2029", "\u2028"
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(\w[\w-]* ?[:=].*?)\n\1\n", re.DOTALL)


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


def tidy_paragraphs(text: str) -> str:
    """The text with one blank line between paragraphs, and no space around them."""
    return "\n\n".join(filter(None, map(str.strip, text.split("\n\n"))))


def markdown_text(markdown: str) -> str:
    """The text without its front matter, whose title stays."""
    settings = _FRONT_MATTER.match(markdown)
    if not settings:
        return markdown
    titles = re.findall(r"^title ?[:=] *[\"']?(.*?)[\"']?$", settings[2], re.MULTILINE)
    return "\n\n".join([*titles, markdown[settings.end() :].lstrip("\n")])
