"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO

import chardet

from gistmap.io.limits import DOCUMENT_BYTES, MB, Unreadable, check_size, reason
from gistmap.progress import log

BLOCK_BYTES = MB

_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874
    cp932 euc-jp iso2022-jp cp949 gb18030 big5hkscs iso8859-2 koi8-r mac-roman""".split()  # noqa: SIM905
_FIRST_LINES = 5
_DOCUMENT_LINES, _TABLE_LINES = 12, 200
"""A bad byte in the sample rules out UTF-8. A table fails at one anyway, so it can show more."""


def _is_ascii(data: bytes) -> bool:
    """UTF-16 shows by its zero bytes, and Japanese mail by its escapes."""
    return data.isascii() and b"\0" not in data and b"\x1b$" not in data


def _encoding(data: bytes, sample_lines: int) -> str:
    """chardet's verdict. Past the top it is shown no lines of ASCII, which would mislead it."""
    if b"\0" not in data:
        lines = enumerate(io.BytesIO(data))
        telling = (line for at, line in lines if at < _FIRST_LINES or not _is_ascii(line))
        data = b"".join(islice(telling, sample_lines))
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise Unreadable("not text, nor a format that gistmap reads")
    if not found["encoding"].startswith("utf"):
        _refuse_damaged_utf8(data)
    return found["encoding"]


def _refuse_damaged_utf8(sample: bytes) -> None:
    """chardet takes UTF-8 with a stray byte for a code page, which would garble every accent."""
    top = b"".join(islice(io.BytesIO(sample), _DOCUMENT_LINES)).decode(errors="replace")
    bad = top.count("\ufffd")
    good = len(top) - len(top.encode("ascii", "ignore")) - bad
    if good > 2 * bad:
        try:
            sample.decode()
        except UnicodeDecodeError as error:
            raise Unreadable(reason(error)) from None


def decode(data: bytes) -> str:
    encoding = "ascii" if _is_ascii(data) else _encoding(data, _DOCUMENT_LINES)
    return data.decode(encoding, errors="replace")


def utf8_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """A file of any size as UTF-8, in blocks that end at line ends. Invalid UTF-8 passes."""
    rest = b""
    for block in _recoded(file):
        end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
        if end:
            yield b"".join([rest, memoryview(block)[:end]])
            rest = block[end:]
        else:
            rest += block
            check_size(len(rest), DOCUMENT_BYTES, "a line")
    if rest:
        yield rest


def _recoded(file: IO[bytes]) -> Iterator[bytes]:
    blocks = iter(partial(file.read, BLOCK_BYTES), b"")
    for block in blocks:
        if not _is_ascii(block):
            break
        yield block
    else:
        return
    block += next(blocks, b"")  # Its last character may be cut in two.
    if (encoding := _encoding(block, _TABLE_LINES)) in ("ascii", "utf-8", "utf-8-sig"):
        yield block.removeprefix(codecs.BOM_UTF8)
        yield from blocks
        return
    if not encoding.startswith("utf"):
        log.warning("This is not valid UTF-8, so it is read as %s. Check its accents.", encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    yield decoder.decode(block).encode()
    yield from (decoder.decode(block).encode() for block in blocks)
    yield decoder.decode(b"", final=True).encode()
