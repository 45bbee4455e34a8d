"""What kind of file this is. Content counts for more than the name, which is often wrong."""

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
    **{name: name for name in ("pdf", "docx", "eml", "mbox")},
}
_SIGNATURES = {
    rb"%PDF-\d": "pdf",
    rb"PAR1\x15": "parquet",
    rb"From (\S+ +(Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b.*)?\r?\n[\w-]+:": "mbox",
}
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(!doctype html|html|)", re.IGNORECASE)
_MAIL = re.compile(rb"([\w-]+:.*\n([ \t].*\n)*)*?mime-version:", re.IGNORECASE)
_NOT_READ = {
    **dict.fromkeys(
        ["doc", "odt", "rtf", "pages", "ppt", "pptx", "epub"], "save it as PDF or docx"
    ),
    **dict.fromkeys(["msg", "pst"], "save it as eml or mbox"),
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
        if suffix == "docx" and head.startswith(_OLD_OFFICE):
            raise Unreadable("encrypted, or in Word's old format")
        return "docx" if suffix == "docx" else "sheet"
    markup = _MARKUP.match(head)
    if markup and (markup[1] or suffix == "xls"):
        if suffix in TABLES:
            raise Unreadable("a web page or XML, whatever its name says; open and save it as CSV")
        return "html"
    if suffix == "xls":  # Many systems give this name to tab-separated text.
        return "delimited"
    return TABLES.get(suffix) or _DOCUMENTS.get(suffix) or ("eml" if _MAIL.match(head) else "text")
