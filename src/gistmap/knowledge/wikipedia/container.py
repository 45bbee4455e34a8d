"""The pack's file: a line with the format, a line of JSON, the arrays, and their checksums.

Opening reads the two lines. A stretch of an array is checked the first time that it is used, so
damage is always noticed and yet no run has to read the whole file.
"""

import hashlib
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse
from gistmap.errors import GistmapError

MAGIC = b"gistmap-wikipedia-pack"
FORMAT = 1
_STRETCH = 1 << 16


def text_arrays(name: str, texts: Sequence[str]) -> dict[str, Array]:
    encoded = [text.encode() for text in texts]
    starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return {f"{name}.starts": starts, f"{name}.bytes": np.frombuffer(b"".join(encoded), np.uint8)}


def matrix_arrays(name: str, starts: Array, columns: Array, values: Array) -> dict[str, Array]:
    return {
        f"{name}.starts": starts.astype(np.int64),
        f"{name}.columns": columns.astype(np.int32, copy=False),
        f"{name}.values": values,
    }


def write(file: BinaryIO, facts: dict[str, Any], arrays: dict[str, Array]) -> None:
    layout, size, digest = {}, 0, hashlib.sha256()
    for name, array in arrays.items():
        layout[name] = [array.dtype.str, size, len(array)]
        size += array.nbytes + -array.nbytes % 8
        digest.update(np.ascontiguousarray(array).data)
    fields = {"digest": digest.hexdigest(), "bytes": size, "arrays": layout}
    header = json.dumps(facts | fields).encode()
    lines = b"%s %d %08x\n%s\n" % (MAGIC, FORMAT, zlib.crc32(header), header)
    file.write(lines + bytes(-len(lines) % 8))
    checksums = []
    for array in arrays.values():
        data = np.ascontiguousarray(array).view(np.uint8).data
        checksums += [zlib.crc32(data[at : at + _STRETCH]) for at in range(0, len(data), _STRETCH)]
        file.write(data)
        file.write(bytes(-len(data) % 8))
    file.write(np.array(checksums, "<u4").data)


def is_pack(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


class Container:
    """A pack's facts and memory-mapped arrays."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.facts = self._read_header(file)
            start = file.tell() + -file.tell() % 8
            data = np.asarray(np.memmap(file, np.uint8, "r"))[start:]
        self._arrays: dict[str, Array] = {}
        self._first_stretch: dict[str, int] = {}
        stretches = 0
        for name, (kind, offset, length) in self.facts["arrays"].items():
            size = length * np.dtype(kind).itemsize
            if offset + size > len(data):
                raise self._damaged()
            self._arrays[name] = data[offset : offset + size].view(kind)
            self._first_stretch[name] = stretches
            stretches += -(-size // _STRETCH)
        if len(data) != self.facts["bytes"] + 4 * stretches:
            raise self._damaged()
        self._checksums = data[self.facts["bytes"] :].view("<u4")
        self._checked: set[int] = set()

    def length(self, name: str) -> int:
        return len(self._arrays[name])

    def take(self, name: str, places: Array) -> Array:
        array, first = self._arrays[name], self._first_stretch[name]
        per_stretch = _STRETCH // array.itemsize
        for stretch in np.flatnonzero(np.bincount(places // per_stretch)).tolist():
            if first + stretch not in self._checked:
                data = array[stretch * per_stretch : (stretch + 1) * per_stretch].data
                if zlib.crc32(data) != self._checksums[first + stretch]:
                    raise self._damaged()
                self._checked.add(first + stretch)
        return np.asarray(array[places])

    def find(self, name: str, keys: Array) -> Array:
        """Each key's place in a sorted array, or -1."""
        if not self.length(name):
            return np.full(len(keys), -1)
        places = np.searchsorted(self._arrays[name], keys).clip(max=self.length(name) - 1)
        # A search that ends between two sound neighbours is right, whatever it passed on the way.
        self.take(name, (places - 1).clip(min=0))
        return np.where(self.take(name, places) == keys, places, -1)

    def texts(self, name: str, rows: Array) -> list[str]:
        starts, places = self._ranges(name, rows)
        data, ends = self.take(f"{name}.bytes", places).tobytes(), starts.tolist()
        return [data[ends[row] : ends[row + 1]].decode() for row in range(len(rows))]

    def matrix(self, name: str, rows: Array, width: int, most: int | None = None) -> Sparse:
        """Some rows of a stored matrix, with up to `most` entries each. Row -1 is empty."""
        starts, places = self._ranges(name, rows, most)
        values = self.take(f"{name}.values", places).astype(np.float32)
        entries = (values, self.take(f"{name}.columns", places), starts.astype(np.int32))
        matrix = sparse.csr_array(entries, shape=(len(rows), width))
        try:
            matrix.check_format()  # Compiled code will index by these columns unchecked.
        except ValueError:
            raise self._damaged() from None
        return matrix

    def _ranges(self, name: str, rows: Array, most: int | None = None) -> tuple[Array, Array]:
        """Where the rows start once gathered, and the places of their entries."""
        first = self.take(f"{name}.starts", rows.clip(min=0))
        lengths = (self.take(f"{name}.starts", rows + 1) - first).clip(0, most)
        starts = np.concatenate([[0], np.cumsum(lengths)])
        return starts, np.repeat(first - starts[:-1], lengths) + np.arange(starts[-1])

    def _read_header(self, file: BinaryIO) -> dict[str, Any]:
        _, version, checksum, *_ = [*file.readline(200).split(), b"", b""]
        if version.isdigit() and int(version) > FORMAT:
            raise GistmapError(
                f"The Wikipedia pack {self.path} is from a newer gistmap (format {int(version)}). "
                "Upgrade gistmap, or build the pack again."
            )
        header = file.readline(1 << 20).removesuffix(b"\n")
        if not version.isdigit() or checksum != b"%08x" % zlib.crc32(header):
            raise self._damaged()
        facts: dict[str, Any] = json.loads(header)
        return facts

    def _damaged(self) -> GistmapError:
        return GistmapError(
            f"The Wikipedia pack {self.path} is damaged. "
            "Copy it again, or rebuild it with `gistmap wikipedia build`."
        )
