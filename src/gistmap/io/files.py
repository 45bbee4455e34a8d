"""Files that are read whole: documents, mailboxes, and text formats that hold records."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby, islice
from typing import Any

from gistmap.io import limits, markup, office
from gistmap.io.arrow import strings, table_of
from gistmap.io.decoding import decode, unix_lines
from gistmap.io.documents import OPENING, PATH, PLACE, Choice, Documents
from gistmap.io.formats import TABLES, format_of
from gistmap.io.limits import Unreadable, read_whole, reason
from gistmap.io.mail import Mail, mailbox_messages, read_eml, read_msg
from gistmap.io.pdf import pdf_text
from gistmap.io.records.reading import RecordFile, record_documents
from gistmap.io.records.recognition import holds_records, recognize
from gistmap.io.sources import Source
from gistmap.io.splitting import split_text, with_closing_attached
from gistmap.io.worker import Workers
from gistmap.parallel import map_threads
from gistmap.progress import stage

_OPENING_LENGTH = 200
_BATCH_ROWS = 2_000
_SHOW_PROGRESS_FROM = 20
_SAMPLE_FILES = 50
_OFFICE_PARSERS = {
    "docx": office.docx_text,
    "pptx": office.pptx_text,
    "opendocument": office.open_document_text,
    "rtf": office.rtf_text,
}


@dataclass(frozen=True)
class _Document:
    path: str
    text: str = ""
    place: str = ""
    problem: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    """A mail's date and sender."""
    may_hold_records: bool = False


def read_files(
    sources: Sequence[Source], choice: Choice, split: str | None, label: bool
) -> Iterator[Documents]:
    """A row for each document, mail or record. With `label`, a record's row names its file."""
    with closing(Workers()) as workers:
        files: Iterator[Any] = _with_records(_each_document(sources, workers, split), split)
        for format, run in groupby(files, lambda file: getattr(file, "format", None)):
            if format:
                yield from record_documents(run, format, choice, label)
            else:
                yield from _batches(run, split)


def _batches(documents: Iterator[_Document], split: str | None) -> Iterator[Documents]:
    if split:
        documents = chain.from_iterable(_split(document, split) for document in documents)
    while batch := list(islice(documents, _BATCH_ROWS)):
        yield _gathered(batch)


def _each_document(
    sources: Sequence[Source], workers: Workers, split: str | None
) -> Iterator[_Document]:
    results = map_threads(partial(_read, workers=workers, split=split), sources)
    if len(sources) < _SHOW_PROGRESS_FROM:
        yield from chain.from_iterable(results)
        return
    with stage("Reading", len(sources), "files") as advance:
        for documents in results:
            yield from documents
            advance(1)


def _read(source: Source, workers: Workers, split: str | None) -> list[_Document]:
    try:
        with source.open() as file:
            format = format_of(source, file)
            if format == "mbox":
                messages = enumerate(mailbox_messages(file), 1)
                return [_mail(source.path, read_eml, it, f"message {n}") for n, it in messages]
            if format == "eml":
                return [_mail(source.path, read_eml, read_whole(file, limits.DOCUMENT_BYTES))]
            if format == "msg":
                read = partial(workers.run, read_msg)
                return [_mail(source.path, read, read_whole(file, limits.FILE_BYTES))]
            text = _text(source, file, format, workers, split)
            return [_Document(source.path, text, may_hold_records=format != "pptx")]
    except Exception as error:  # Whatever is wrong with one file, the others are still read.
        return [_Document(source.path, problem=reason(error))]


def _text(
    source: Source, file: io.BufferedReader, format: str, workers: Workers, split: str | None
) -> str:
    if format in TABLES.values():
        raise Unreadable("a table or archive among documents; give it as an input of its own")
    if format == "pdf":
        content = read_whole(file, limits.FILE_BYTES)
        return _tidy(workers.run(pdf_text, content, split == "paragraph"))
    if format in _OFFICE_PARSERS:
        return _tidy(workers.run(_OFFICE_PARSERS[format], read_whole(file, limits.FILE_BYTES)))
    try:
        content = read_whole(file, limits.DOCUMENT_BYTES)
    except Unreadable:  # A file of records may be larger than one document.
        if not holds_records(source):
            raise
        with source.open() as whole:
            return unix_lines(decode(read_whole(whole, limits.FILE_BYTES)))
    text = _tidy(decode(content))
    if format == "html":
        return markup.html_text(text)
    return markup.markdown_text(text) if format == "markdown" else text


def _tidy(text: str) -> str:
    limits.check_size(len(text), limits.DOCUMENT_BYTES, "the text")
    return unix_lines(text)


def _mail(path: str, read: Callable[[bytes], Mail], content: bytes, place: str = "") -> _Document:
    try:
        text, details = read(content)
        return _Document(path, _tidy(text), place, details=details)
    except Exception as error:
        return _Document(path, place=place, problem=reason(error))


def _with_records(
    documents: Iterator[_Document], split: str | None
) -> Iterator[_Document | RecordFile]:
    """Parse the files that hold records.

    A transcript counts only if most of the first files hold records: an interview among articles
    is one more article. Splitting by page keeps transcripts whole too.
    """
    first = list(islice(documents, _SAMPLE_FILES))
    parsed = [_parsed(document, lenient=split != "page") for document in first]
    votes = [isinstance(it, RecordFile) for it in parsed if isinstance(it, RecordFile) or it.text]
    lenient = split != "page" and 2 * sum(votes) >= len(votes)
    if lenient:
        yield from parsed
    rest = documents if lenient else chain(first, documents)
    yield from (_parsed(document, lenient) for document in rest)


def _parsed(document: _Document, lenient: bool) -> _Document | RecordFile:
    if not document.may_hold_records:
        return document
    try:
        # Joining files leaves their byte-order marks at the start of lines.
        text = document.text.replace("\ufeff", "").replace("\f", "\n")
        format = recognize(text, document.path, lenient)
        if not format:
            return document
        rows = list(format.parse(text))
    except Exception as error:  # Each parser has errors of its own.
        return _Document(document.path, problem=reason(error))
    return RecordFile(document.path, format, rows) if rows else _Document(document.path)


def _split(document: _Document, unit: str) -> Iterator[_Document]:
    is_mail = "from" in document.details
    whole = with_closing_attached(document.text) if is_mail and unit != "page" else document.text
    for place, text in split_text(whole, unit):
        yield replace(document, text=text, place=", ".join(filter(None, [document.place, place])))


def _gathered(documents: list[_Document]) -> Documents:
    texts = strings(document.text for document in documents).to_pylist()
    columns = {PATH: [document.path for document in documents]}
    if any(document.place for document in documents):
        columns[PLACE] = [document.place for document in documents]
    for key in dict.fromkeys(key for document in documents for key in document.details):
        columns[key] = [document.details.get(key, "") for document in documents]
    columns[OPENING] = [_opening(text) for text in texts]
    problems = {row: each.problem for row, each in enumerate(documents) if each.problem}
    return Documents(table_of(columns), texts, problems)


def _opening(text: str) -> str:
    words = " ".join(text.lstrip()[: 4 * _OPENING_LENGTH].split())
    return words if len(words) <= _OPENING_LENGTH else f"{words[:_OPENING_LENGTH].rstrip()}…"
