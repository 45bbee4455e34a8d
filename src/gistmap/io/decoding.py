"""Bytes to text."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

import chardet

from gistmap.io.limits import DOCUMENT_BYTES, MB, Unreadable, check_size
from gistmap.progress import log

BLOCK_BYTES = MB

_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874
    cp932 euc-jp iso2022-jp cp949 gb18030 big5hkscs iso8859-2 koi8-r mac-roman""".split()  # noqa: SIM905
_BEYOND_ASCII = re.compile(rb"[\0\x80-\xff]|\x1b\$")


def _is_ascii(data: bytes) -> bool:
    """UTF-16 has zero bytes and ISO-2022-JP has escapes, though both stay below 128."""
    return data.isascii() and b"\0" not in data and b"\x1b$" not in data


def _encoding(data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise Unreadable("not text, nor a format that gistmap reads")
    return found["encoding"]


def decode(data: bytes) -> str:
    """The text in the encoding that chardet detects."""
    return data.decode("ascii" if _is_ascii(data) else _encoding(data), errors="replace")


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def utf8_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Stream a file of any size as UTF-8, in blocks that end at line ends."""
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
    """ASCII passes unchanged. The encoding is detected where it ends."""
    blocks = iter(partial(file.read, BLOCK_BYTES), b"")
    for block in blocks:
        if not _is_ascii(block):
            break
        yield block
    else:
        return
    end = block.rfind(b"\n", 0, next(_BEYOND_ASCII.finditer(block)).start()) + 1
    plain, block = block[:end], block[end:] + next(blocks, b"")
    if (encoding := _encoding(block)) in ("ascii", "utf-8", "utf-8-sig"):
        yield (plain + block).removeprefix(codecs.BOM_UTF8)
        yield from blocks
        return
    if not encoding.startswith("utf"):
        log.warning("This is not valid UTF-8, so it is read as %s. Check its accents.", encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    yield from (decoder.decode(each).encode() for each in chain([plain + block], blocks))
    yield decoder.decode(b"", final=True).encode()
