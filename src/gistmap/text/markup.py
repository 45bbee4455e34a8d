"""HTML, LaTeX, character entities, links, e-mail addresses and handles."""

import html
import re
import string
import unicodedata
from collections.abc import Callable, Iterator

from gistmap.text.spans import Span, between

_BLOCK_TAGS = "p|div|br|hr|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|blockquote|pre|html|body|head"
_FONT_TAGS = "b|i|u|em|strong"
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|(?P<unclosed>\Z))|(?:script|style)\b.*?(?:</s(?:cript|tyle)>|(?P<open>\Z))"
    rf"|/?(?P<block>{_BLOCK_TAGS})\b[^<>]*>|/?(?P<font>{_FONT_TAGS})>"
    r"|/?[a-z][\w:-]*(?:\s[^<>]*)?/?>|[!?][^<>]*>)",
    re.IGNORECASE | re.DOTALL,
)
_SIGN_OF_HTML = re.compile(
    rf"<(?:/[a-z][\w:-]*>|br ?/?>|p>\S|(?:{_FONT_TAGS}|span|code)>\w|[a-z]+ [\w-]+=[\"'])", re.I
)
_BULLETIN_CODE = re.compile(r"\[/?(?:b|i|u|url|img|quote|code|color|size)(?:=[^][]*)?]", re.I)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8};)")
# Some exports lose the ampersand: "it #39;s".
_BROKEN_ENTITY = re.compile(r" (#\d{2,4};|quot;)")
_NUMBERED = re.compile(r"#\d{2,4};")
_MISSING = (
    r"(?i:(?:\w++ )?(?:removed|deleted|omitted|redacted|withheld|inaudible|unreadable|blank|empty"
    r"|gelöscht|entfernt|supprimé|eliminado|rimosso|removido|verwijderd|удалено)(?: by [\w ]++)?"
    r"|no (?:[\w ]+ (?:available|provided|given)|abstract|subject|title|text))\.?"
)
PLACEHOLDER, _ANGLED_PLACEHOLDER = re.compile(rf"\[{_MISSING}]"), re.compile(f"<{_MISSING}>")
QUOTE_MARK = r"[ \t]{0,3}+[|:]?>(?![=\d])[ \t>|:]*+"
_QUOTE_MARK = re.compile(rf"\n{QUOTE_MARK}")

_ACCENTS = dict(zip("`'^~\"Hvc", "\u0300\u0301\u0302\u0303\u0308\u030b\u030c\u0327", strict=True))
_ACCENT = re.compile(r"""(\{)?\\([`'^~"]|[Hvc](?=\{))(\{)?([a-zA-Z])(?(3)\})(?(1)\})""")
# Paths, prices and escaped quotes ("it\'s", "l\'eau") have none of these.
_SIGN_OF_LATEX = re.compile(
    r"""\\(?:(?:text[a-z]{0,2}|emph|[dt]?frac|sqrt|begin|cite[pt]?|[`'^~"])\{"""
    r"""|math(?:bb|cal|rm|bf|frak)\b|"(?<=[a-zA-Z]\\")[aou]|'(?<=[a-z]{2}[^\Wu]\\')[aeo]"""
    r"|(?<=\$\\)(?<!\w..)[a-zA-Z]+(?![a-zA-Z\\])[^$\n]{0,80}(?<! )\$(?!\w)"
    r"|(?:[lg]eq?|in|to|times|infty)(?![a-zA-Z])[^$\\\n]{0,9}(?<! )\$(?!\w))"
)
_PATH_OR_COMMAND = re.compile(
    r"((?<!\S)[A-Z]:\\[^\s${}]+)|\\(?:(?:begin|end|cite[pt]?|ref|label)\{[^{}]*\}|[a-zA-Z]+)"
)

# These start with a fixed string, which `re` finds many times faster than a class.
_LINK_END = r"[^\s<>\"()\[\]\u2e80-\uffef]*(?<![.,;:!?'])"
_MAILBOX = string.ascii_letters + string.digits + "._%+-"
_LONGEST_MAILBOX = 64
_LINKS = (
    ("://", re.compile(rf"://{_LINK_END}"), string.ascii_letters),
    ("/", re.compile(rf"\.(?:com|org|ly|co|io)/{_LINK_END}"), _MAILBOX),
    ("www.", re.compile(rf"www\.(?<!\wwww\.)\w{_LINK_END}"), ""),
    # A domain ends in letters, unlike the version in react@18.2.0.
    ("@", re.compile(r"@(?a:(?<=[\w.+-]@)(?:[\w-]++\.)+[a-zA-Z]{2,}+)"), _MAILBOX),
    # Not a handle: @types/node, @Test(timeout), `@media`, @@ROWCOUNT, @5pm.
    ("@", re.compile(r"@(?<![\w@`/]@)[a-zA-Z_](?a:\w++(?:[.-]\w++)*+)(?![\w/(`@])"), ""),
)
"""What a text must hold, the end of a link or address, and the characters of its beginning."""


def plain(fragment: str) -> str:
    """A piece of raw text without markup, entities, placeholders, links, addresses and handles."""
    text = strip_markup(fragment)
    if "[" in text or "<" in text:
        text = PLACEHOLDER.sub(" ", _ANGLED_PLACEHOLDER.sub(" ", text))
    if ("/" in text or "@" in text or "www." in text) and (links := list(find_links(text))):
        text = " ".join([text[start:end] for start, end in between(links, len(text))])
    return text.strip()


def strip_markup(text: str) -> str:
    """The text without tags, commands and quote marks, and with its entities decoded."""
    text = render(text)
    if "\\" in text and _SIGN_OF_LATEX.search(text):
        text = _strip_latex(text)
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    if ">" in text:
        text = _QUOTE_MARK.sub("\n", text)
    return _BULLETIN_CODE.sub(" ", text) if "[/" in text else text


def render(text: str, offsets: list[int] | None = None) -> str:
    """The text as a browser shows it. One that only mentions a tag ("centre a <div>") stays.

    If that differs from the text, an empty list given as `offsets` is filled with the place in
    the text of each character shown, and of the end.
    """
    if "<" in text and _SIGN_OF_HTML.search(text):
        text = _replace(text, _TAG, _shown_for_tag, offsets)
    if ";" in text:
        if "quot;" in text or _NUMBERED.search(text):
            text = _replace(text, _BROKEN_ENTITY, _shown_for_entity, offsets)
        text = _replace(text, _ENTITY, _shown_for_entity, offsets)
        if "<" in text and _SIGN_OF_HTML.search(text):
            text = _replace(text, _TAG, _shown_for_tag, offsets)
    return text


def find_links(text: str) -> Iterator[Span]:
    """The spans of links, e-mail addresses and handles. They may overlap."""
    for sign, ending, beginning in _LINKS:
        if sign in text:
            for match in ending.finditer(text):
                start, end = match.span()
                before = text[max(start - _LONGEST_MAILBOX, 0) : start]
                yield start - len(before) + len(before.rstrip(beginning)), end


def _shown_for_entity(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}")


def _shown_for_tag(tag: re.Match[str]) -> str:
    shown = {"block": "\n", "font": "", "unclosed": tag[0], "open": tag[0]}
    return shown.get(tag.lastgroup or "", " ")


def _replace(
    text: str,
    pattern: re.Pattern[str],
    new: Callable[[re.Match[str]], str],
    offsets: list[int] | None,
) -> str:
    """`pattern.sub`, which keeps `offsets` in step with the text."""
    if offsets is None or not pattern.search(text):
        return pattern.sub(new, text)
    before, pieces, at = offsets[:] or range(len(text) + 1), [], 0
    offsets.clear()
    for match in pattern.finditer(text):
        pieces += [text[at : match.start()], new(match)]
        offsets += [*before[at : match.start()], *[before[match.start()]] * len(pieces[-1])]
        at = match.end()
    offsets += before[at:]
    return "".join(pieces) + text[at:]


def _strip_latex(text: str) -> str:
    """With accents on their letters, and without commands. Their arguments stay."""
    text = _ACCENT.sub(lambda it: unicodedata.normalize("NFC", it[4] + _ACCENTS[it[2]]), text)
    return _PATH_OR_COMMAND.sub(lambda it: it[1] or " ", text)
