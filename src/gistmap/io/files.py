"""Files that are documents: text, Markdown, HTML, PDF, Word and mail."""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

from gistmap.io import extract, limits
from gistmap.io.arrow import strings, table_of
from gistmap.io.decoding import decode
from gistmap.io.documents import OPENING, PATH, PLACE, Documents
from gistmap.io.formats import TABLES, format_of
from gistmap.io.limits import Unreadable, read_whole, reason
from gistmap.io.mail import mail_text, mailbox_messages
from gistmap.io.pdf import pdf_text
from gistmap.io.sources import Source
from gistmap.io.splitting import parts, with_closing_attached
from gistmap.io.worker import Workers
from gistmap.parallel import map_threads
from gistmap.progress import stage

_OPENING_LENGTH = 200
_BATCH_ROWS = 2_000
_SHOW_PROGRESS_FROM = 20


@dataclass(frozen=True)
class _Document:
    path: str
    text: str = ""
    place: str = ""
    problem: str | None = None
    details: dict[str, str] = field(default_factory=dict)


def read_files(sources: Sequence[Source], split: str | None) -> Iterator[Documents]:
    with closing(Workers()) as workers:
        documents = _each_document(sources, workers, split)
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
                return [_mail(source.path, content, f"message {n}") for n, content in messages]
            if format == "eml":
                return [_mail(source.path, read_whole(file, limits.DOCUMENT_BYTES))]
            return [_Document(source.path, _tidy(_text(file, format, workers, split)))]
    except Exception as error:  # Whatever is wrong with one file, the others are still read.
        return [_Document(source.path, problem=reason(error))]


def _text(file: io.BufferedReader, format: str, workers: Workers, split: str | None) -> str:
    if format in TABLES.values():
        raise Unreadable("a table or archive among documents; give it as an input of its own")
    if format == "pdf":
        content = read_whole(file, limits.FILE_BYTES)
        return workers.run(pdf_text, content, split == "paragraph")
    if format == "docx":
        return workers.run(extract.docx_text, read_whole(file, limits.FILE_BYTES))
    text = _tidy(decode(read_whole(file, limits.DOCUMENT_BYTES)))
    if format == "html":
        return extract.html_text(text)
    return extract.markdown_text(text) if format == "markdown" else text


def _tidy(text: str) -> str:
    limits.check_size(len(text), limits.DOCUMENT_BYTES, "the text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _mail(path: str, content: bytes, place: str = "") -> _Document:
    try:
        text, details = mail_text(content)
        return _Document(path, _tidy(text), place, details=details)
    except Exception as error:
        return _Document(path, place=place, problem=reason(error))


def _split(document: _Document, unit: str) -> Iterator[_Document]:
    is_mail = "from" in document.details
    whole = with_closing_attached(document.text) if is_mail and unit != "page" else document.text
    for place, text in parts(whole, unit):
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
