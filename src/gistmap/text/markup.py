"""HTML, LaTeX, character entities, encoded files, links and e-mail addresses."""

import html
import re
import string
import unicodedata

_BLOCK_TAGS = "p|div|br|hr|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|blockquote|pre|html|body|head"
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK_TAGS})\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][\w:-]*(?:\s[^<>]*)?/?>|<[!?][^<>]*>", re.IGNORECASE)
_SIGN_OF_HTML = re.compile(r"<(?:/[a-z][\w:-]*>|br ?/?>|p>\S|[a-z]+ [\w-]+=[\"'])", re.IGNORECASE)
_UNSHOWN = re.compile(
    r"<!--.*?(?:(-->)|\Z)|<(?:script|style)\b.*?(?:(</s(?:cript|tyle)>)|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_BULLETIN_CODE = re.compile(r"\[/?(?:b|i|u|url|img|quote|code|color|size)(?:=[^][]*)?]", re.I)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_ENCODED_LINE = r"\n(?:[A-Za-z0-9+/]{60,76}+|M[!-`]{60}+)\r?(?=\n)"
_ENCODED_FILE = re.compile(rf"{_ENCODED_LINE}(?:{_ENCODED_LINE}){{2,}}")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8};)")
# Some exports lose the ampersand: "it #39;s".
_BROKEN_ENTITY = re.compile(r" (#\d{2,4};|quot;)")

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
_AFTER_SCHEME = re.compile(rf"://{_LINK_END}")
_DOMAIN_AND_PATH = re.compile(rf"\.(?:com|org|ly|co|io)/{_LINK_END}")
_WWW = re.compile(rf"www\.(?<!\wwww\.)\w{_LINK_END}")
_MAIL_DOMAIN = re.compile(r"@(?<=[\w.+-]@)[a-z0-9-]+(?:\.[a-z0-9-]+)+", re.IGNORECASE)
_MAILBOX = string.ascii_letters + string.digits + "._%+-"


def strip_markup(text: str) -> str:
    """Without tags, and with entities as the characters they stand for.

    A text that only mentions a tag ("centre a <div>") or has <brackets> is not HTML, and stays.
    """
    text = _strip_latex(_strip_tags(text))
    if ";" in text:
        if "#" in text or "quot;" in text:
            text = _BROKEN_ENTITY.sub(r"&\1", text)
        text, entities = _ENTITY.subn(lambda entity: html.unescape(f"&{entity[1]}"), text)
        if entities:
            text = _strip_tags(text)
    return _BULLETIN_CODE.sub(" ", text) if "[/" in text else text


def strip_codes(text: str) -> str:
    """Without terminal colours, and without files that were pasted in as base64 or uuencode."""
    text = _TERMINAL_COLOUR.sub("", text) if "\x1b" in text else text
    return _ENCODED_FILE.sub("", text) if "\n" in text else text


def strip_links(text: str) -> str:
    if "://" in text:
        text = _cut(text, _AFTER_SCHEME, string.ascii_letters)
    if "/" in text:
        text = _cut(text, _DOMAIN_AND_PATH, _MAILBOX)
    return _WWW.sub(" ", text) if "www." in text else text


def strip_addresses(text: str) -> str:
    return _cut(text, _MAIL_DOMAIN, _MAILBOX) if "@" in text else text


def _cut(text: str, ending: re.Pattern[str], beginning: str) -> str:
    """Remove each `ending` together with the characters of `beginning` before it."""
    *parts, last = ending.split(text)
    return " ".join([*(part.rstrip(beginning) for part in parts), last])


def _hide_if_closed(element: re.Match[str]) -> str:
    return " " if element.lastindex else element[0]


def _strip_tags(text: str) -> str:
    if "<" not in text or not _SIGN_OF_HTML.search(text):
        return text
    return _TAG.sub(" ", _BLOCK_TAG.sub("\n", _UNSHOWN.sub(_hide_if_closed, text)))


def _strip_latex(text: str) -> str:
    """With accents on their letters, and without commands. Their arguments stay."""
    if "\\" not in text or not _SIGN_OF_LATEX.search(text):
        return text
    text = _ACCENT.sub(lambda it: unicodedata.normalize("NFC", it[4] + _ACCENTS[it[2]]), text)
    return _PATH_OR_COMMAND.sub(lambda it: it[1] or " ", text)
