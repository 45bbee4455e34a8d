"""Limits on the size of inputs, far above real data, and the reasons given for a bad file."""

import os
import zipfile
from typing import IO

from gistmap.errors import GistmapError

MB = 2**20
DOCUMENT_BYTES = 64 * MB
"""The limit for one text: a row, a line, a mail, or a text or HTML file."""
FILE_BYTES = 1024 * MB
"""The limit for a file that is parsed whole: PDF, Office, records, or JSON but not JSON Lines."""
ARCHIVE_BYTES = 32 * 1024 * MB
UNPACK_RATIO = 200
"""Text shrinks about 4 times, and the most repetitive exports 50 times."""
JSON_DEPTH = 100
JSON_FIELDS = 5_000
SHEET_CELLS = 200_000_000
FILE_SECONDS, WORKER_BYTES = 300, 4096 * MB
"""The limits for extracting the text of one PDF or Office file."""


class Unreadable(GistmapError):
    """What is wrong with one file, in words that can follow its name.

    A document gets this as its status and the run goes on. For a table it ends the run.
    """


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Unreadable(f"{what} is over the limit of {limit // MB:,} MB; cut it into parts")


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > max(DOCUMENT_BYTES, UNPACK_RATIO * packed):
        raise Unreadable(
            f"unpacks to over {UNPACK_RATIO} times its size, which is the limit; "
            "if you trust it, unpack it yourself"
        )


def check_zip(archive: zipfile.ZipFile, limit: int) -> None:
    """Check the sizes that the archive states, as `zipfile` reads no further than those."""
    entries = archive.infolist()
    unpacked = sum(entry.file_size for entry in entries)
    packed = min(archive.start_dir, sum(entry.compress_size for entry in entries))
    check_unpacked(unpacked, packed)
    check_size(unpacked, limit, "the unpacked content")


def read_whole(file: IO[bytes], limit: int) -> bytes:
    if file.seekable():
        check_size(file.seek(0, os.SEEK_END), limit, "the file")
        file.seek(0)
        return file.read()
    content = bytearray()
    while block := file.read(MB):
        content += block
        check_size(len(content), limit, "the file")
    return bytes(content)


def reason(error: Exception) -> str:
    """Why a file could not be read, in a few words."""
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, UnicodeDecodeError):
        near = error.object[max(error.start - 30, 0) : error.end].decode(error.encoding, "replace")
        return f"cut short, or in mixed encodings, at {near!r}; correct it, and save it as UTF-8"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    detail = " ".join(str(error).split())[:120] or type(error).__name__
    return f"damaged or cut short ({detail})"
