"""The parts of a message: headers, greeting, the author's own words, signature and quotations."""

import re
from collections.abc import Sequence
from typing import NamedTuple


def _any_of(options: str) -> str:
    """A group that matches any of the comma-separated options, in any case."""
    return "(?i:" + "|".join(option.strip() for option in options.split(",")) + ")"


_SUBJECT = _any_of(
    "subject, betreff, objet, asunto, oggetto, assunto, onderwerp, ämne, тема, 主题, 件名"
)
_FIELD = _any_of(
    """from, to, cc, bcc, sent, date, reply-to, return-path, received, message-id, mime-version,
    newsgroups, path, xref, von, an, gesendet, datum, de, à, pour, envoyé, para, enviado,
    enviado el, fecha, da, a, inviato, data, van, aan, verzonden, från, till, skickat, от, кому,
    дата, отправлено, 发件人, 收件人, 发送时间, 差出人, 宛先, 送信日時"""
)
# Patterns that are searched for start with the line break, which `re` finds fast.
_HEADERS = re.compile(
    rf"\n(?=[^\s:]{{1,11}}(?: el)? ?:)(?:{_FIELD}|{_SUBJECT}) ?:.*"
    rf"(?:\n[ \t].*\S.*|\n(?:{_FIELD}|{_SUBJECT}|[A-Z][A-Za-z-]{{1,30}}) ?:.*)+"
)
_KNOWN_FIELD = re.compile(rf"\n(?:{_FIELD}|{_SUBJECT}) ?:")
_SUBJECT_LINE = re.compile(rf"\n{_SUBJECT} ?:(.*)")
_REPLY_PREFIXES = re.compile(rf"\s*(?:{_any_of('re, fw, fwd, aw, wg, tr, sv, rv')} ?: *)+")
_QUOTED_LINES = re.compile(r"\n[ \t]{0,3}[|:]?>.*(?:\n[ \t]{0,3}[|:]?>.*)*")
_QUOTE_MARKS = re.compile(r"\n[ \t|:]*>[ \t>|:]*")
_WROTE = _any_of(
    """wrote, writes, says, said, schrieb, a écrit, escribió, ha scritto, escreveu, schreef, skrev,
    napisał, napisał\\(a\\), пишет, написал, написал\\(а\\), 写道"""
)
_ENDS_ATTRIBUTION = re.compile(rf"{_WROTE}\s?[:：]$|^(?:Am|Op|Den) .* {_WROTE} .*:$")
_STARTS_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Il|Em|Op|Den) .*\d|In (?:article|message|<)")
_DIVIDER = re.compile(
    r"\n-{2,} ?"
    + _any_of(
        """original message, forwarded message, ursprüngliche nachricht, message d'origine,
        mensaje original, messaggio originale, mensagem original, oorspronkelijk bericht"""
    )
    + " ?-{2,}"
)
_SIGNATURE_LINE = re.compile(r"\n-- ?\n")
_SIGN_OFF = re.compile(
    r"\n[ \t]*"
    + _any_of(
        """(?:with )?(?:best |kind |kindest |warm |many )?(?:regards|wishes|thanks), thank you, best,
        thanks in advance, thanks (?:and|&) regards, all the best, cheers, (?:yours )?sincerely,
        yours (?:faithfully|truly), mit freundlichen grü(?:ß|ss)en, mfg, lg,
        (?:viele|beste|liebe|freundliche) grü(?:ß|ss)e, gruß, (?:bien )?cordialement,
        (?:un )?saludos?(?: cordiales)?, atentamente, (?:cordiali|distinti) saluti, atenciosamente,
        met vriendelijke groet(?:en)?, med vänliga? hälsning(?:ar)?, pozdrawiam, с уважением"""
    )
    + r"[,.!]? *(?=\n)"
)
_SENT_FROM = re.compile(
    r"(?:Sent from (?:my \w+(?: \w+){0,3}|(?:Yahoo )?(?:Mail|Outlook) (?:for|on) \w+)"
    r"|Get Outlook for \w+|Von meinem \w+ gesendet|Envoyé de mon \w+|Enviado desde mi \w+)"
    r"(?<!\w{20})\.?\s*$"
)
_GREETING = re.compile(
    r"\s*"
    + _any_of(
        """dear, hi, hello, hey, good (?:morning|afternoon|evening), hallo, sehr geehrte[rs]?,
        guten tag, bonjour, hola, estimad[oa]s?, gentile, buongiorno, olá, prezad[oa]s?, geachte"""
    )
    + r"(?:(?: (?:[A-ZÀ-Þ][\w.'/-]*|team|support|there|all|and|or|und)){1,4} ?[,!:]\s"
    r"|(?: [A-ZÀ-Þ][\w.'-]*){1,2} *\n)"
)
_SIGNATURE_LINES = 8


class Message(NamedTuple):
    own: str
    """The subject and what the author wrote."""
    quoted: str
    """Earlier messages, without their marks, attributions, headers and signatures."""
    has_headers: bool = False
    has_signature: bool = False


def parse(text: str) -> Message:
    """Take a message apart. Any other text comes back whole, as `own`."""
    if "\n" not in text:
        own = _strip_courtesies(text)
        return Message(own, "", has_signature=own != text)
    body, subject, has_headers = _split_headers("\n" + text.replace("\r\n", "\n").lstrip("\n"))
    body, quotes = _split_quotes(body)
    own = _strip_signature(body)
    whole = _strip_courtesies(own)
    if not (has_headers or quotes or whole != body):
        return Message(text, "")
    quoted = "\n".join(map(_strip_quote, quotes))
    return Message(subject + whole, quoted, has_headers, whole != body)


def strip_reply_prefix(text: str) -> str:
    prefix = _REPLY_PREFIXES.match(text)
    return text[prefix.end() :] if prefix else text


def _is_headers(block: re.Match[str]) -> bool:
    """A form ("From: Paris", "To: Rome") looks the same, but has no address and no subject."""
    lines = block[0]
    is_mail = "@" in lines or _SUBJECT_LINE.search(lines) is not None
    return is_mail and len(_KNOWN_FIELD.findall(lines)) >= 2


def _split_headers(text: str) -> tuple[str, str, bool]:
    """The body, and the subject among the headers that the text starts with."""
    block = _HEADERS.match(text)
    if not block or not _is_headers(block):
        return text, "", False
    subject = _SUBJECT_LINE.search(block[0])
    return text[block.end() :], subject[1] if subject else "", True


def _split_quotes(text: str) -> tuple[str, list[str]]:
    own, quotes = [], []
    end = 0
    for lines in _QUOTED_LINES.finditer(text):
        own.append(_strip_attribution(text[end : lines.start()]))
        quotes.append(_QUOTE_MARKS.sub("\n", lines[0]))
        end = lines.end()
    text = "".join([*own, text[end:]])
    start = _start_of_earlier_message(text)
    return text[:start], [*quotes, text[start:]] if start < len(text) else quotes


def _start_of_earlier_message(text: str) -> int:
    """Where a quotation with no marks starts: at a divider, at headers, or at "On … wrote:"."""
    signs = [_DIVIDER.search(text), next(filter(_is_headers, _HEADERS.finditer(text)), None)]
    signs.append(_DATED_ATTRIBUTION.search(text))
    return min((sign.start() for sign in signs if sign), default=len(text))


_DATED_ATTRIBUTION = re.compile(
    rf"\n(?:On|Am|Le|El|Il|Em|Op|Den) (?=.{{0,60}}\d).{{0,160}}{_WROTE}(?: .{{0,80}})? ?:(?=\s)"
)


def _strip_attribution(before_quote: str) -> str:
    """Without the closing "On Monday, Ann wrote:", which may be wrapped over two lines."""
    rest, _, last = before_quote.rstrip().rpartition("\n")
    if not last.endswith((":", "：")) or not _ENDS_ATTRIBUTION.search(last[-200:]):
        return before_quote
    earlier, _, previous = rest.rpartition("\n")
    return earlier if _STARTS_ATTRIBUTION.match(previous) else rest


def _strip_quote(quote: str) -> str:
    quote = _HEADERS.sub(lambda it: "" if _is_headers(it) else it[0], _DIVIDER.sub("", quote))
    if ":\n" in quote or quote.endswith(":"):
        quote = "".join(map(_strip_attribution, _AFTER_COLON.split(quote)))
    return _strip_signature(quote)


_AFTER_COLON = re.compile(r"(?<=:)(?=\n)")


def _strip_signature(text: str) -> str:
    """Without the last few lines, if a sign-off or a line of two hyphens sets them off."""
    text_end = len(text.rstrip())
    start = max(0, text_end - 80 * _SIGNATURE_LINES)
    for sign in _SIGNATURE_LINE.finditer(text, start):
        if text[: sign.start()].strip() and len(_lines(text[sign.end() :])) <= _SIGNATURE_LINES:
            text = text[: sign.start()] + "\n"
            break
    for sign in _SIGN_OFF.finditer(text, start):
        if text[: sign.start()].strip():
            return text[: sign.start()] + _after_name_and_address(text[sign.end() :])
    return text


def _after_name_and_address(text: str) -> str:
    """What follows the short lines under a sign-off: a postscript, say."""
    lines = _lines(text)
    for place, line in enumerate(lines):
        if place == _SIGNATURE_LINES or _is_sentence(line.split()):
            return "\n" + "\n".join(lines[place:])
    return ""


def _is_sentence(words: Sequence[str]) -> bool:
    return sum(word.isalpha() and word.islower() for word in words) >= 3


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _strip_courtesies(text: str) -> str:
    """Without "Dear Ms Lee," and "Sent from my phone"."""
    if greeting := _GREETING.match(text):
        text = "\n" + text[greeting.end() :]
    sent_from = _SENT_FROM.search(text, max(0, len(text.rstrip()) - 50))
    return text[: sent_from.start()] if sent_from else text
