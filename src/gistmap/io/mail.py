"""The text of a mail (eml or Outlook's msg), and the mails in a mailbox."""

import email.policy
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import partial
from itertools import chain, pairwise
from typing import IO, Any

from gistmap.io.decoding import decode
from gistmap.io.formats import MAILBOX_START
from gistmap.io.limits import DOCUMENT_BYTES, MB, Unreadable, check_size
from gistmap.io.markup import html_text

_MESSAGE_START = re.compile(MAILBOX_START)
_SCRUBBED_ATTACHMENTS = "-------------- next part --------------"
"""Mailman's archives put this line and a note where an attachment was."""
_WINDOWS_LABELS = {"iso-8859-1": "cp1252", "iso-8859-9": "cp1254"}
"""Mail programs use the bytes that these charsets leave free for curly quotes and dashes."""

Mail = tuple[str, dict[str, str]]
"""Subject and body, without attachments; and the columns `date` and `from`."""


def mailbox_messages(file: IO[bytes]) -> Iterator[bytes]:
    """Unlike `mailbox.mbox`, this streams, and keeps a body line that starts with "From "."""
    message = bytearray()
    for line, following in pairwise(chain(iter(partial(file.readline, MB), b""), [b""])):
        if line.startswith((b"From ", BOM_UTF8)) and _MESSAGE_START.match(
            line.removeprefix(BOM_UTF8) + following
        ):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= DOCUMENT_BYTES:
            message += line[1:] if line.startswith(b">From ") else line
    if message.strip():
        yield bytes(message)


def read_eml(content: bytes) -> Mail:
    check_size(len(content), DOCUMENT_BYTES, "the message")
    # The default policy would parse a header again at each use, which takes most of the time.
    message = email.message_from_bytes(content.removeprefix(BOM_UTF8), policy=email.policy.compat32)
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise Unreadable("encrypted mail")
    sent = None
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(str(message["date"]))
    return _mail(_header(message, "subject"), _body(message), sent, _header(message, "from"))


def read_msg(content: bytes) -> Mail:
    from oxmsg.message import Message as OutlookMessage

    message = OutlookMessage.load(content)
    body = (message.body or "").strip() or html_text(message.html_body or "")
    if not body and message.properties.binary_prop_value(0x1009):  # PidTagRtfCompressed
        raise Unreadable("its body is only in rich text; save the mail as eml")
    return _mail(message.subject, body, message.sent_date, _parsed("from", message.sender or ""))


def _mail(subject: str, body: str, sent: Any, sender: str) -> Mail:
    details = {"date": sent.isoformat() if sent else "", "from": sender}
    return "\n\n".join(filter(None, [subject, body])), details


def _header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return _parsed(name, decode(raw.encode(errors="surrogateescape")))


def _parsed(name: str, value: str) -> str:
    """A header's value, unfolded and with its encoded words decoded."""
    if "@" in value:  # The address parser mangles "user at host", and fails on malformed input.
        with suppress(Exception):
            return str(email.policy.default.header_fetch_parse(name, value))
    return str(email.policy.default.header_fetch_parse("subject", value))


def _body(part: Any) -> str:
    """What a mail program shows: the text around pictures, and one of several alternatives."""
    if part.get_content_disposition() == "attachment":
        return ""
    if part.is_multipart():
        inner = iter(part.get_payload())
        first = next(filter(None, map(_body, inner)), "")
        if part.get_content_subtype() == "alternative":
            return first
        rest = (_body(each) for each in inner if not each.get_filename())
        return "\n\n".join(filter(None, [first, *rest]))
    if part.get_content_type() == "text/html":
        return html_text(_content(part))
    if part.get_content_type() != "text/plain":
        return ""
    text = _content(part).replace("\r\n", "\n").partition(_SCRUBBED_ATTACHMENTS)[0]
    if str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text.strip()


def _content(part: Any) -> str:
    """A text part in its declared charset. Without one that fits, it is read like a text file."""
    payload: bytes = part.get_payload(decode=True)
    charset = part.get_content_charset("")
    try:
        return payload.decode(_WINDOWS_LABELS.get(charset, charset))
    except (LookupError, ValueError):
        return decode(payload)


def _unflowed(text: str, delete_space: bool) -> str:
    """Join the lines that `format=flowed` wrapped (RFC 3676): those that end in a space."""
    pieces = []
    open_depth = None  # The quote depth of the paragraph that the previous line left open.
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth, content = len(line) - len(content), content.removeprefix(" ")
        is_signature = content == "-- "
        if depth != open_depth or is_signature or not content:
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        open_depth = depth if content.endswith(" ") and not is_signature else None
        pieces.append(content[:-1] if delete_space and open_depth is not None else content)
    return "".join(pieces)
