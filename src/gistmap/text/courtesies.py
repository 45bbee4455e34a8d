"""Greetings, sign-offs and signatures, whose names differ from message to message."""

import re

from gistmap.text.spans import Mark

COURTESIES = "greetings and signatures"


def any_of(options: str) -> str:
    """A group that matches any of the comma-separated patterns, in any case.

    Each starts with a plain letter, by which `re` skips most of them at once.
    """
    stripped = map(str.strip, options.split(","))
    return f"(?:{'|'.join(f'[{it[0]}{it[0].upper()}](?i:{it[1:]})' for it in stripped)})"


_HELLO = any_of(
    """dear, hi, hello, hey, good (?:morning|afternoon|evening), hallo, sehr geehrte[rs]?,
    guten tag, bonjour, hola, estimad[oa]s?, gentile, buongiorno, olá, prezad[oa]s?, geachte,
    guten (?:morgen|abend), bonsoir, buenos días, buenas tardes, bom dia, boa tarde"""
)
_GOODBYE = any_of(
    """regards, thanks, thank you, best(?: regards| wishes)?, kind(?:est)? regards, warm regards,
    warm wishes, many thanks, with (?:best |kind |warm |many )?(?:regards|wishes|thanks), cheers,
    thanks in advance, thanks (?:and|&) regards, all the best, sincerely, mfg, lg, gruß,
    yours (?:sincerely|faithfully|truly), mit freundlichen grü(?:ß|ss)en, viele grü(?:ß|ss)e,
    beste grü(?:ß|ss)e, liebe grü(?:ß|ss)e, freundliche grü(?:ß|ss)e, cordialement, atentamente,
    bien cordialement, un saludo, saludos?(?: cordiales)?, cordiali saluti, distinti saluti,
    atenciosamente, pozdrawiam, met vriendelijke groet(?:en)?, med vänliga? hälsning(?:ar)?,
    с уважением"""
)
NAME = r"[A-ZÀ-ÞА-Я][\w.'/-]*+"
_GREETED = rf"(?: (?:{NAME}|team|support|there|all|and|or|und)){{0,4}} ?[,!:]"
_LINE_END = r"[ \t\r]*+(?=\n)"
_NEXT_LINE = r"\s*\n[ \t>]*+"
_NAME_LINE = rf"-* ?{NAME}(?:(?: {NAME}){{1,3}} *[,|(<-].{{0,80}}+|(?: {NAME}){{0,3}}){_LINE_END}"
_CARD_LINE = r"(?![a-zß-ÿа-я]++\s|(?:.*? [a-zß-ÿа-я]++(?=[\s,.])){3})[^\s>].{0,100}+(?=\n)"
"""A job title, an address or a phone number: a line that does not read as a sentence."""
_OPENING = re.compile(rf"\s*+{_HELLO}{_GREETED}")
_LINES = re.compile(
    rf"\n[ \t>]*+(?=.{{2,40}}+\n)(?:{_HELLO}(?:{_GREETED}|(?: {NAME}){{0,2}}\.?){_LINE_END}"
    # Two dashes also divide a message, so without the space of RFC 3676 a contact must follow.
    rf"|(?:{_GOODBYE}[,.!]?|--(?=[^@]{{0,400}}+@)){_LINE_END}"
    rf"(?:\s*+\Z|{_NEXT_LINE}{_NAME_LINE}(?:{_NEXT_LINE}{_CARD_LINE}){{0,7}})"
    r"|(?<=\n)-- \r?(?:\s*\n.++){0,8}+\s*+\Z)"
)
_DEVICE = "iPhone|iPad|Android|Samsung|Galaxy|BlackBerry|Huawei|Pixel|phone|mobile|smartphone"
_SENT_FROM = re.compile(
    rf"(?:(?:Sent from my|Envoyé de mon|Enviado desde mi) (?:{_DEVICE})(?: (?:{_DEVICE}|device))*"
    r"|Sent from (?:Yahoo )?(?:Mail|Outlook) (?:for|on) \w+|Get Outlook for \w+"
    rf"|Von meinem (?:{_DEVICE}) gesendet)\.?\s*$"
)
_CLOSING_NAME = re.compile(rf",(?: {NAME},?){{1,6}}\s*$")
_SIGN_OFF = re.compile(rf"[.!?\n]\s*({_GOODBYE}{_CLOSING_NAME.pattern})")
_LONGEST_SENT_FROM, _LONGEST_SIGN_OFF = 50, 100


def mark_courtesies(text: str, end: int) -> list[Mark]:
    """Mark a text that starts and ends with "\\n", and whose author's words stop at `end`."""
    spans = [it.span() for it in _LINES.finditer(text)] if text.find("\n", 1, -1) > 0 else []
    if greeting := _OPENING.match(text):
        spans.append(greeting.span())
    if sent_from := _SENT_FROM.search(text, end - _LONGEST_SENT_FROM, end):
        spans.append(sent_from.span())
        end = sent_from.start()
    closing = (text, end - _LONGEST_SIGN_OFF, end)
    if _CLOSING_NAME.search(*closing) and (sign_off := _SIGN_OFF.search(*closing)):
        spans.append(sign_off.span(1))
    return [(*span, COURTESIES) for span in spans] if spans else []
