"""Headers, attributions and earlier messages in the text of a mail."""

import re
from collections.abc import Iterator

from gistmap.text.courtesies import any_of
from gistmap.text.markup import QUOTE_MARK
from gistmap.text.spans import Mark, Span

HEADERS, QUOTES, FILES = "mail headers", "quoted replies", "encoded files"

_SUBJECT = any_of("subject, betreff, objet, asunto, oggetto, assunto, onderwerp, тема, 主题, 件名")
_MAIN_FIELD = f"{_SUBJECT}|" + any_of(
    """from, to, cc, bcc, sent, date, received, newsgroups, von, an, gesendet, datum, de, à, pour,
    envoyé, para, enviado, enviado el, fecha, da, a, inviato, data, van, aan, verzonden, от, кому,
    дата, отправлено, 发件人, 收件人, 发送时间, 差出人, 宛先, 送信日時"""
)
_OTHER_FIELD = any_of(
    """path, xref, lines, organization, references, sender, distribution, keywords, summary,
    approved, expires, supersedes, originator, importance, attachments, precedence, status"""
)
# Not any word before a colon: "Message: …" under the headers of a web form is the message.
_FIELD = rf"(?:{_MAIN_FIELD}|{_OTHER_FIELD}|[A-Za-z]++-[\w.-]++)"
_WROTE = any_of(
    """wrote, writes, schrieb, a écrit, escribió, ha scritto, escreveu, schreef, skrev, napisał,
    пишет, написал, 写道"""
)
_ON = "(?:On|Am|Le|El|Il|Em|Op|Den)"
_FORWARDED = any_of(
    """begin forwarded message, forwarded message, weitergeleitete nachricht, message transféré,
    mensaje reenviado, messaggio inoltrato, mensagem encaminhada, doorgestuurd bericht"""
)
_ORIGINAL = any_of(
    """original message, ursprüngliche nachricht, message d'origine, mensaje original,
    messaggio originale, mensagem original, oorspronkelijk bericht"""
)
_PREFIXES = rf"(?:{any_of('re, fw, fwd, aw, wg, tr, sv, rv')} ?: *)"

# These start with a fixed character, which `re` finds fast.
_HEADERS = re.compile(
    rf"\n[> ]*+(?=[^ \n:：]{{1,30}}+(?: el)?+ ?[:：]){_FIELD} ?[:：].*"
    rf"(?:\n[ \t]++\S.*|\n[> ]*+{_FIELD} ?[:：].*)+"
)
_MAIN_FIELD_LINE = re.compile(rf"\n[> ]*(?:{_MAIN_FIELD}) ?[:：]")
_SUBJECT_LINE = re.compile(
    rf"\n[> ]*(?:{_SUBJECT}|Summary|Keywords) ?[:：] *{_PREFIXES}*(.*(?:\n[ \t].*)*)"
)
_REPLY_PREFIXES = re.compile(rf"\s*+{_PREFIXES}+")
_ENCODED_LINE = r"(?:[A-Za-z0-9+/]{60,76}+|M[!-`]{60}+)\r?(?=\n)"
_BLOCKS = re.compile(
    rf"\n(?:{QUOTE_MARK}.*+(?:\n{QUOTE_MARK}.*+)*+(?P<quote>)"
    rf"|-{{2,}}+ ?(?:{_ORIGINAL}|{_FORWARDED}) ?--+|Begin forwarded message:"
    rf"|{_ENCODED_LINE}(?:\n{_ENCODED_LINE}){{2,}}(?P<file>))"
)
_SIGN_OF_FORWARD = re.compile(rf"\n(?:-* ?{_FORWARDED}|(?:{_SUBJECT} ?: *)?(?i:fwd?|wg|tr|rv) ?:)")
# Where an export has turned line breaks into spaces, the quote mark follows on the same line.
_CLOSING_COLON = re.compile(r":(?=[ \t\r]*\n| >)")
_STARTS_ATTRIBUTION = rf"(?:{_ON} (?=[^.!?\n]{{0,30}}\d)|In (?:article|message|<))"
_ATTRIBUTION_START = re.compile(rf"\n[>|: ]*+{_STARTS_ATTRIBUTION}")
_FLAT_ATTRIBUTION_START = re.compile(rf" {_STARTS_ATTRIBUTION}")
_ATTRIBUTION_END = re.compile(rf"{_WROTE} ?:\Z")
_DATED_ATTRIBUTION = re.compile(rf"\n[> ]*+{_ON} (?=.{{0,60}}\d).{{0,160}}{_WROTE}")
_DATED_START = re.compile(rf"\n{_ON} .*\d")
_LONGEST_ATTRIBUTION, _LONGEST_VERB, _LONGEST_PREFIX = 160, 14, 6
_QUOTE_BELOW = re.compile(rf"\s*\n{QUOTE_MARK}")


def mark_mail(text: str) -> list[Mark]:
    """Mark what is not the author's words or the subject. The text starts and ends with "\\n".

    A forwarded message is not marked as a quote, since it is what the mail is about.
    """
    marks = [(*prefix.span(), HEADERS)] if (prefix := _REPLY_PREFIXES.match(text)) else []
    if text.find("\n", 1, -1) < 0 and ": >" not in text:
        return marks
    # A divider, like headers or a dated attribution below, opens an earlier message.
    blocks: dict[str | None, list[Span]] = {"quote": [], "file": [], None: []}
    for block in _BLOCKS.finditer(text):
        blocks[block.lastgroup].append(block.span())
    quotes, files, openings = blocks.values()
    marks += [(*it, FILES) for it in files]
    marks += [(*it, HEADERS) for it in openings]
    for block in filter(_is_headers, _HEADERS.finditer(text)):
        start, end = block.span()
        edges = [at for it in _SUBJECT_LINE.finditer(text, start, end) for at in it.span(1)]
        marks += [
            (*it, HEADERS) for it in zip([start, *edges[1::2]], [*edges[::2], end], strict=True)
        ]
        # Mail programs name more fields than a web form's sender and date.
        if len(_MAIN_FIELD_LINE.findall(block[0])) > 2 and text[:start].strip():
            openings += [(start, end)] if text[start + 1] != ">" else []
    for start, end, opens_message in _attributions(text):
        marks.append((start, end, HEADERS))
        openings += [(start, end)] * opens_message
    start, end = min(openings, default=(len(text), _LONGEST_PREFIX))
    quotes += [(start, len(text))] if openings else []
    is_forward = quotes and _SIGN_OF_FORWARD.search(text, 0, end)
    return marks if is_forward else marks + [(*it, QUOTES) for it in quotes]


def _is_headers(block: re.Match[str]) -> bool:
    """A form ("From: Paris", "To: Rome") looks the same, but has no address and no subject."""
    lines = block[0]
    is_mail = "@" in lines or _SUBJECT_LINE.search(lines) is not None
    return is_mail and len(_MAIN_FIELD_LINE.findall(lines)) >= 2


def _attributions(text: str) -> Iterator[tuple[int, int, bool]]:
    """The span of each "On Monday, Ann wrote:", and whether the rest of the text is its quote."""
    for colon in _CLOSING_COLON.finditer(text):
        end = colon.end()
        start = text.rfind("\n", max(end - 2 * _LONGEST_ATTRIBUTION, 0), end)
        has_verb = _ATTRIBUTION_END.search(text, end - _LONGEST_VERB, end)
        if text.startswith(" >", end):
            flat = _FLAT_ATTRIBUTION_START.search(text, max(start, end - _LONGEST_ATTRIBUTION), end)
            if has_verb and flat:
                yield flat.start(), end + len(" >"), True
        elif start >= 0 and (has_verb or _DATED_ATTRIBUTION.match(text, start, end)):
            above = text.rfind("\n", 0, start)
            if above >= 0 and not _ATTRIBUTION_START.match(text, start):
                start = above if _ATTRIBUTION_START.match(text, above) else start
            is_marked, is_dated = _QUOTE_BELOW.match(text, end), _DATED_START.match(text, start)
            if is_marked or is_dated or "@" in text[start:end] or text[start + 1] == ">":
                yield start, end, bool(is_dated and not is_marked)
