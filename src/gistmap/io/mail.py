"""The text of a mail, and the mails in a mailbox."""

import email.policy
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email.message import EmailMessage
from typing import IO, Any

from gistmap.io.decoding import decode
from gistmap.io.extract import html_text
from gistmap.io.limits import DOCUMENT_BYTES, MB, Unreadable, check_size

# Thunderbird may write neither sender nor date.
_MESSAGE_START = re.compile(rb"From (\r?$|\S+ +\w{3},? .*\d:\d\d)")


def mailbox_messages(file: IO[bytes]) -> Iterator[bytes]:
    """`mailbox.mbox` needs a path on disk, and cuts at any line that starts with "From "."""
    message = bytearray()
    while line := file.readline(MB):
        if _MESSAGE_START.match(line):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= DOCUMENT_BYTES:
            message += line[1:] if line.startswith(b">From ") else line
    if message.strip():
        yield bytes(message)


def mail_text(content: bytes) -> tuple[str, dict[str, str]]:
    """Subject and body, without attachments; and the date and sender."""
    check_size(len(content), DOCUMENT_BYTES, "the message")
    message = email.message_from_bytes(content.removeprefix(BOM_UTF8), policy=email.policy.default)
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise Unreadable("encrypted mail")
    sent = getattr(message["date"], "datetime", None)
    details = {"date": sent.isoformat() if sent else "", "from": _header(message, "from")}
    return "\n\n".join(filter(None, [_header(message, "subject"), _body(message)])), details


def _header(message: EmailMessage, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    text = decode(raw.encode(errors="surrogateescape"))
    try:
        return str(email.policy.default.header_fetch_parse(name, text))
    except Exception:  # The parser of addresses fails in many ways on malformed ones.
        return str(email.policy.default.header_fetch_parse("subject", text))


def _body(part: Any) -> str:
    """What a mail program shows: the text around pictures, and one of several alternatives."""
    if part.is_attachment():
        return ""
    if part.is_multipart():
        inner = iter(part.get_payload())
        first = next(filter(None, map(_body, inner)), "")
        if part.get_content_subtype() == "alternative":
            return first
        rest = (_body(each) for each in inner if not each.get_filename())
        return "\n\n".join(filter(None, [first, *rest]))
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    text = decode(part.get_payload(decode=True))  # Mail often misstates its character set.
    return html_text(text) if part.get_content_subtype() == "html" else text.strip()
