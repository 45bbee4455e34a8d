"""Wikitext to prose, links, categories and template names.

Regular expressions are far faster than a full parser, and a bag of words forgives
their slips. None of them scans past the next opening mark, so unclosed markup costs little.
"""

import html
import re
from dataclasses import dataclass
from functools import lru_cache

from gistmap.knowledge.wikipedia.dump import ARTICLE, CATEGORY, FILE, TEMPLATE, Site

_DEEPEST_NESTING = 12
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NOT_PROSE = re.compile(
    r"<(ref|math|chem|gallery|imagemap|timeline|score|graph|mapframe|nowiki|pre|source"
    r"|syntaxhighlight|includeonly)\b[^<>]*+(?<!/)>(?:[^<]++|<(?!/?\1\b))*+</\1\s*>",
    re.IGNORECASE,
)
_TEMPLATE_NAME = re.compile(r"\{\{([^{}|#<]{1,100})(?=\||\}\})")
_INNER_TEMPLATE = re.compile(r"\{\{(?:[^{}]++|\{(?!\{)|\}(?!\}))*+\}\}")
_INNER_TABLE = re.compile(r"\{\|(?:[^{\n]++|\{(?!\|)|\n(?![ \t]*\|\}))*+\n[ \t]*\|\}")
# Letters straight after a link belong to its anchor: [[planet]]s.
_INNER_LINK = re.compile(
    r"\[\[([^\[\]|\n]*+)(?:\|((?:[^\[\]]++|\[(?!\[)|\](?!\]))*+))?\]\]([a-z]*)"
)
_OTHER_WIKI = re.compile(r":?[a-z][a-z-]{0,11}:")
_MEDIA = re.compile(r":.*\.(?:jpe?g|png|svg|gif|tiff?|og[gav]|web[mp]|pdf)$", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[^\s\]<]*")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_SWITCH = re.compile(r"__[^\W_]++(?:_[^\W_]++)*+__")
_QUOTES = re.compile(r"''+")
_LIST_LINE = re.compile(r"\n[*#][^\n]*")


@dataclass(frozen=True)
class Content:
    prose: str
    links: list[tuple[str, str]]
    """Each link to an article, as its title and its anchor text in lower case."""
    categories: list[str]
    templates: set[str]
    switches: set[str]
    """Such as __HIDDENCAT__."""
    listed: float
    """The share of the page that is in lists and tables."""


class Reader:
    """Reads the wikitext of one wiki."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._target = lru_cache(maxsize=None)(self._classify)

    def read(self, text: str) -> Content:
        links: list[tuple[str, str]] = []
        categories: list[str] = []

        def shown(link: re.Match[str]) -> str:
            written, label, trail = link.groups()
            namespace, title = self._target(written)
            if namespace == ARTICLE:
                anchor = (label or written) + trail
                links.append((title, _plain_anchor(anchor)))
                return anchor
            if namespace == CATEGORY and not written.startswith(":"):
                categories.append(title)
            return " " if namespace in (CATEGORY, FILE) or not label else label + trail

        text = _NOT_PROSE.sub(" ", _COMMENT.sub("", text))
        names = map(self._site.split, set(_TEMPLATE_NAME.findall(text)))
        templates = {name for namespace, name in names if namespace in (ARTICLE, TEMPLATE)}
        switches = set(_SWITCH.findall(text))
        # Links first, since those in an infobox count; twice, since a caption can hold links.
        text = _INNER_LINK.sub(shown, _INNER_LINK.sub(shown, text))
        body = without_templates(text)
        text = _remove_nested(_INNER_TABLE, body)
        in_lists = sum(map(len, _LIST_LINE.findall("\n" + text)))
        # Most of a table's length is markup.
        in_tables = (len(body) - len(text)) / 4
        listed = (in_lists + in_tables) / max(len(text) + in_tables, 1)
        for markup in (_ADDRESS, _TAG, _SWITCH):
            text = markup.sub(" ", text)
        prose = html.unescape(_QUOTES.sub("", text))
        return Content(prose, links, categories, templates, switches, listed)

    def _classify(self, written: str) -> tuple[int | None, str]:
        """A link's namespace and title; no namespace for another wiki or this page's section."""
        namespace, title = self._site.split(html.unescape(written))
        if namespace != ARTICLE:
            return namespace, title
        if _MEDIA.search(title):  # Dumps do not list a namespace's older names, such as "Bild".
            return FILE, title
        return None if not title or "{" in title or _OTHER_WIKI.match(written) else ARTICLE, title


def without_templates(text: str) -> str:
    return _remove_nested(_INNER_TEMPLATE, text)


def _plain_anchor(anchor: str) -> str:
    if "{" in anchor or "<" in anchor:
        return ""
    return " ".join(html.unescape(anchor).replace("''", "").lower().split()).strip("'")


def _remove_nested(innermost: re.Pattern[str], text: str) -> str:
    for _ in range(_DEEPEST_NESTING):
        text, removed = innermost.subn(" ", text)
        if not removed:
            break
    return text
