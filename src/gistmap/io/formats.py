"""Detecting a file's format. Its content counts for more than its name, which is often wrong."""

import io
import re

from gistmap.io.limits import Unreadable
from gistmap.io.sources import Source

TABLES = {
    **dict.fromkeys(["csv", "tsv", "tab", "psv"], "delimited"),
    **dict.fromkeys(["json", "jsonl", "ndjson"], "json"),
    **dict.fromkeys(["xlsx", "xlsm", "xlsb", "xls", "ods"], "sheet"),
    **dict.fromkeys(["parquet", "pq"], "parquet"),
}
_DOCUMENTS = {
    **dict.fromkeys(["html", "htm", "xhtml"], "html"),
    **dict.fromkeys(["md", "markdown"], "markdown"),
    **dict.fromkeys(["docx", "docm", "dotx"], "docx"),
    **dict.fromkeys(["pptx", "pptm", "ppsx"], "pptx"),
    **dict.fromkeys(["odt", "odp"], "opendocument"),
    **{name: name for name in ("pdf", "rtf", "eml", "msg", "mbox")},
}
_ZIPPED = ("docx", "pptx", "opendocument")
MAILBOX_START = rb"From (?:\S*|.{0,300}\d:\d\d.{0,30}) *\r?\n(?:[!-9;-~]+:|>From )"
"""A sender and a time, then a header. Thunderbird may write neither sender nor time, and list
archives write the sender as "user at host"."""
_SIGNATURES = {
    rb"%PDF-\d": "pdf",
    rb"PAR1\x15": "parquet",
    rb"\{\\rtf1": "rtf",
    rb"(?:\xef\xbb\xbf)?\s*" + MAILBOX_START: "mbox",
    rb"(?:\xef\xbb\xbf)?\s*window\.YTD\.": "text",
}
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(!doctype html|html|)", re.IGNORECASE)
_MAIL = re.compile(rb"([\w-]+:.*\n([ \t].*\n)*)*?mime-version:", re.IGNORECASE)
_NOT_READ = {
    **dict.fromkeys(["doc", "pages", "ppt", "epub"], "save it as PDF, docx or pptx"),
    **dict.fromkeys(["pst", "ost"], "save its mails as eml, msg or mbox"),
    **dict.fromkeys(["tar", "tgz", "7z", "rar", "zip"], "unpack it first"),
    **dict.fromkeys(["xml", "sgm", "sgml", "numbers"], "convert it to CSV or JSON"),
    **dict.fromkeys(["css", "js", "svg"], "it is part of a web page"),
}


def is_named_as_document(source: Source) -> bool:
    is_note = re.match(r"(readme|licen[cs]e)\b", source.name, re.IGNORECASE)
    return not is_note and source.suffix in ("", "txt", *_DOCUMENTS)


def format_of(source: Source, file: io.BufferedReader) -> str:
    """A value of `TABLES`, a document format, or "text" for whatever else might be text."""
    head, suffix = file.peek(4096)[:4096], source.suffix
    for signature, name in _SIGNATURES.items():
        if re.match(signature, head):
            return name
    if suffix in _NOT_READ:
        raise Unreadable(f".{suffix} files are not read here; {_NOT_READ[suffix]}")
    if head.startswith((_ZIP, _OLD_OFFICE)):
        named = _DOCUMENTS.get(suffix)
        if named in _ZIPPED and head.startswith(_OLD_OFFICE):
            raise Unreadable("encrypted, or in an old Office format")
        return named if named in (*_ZIPPED, "msg") else "sheet"
    if suffix in ("msg", "rtf"):  # Without their signature: a mail or a note saved as text.
        suffix = "eml" if suffix == "msg" else "txt"
    markup = _MARKUP.match(head)
    if markup and (markup[1] or suffix == "xls"):
        if suffix in TABLES:
            raise Unreadable("a web page or XML, whatever its name says; open and save it as CSV")
        return "html"
    if suffix == "xls":  # Many systems give this name to tab-separated text.
        return "delimited"
    return TABLES.get(suffix) or _DOCUMENTS.get(suffix) or ("eml" if _MAIL.match(head) else "text")
