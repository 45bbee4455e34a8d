"""The parts of a message: headers, the author's own words, and the messages that it quotes."""

import re
from typing import NamedTuple

from gistmap.text.courtesies import any_of, strip_courtesies, strip_signature

_SUBJECT = any_of("subject, betreff, objet, asunto, oggetto, assunto, onderwerp, тема, 主题, 件名")
_MAIN_FIELD = any_of(
    f"""{_SUBJECT}, from, to, cc, bcc, sent, date, received, newsgroups, von, an, gesendet, datum,
    de, à, pour, envoyé, para, enviado, enviado el, fecha, da, a, inviato, data, van, aan,
    verzonden, от, кому, дата, отправлено, 发件人, 收件人, 发送时间, 差出人, 宛先, 送信日時"""
)
# Not any word before a colon: "Message: …" under the headers of a web form is the message.
_FIELD = any_of(
    rf"""{_MAIN_FIELD}, [a-z]++-[a-z0-9.-]++, path, xref, lines, organization, references, sender,
    distribution, keywords, summary, approved, expires, supersedes, originator, importance,
    attachments, precedence, status"""
)
_WROTE = any_of(
    """wrote, writes, schrieb, a écrit, escribió, ha scritto, escreveu, schreef, skrev, napisał,
    пишет, написал, 写道"""
)
_ON = "(?:On|Am|Le|El|Il|Em|Op|Den)"

# These start with the line break, which `re` finds fast.
_HEADERS = re.compile(
    rf"\n(?=[\w-]{{1,30}}+(?: el)? ?:){_FIELD} ?:.*(?:\n[ \t]++\S.*|\n{_FIELD} ?:.*)+"
)
_MAIN_FIELD_LINE = re.compile(rf"\n{_MAIN_FIELD} ?:")
_SUBJECT_LINE = re.compile(rf"\n{_SUBJECT} ?:(.*(?:\n[ \t].*)*)")
_QUOTED_LINE = r"\n[ \t]{0,3}+[|:]?>(?![=\d]).*"
_QUOTED_LINES = re.compile(rf"{_QUOTED_LINE}(?:{_QUOTED_LINE})*")
_QUOTE_MARKS = re.compile(r"\n[ \t|:]*+>[ \t>|:]*")
_DATED_ATTRIBUTION = re.compile(
    rf"\n{_ON} (?=.{{0,60}}\d).{{0,160}}{_WROTE}(?: .{{0,80}})? ?:(?=\s)"
)
_ADDRESSED_ATTRIBUTION = re.compile(r"\n[^\n@]{0,160}+@.{0,160}(?:writes|wrote): *(?=\n)")
_DIVIDER_TITLE = any_of(
    """original message, forwarded message, ursprüngliche nachricht, message d'origine,
    mensaje original, messaggio originale, mensagem original, oorspronkelijk bericht"""
)
_DIVIDER = re.compile(rf"\n--++ ?{_DIVIDER_TITLE} ?--+")

_STARTS_ATTRIBUTION = re.compile(rf"{_ON} .*\d|In (?:article|message|<)")
_ENDS_ATTRIBUTION = re.compile(rf"{_WROTE}\s?[:：]$")
_INLINE_ATTRIBUTION = re.compile(rf" (?={_ON} [^.!?]{{0,30}}\d.{{0,120}} {_WROTE} ?: *>)")
_REPLY_PREFIXES = re.compile(rf"\s*(?:{any_of('re, fw, fwd, aw, wg, tr, sv, rv')} ?: *)+")


class Message(NamedTuple):
    own: str
    """The subject and what the author wrote."""
    quoted: str
    """Earlier messages, without their marks, attributions and headers."""
    has_headers: bool
    has_courtesies: bool


def parse(text: str) -> Message:
    """Take a message apart. Any other text comes back whole, as `own`."""
    subject, body, quoted = None, text, ""
    if ": >" in body and (flattened := _INLINE_ATTRIBUTION.search(body)):
        # An export has turned the line breaks into spaces.
        body = body[: flattened.start()] + "\n" + body[flattened.end() :].replace(" >", "\n>")
    if "\n" in body:
        lines = body.replace("\r\n", "\n") if "\r" in body else body
        subject, body = _split_headers("\n" + lines.lstrip("\n"))
        body, quoted = _split_quotes(body)
    own = strip_courtesies(body)
    whole = f"{subject}\n{own.strip()}" if subject else own
    if prefix := _REPLY_PREFIXES.match(whole):
        whole = whole[prefix.end() :]
    return Message(whole, quoted and _strip_quote(quoted), subject is not None, own != body)


def _is_headers(block: re.Match[str]) -> bool:
    """A form ("From: Paris", "To: Rome") looks the same, but has no address and no subject."""
    lines = block[0]
    is_mail = "@" in lines or _SUBJECT_LINE.search(lines) is not None
    return is_mail and len(_MAIN_FIELD_LINE.findall(lines)) >= 2


def _split_headers(text: str) -> tuple[str | None, str]:
    """The subject, if the text starts with headers, and the body."""
    block = _HEADERS.match(text)
    if not block or not _is_headers(block):
        return None, text
    subject = _SUBJECT_LINE.search(block[0])
    return subject[1] if subject else "", text[block.end() :]


def _split_quotes(text: str) -> tuple[str, str]:
    own, quotes = [], []
    end = 0
    for lines in _QUOTED_LINES.finditer(text):
        own.append(_strip_attribution(text[end : lines.start()]))
        quotes.append(lines[0])
        end = lines.end()
    text = "".join([*own, text[end:]])
    start = _start_of_earlier_message(text)
    author = text[:start]
    if "writes:" in author or "wrote:" in author:
        author = _ADDRESSED_ATTRIBUTION.sub("", author)  # It heads a quotation in another style.
    return author, _QUOTE_MARKS.sub("\n", "".join(quotes)) + text[start:]


def _start_of_earlier_message(text: str) -> int:
    """Where a quotation with no marks starts: at a divider, at headers, or at "On … wrote:"."""
    headers = next(filter(_is_headers, _HEADERS.finditer(text)), None)
    signs = (headers, _DIVIDER.search(text), _DATED_ATTRIBUTION.search(text))
    return min((sign.start() for sign in signs if sign), default=len(text))


def _strip_attribution(before_quote: str) -> str:
    """Without the closing "On Monday, Ann wrote:", which may be wrapped over two lines."""
    rest, _, last = before_quote.rstrip().rpartition("\n")
    if not _ENDS_ATTRIBUTION.search(last[-14:]) and not _DATED_ATTRIBUTION.match(f"\n{last}\n"):
        return before_quote
    earlier, _, previous = rest.rpartition("\n")
    is_wrapped = _STARTS_ATTRIBUTION.match(previous) and not _STARTS_ATTRIBUTION.match(last)
    return earlier if is_wrapped else rest


def _strip_quote(quote: str) -> str:
    quote = _HEADERS.sub(_subject_of, _DIVIDER.sub("", quote))
    *parts, last = f"{quote}\n".split(":\n")
    quote = "\n".join([*(_strip_attribution(f"{part}:") for part in parts), last])
    return strip_signature(quote).strip()


def _subject_of(block: re.Match[str]) -> str:
    subject, body = _split_headers(block[0])
    return f"\n{subject}" if subject else body
