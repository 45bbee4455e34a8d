"""Greetings, sign-offs and signatures, whose names differ from message to message."""

import re


def any_of(options: str) -> str:
    """A group that matches any of the comma-separated patterns, in any case."""
    return "(?i:" + "|".join(option.strip() for option in options.split(",")) + ")"


_HELLO = any_of(
    """dear, hi, hello, hey, good (?:morning|afternoon|evening), hallo, sehr geehrte[rs]?,
    guten tag, bonjour, hola, estimad[oa]s?, gentile, buongiorno, olá, prezad[oa]s?, geachte"""
)
_GOODBYE = any_of(
    """(?:with )?(?:best |kind |kindest |warm |many )?(?:regards|wishes|thanks), thank you, best,
    thanks in advance, thanks (?:and|&) regards, all the best, cheers, (?:yours )?sincerely,
    yours (?:faithfully|truly), mit freundlichen grü(?:ß|ss)en, mfg, lg, gruß,
    (?:viele|beste|liebe|freundliche) grü(?:ß|ss)e, (?:bien )?cordialement, atentamente,
    (?:un )?saludos?(?: cordiales)?, (?:cordiali|distinti) saluti, atenciosamente, pozdrawiam,
    met vriendelijke groet(?:en)?, med vänliga? hälsning(?:ar)?, с уважением"""
)
_NAME = r"[A-ZÀ-ÞА-Я][\w.'/-]*+"
_GREETING = re.compile(
    rf"\s*{_HELLO}(?:(?: (?:{_NAME}|team|support|there|all|and|or|und)){{1,4}} ?[,!:](?=\s+\S)"
    rf"|(?: {_NAME}){{1,2}} *(?=\n\s*\S))"
)
_DAYTIME = any_of("guten (?:morgen|abend), bonsoir, buenos días, buenas tardes, bom dia, boa tarde")
# On a line of its own, which may follow the subject's, or before a comma at the very start.
_BARE_GREETING = re.compile(
    rf"(?:(.{{0,200}}\n)\s*?)??(?:{_HELLO}|{_DAYTIME})"
    r"(?(1)[,!.]? *\r?\n|(?:[,!]|\.? *\r?\n))\s*(?=\S)"
)
_SIGN_OFF_LINE = re.compile(rf"\n(?=.{{2,32}}+\n)[ \t]*+(?:{_GOODBYE}[,.!]?|--) *(?=\n)")
_SIGN_OFF_AND_NAME = re.compile(rf"[.!?\n]\s*{_GOODBYE},(?: {_NAME},?){{1,6}}\s*$")
_DEVICE = "iPhone|iPad|Android|Samsung|Galaxy|BlackBerry|Huawei|Pixel|phone|mobile|smartphone"
_SENT_FROM = re.compile(
    rf"(?:(?:Sent from my|Envoyé de mon|Enviado desde mi) (?:{_DEVICE})(?: (?:{_DEVICE}|device))*"
    r"|Sent from (?:Yahoo )?(?:Mail|Outlook) (?:for|on) \w+|Get Outlook for \w+"
    rf"|Von meinem (?:{_DEVICE}) gesendet)\.?\s*$"
)
_SIGNATURE_LINES = 8
_SIGNED_WITHIN = 2500
"""Characters from the end, which leaves room for a disclaimer under the signature."""


def strip_courtesies(text: str) -> str:
    if greeting := _GREETING.match(text):
        text = text[greeting.end() :]
    if "\n" in text:
        text = strip_signature(text)
    end = len(text.rstrip())
    if sent_from := _SENT_FROM.search(text, max(1, end - 50)):
        text, end = text[: sent_from.start()], sent_from.start()
    if "," in text[-100:] and (sign_off := _SIGN_OFF_AND_NAME.search(text, max(1, end - 100))):
        text = text[: sign_off.start() + 1]
    return text


def strip_bare_greeting(text: str) -> str:
    greeting = _BARE_GREETING.match(text.lstrip())
    return (greeting[1] or "") + greeting.string[greeting.end() :] if greeting else text


def strip_signature(text: str) -> str:
    """Without the few lines under "-- " (RFC 3676), or the name and address under a sign-off."""
    message, divider, signature = text.rpartition("\n-- \n")
    if divider and message.strip() and len(_lines(signature)) <= _SIGNATURE_LINES:
        text = message + "\n"
    for sign_off in _SIGN_OFF_LINE.finditer(text, max(0, len(text) - _SIGNED_WITHIN)):
        message, below = text[: sign_off.start()], _lines(text[sign_off.end() :])
        if message.strip() and (not below or _is_name(below[0])):
            card = next((n for n, line in enumerate(below) if _is_sentence(line)), len(below))
            return "\n".join([message, *below[min(card, _SIGNATURE_LINES) :]])
    return text


def _is_name(line: str) -> bool:
    words = line.split()
    return len(line) < 20 if len(words) == 1 else words[0][0].isupper() and words[1][0].isupper()


def _is_sentence(line: str) -> bool:
    return sum(word.isalpha() and not word[0].isupper() for word in line.split()) >= 3


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]
