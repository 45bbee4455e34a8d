"""Telling articles from pages that describe no one subject, and real categories from upkeep.

Names cover English and a few other large wikis. The switches and a page's shape cover them all.
"""

import re

from gistmap.knowledge.wikipedia.wikitext import Content, without_templates

DISAMBIGUATION, HIDDEN = "__DISAMBIG__", "__HIDDENCAT__"
_FEWEST_WORDS = 20  # Content words. A shorter page is a stub, marked or not.
_FEWEST_IF_MARKED = 150  # Pages outgrow their stub marks.
_MOSTLY_LISTED = 0.8

_NOT_INCLUDED = re.compile(r"<noinclude>.*?(?:</noinclude>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_DISAMBIGUATION_TEMPLATE = re.compile(
    r"disambig|disamb|dab|dis|hndis|geodis|numberdis|[2-5](?:la|lc|cc)|tla(?:disambig)?"
    r"|(?!italic)(?:[\w-]+ ){0,4}disambiguation|surname|given name|set index(?: article)?"
    r"|begriffsklärung|homonymie|desambiguación|disambigua",
    re.IGNORECASE,
)
_LIST_TITLE = re.compile(
    r"(?:Lists? of|Index of \w.* articles|Outline of|Glossary of|Timeline of|Liste|Lista|Lijst van"
    r"|Список|Daftar) |.*(?:一覧|列表|목록)$"
)
_MAINTENANCE_TEMPLATE = re.compile(
    r"(?:hidden|tracking|maintenance|stub|wikipedia|monthly clean-?up) ?cat(?:egory)?",
    re.IGNORECASE,
)
_MAINTENANCE_TITLE = re.compile(
    r"(?:All )?(?:Wikipedia|WikiProject|CS1|NPOV|Cleanup|Disambiguation|Redirects)\b"
    r"|(?:All .*)?\b(?:[Aa]rticles|[Pp]ages) (?:with|without|needing|lacking|to be|that|which|using"
    r"|containing|for|in need)\b|.*\b[Ss]tubs?$|(?:Featured|Good|Spoken) articles$"
    r"|(?:Hidden categories|Living people|\d+s?(?: BC)? (?:births|deaths))$"
)


def is_article(title: str, content: Content, words: int) -> bool:
    """False for a disambiguation page, a list or a stub."""
    marked_stub = any(name.lower().endswith("stub") for name in content.templates)
    return not (
        words < (_FEWEST_IF_MARKED if marked_stub else _FEWEST_WORDS)
        or content.listed > _MOSTLY_LISTED
        or _LIST_TITLE.match(title)
        or title.endswith("(disambiguation)")
        or DISAMBIGUATION in content.switches
        or any(map(_DISAMBIGUATION_TEMPLATE.fullmatch, content.templates))
    )


def marks_maintenance(content: Content) -> bool:
    """Whether a category's page says that it is for editors."""
    return HIDDEN in content.switches or any(
        map(_MAINTENANCE_TEMPLATE.fullmatch, content.templates)
    )


def names_maintenance(title: str) -> bool:
    """Whether a category's name shows that it is not about a subject."""
    return _MAINTENANCE_TITLE.match(title) is not None


def passes_on_switch(template_text: str) -> bool:
    """Whether a template makes its users disambiguation pages or hidden categories, always."""
    if DISAMBIGUATION not in template_text and HIDDEN not in template_text:
        return False
    # What is nested in braces is usually under a condition.
    text = without_templates(_NOT_INCLUDED.sub("", template_text))
    return DISAMBIGUATION in text or HIDDEN in text
