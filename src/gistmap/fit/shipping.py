"""How a function, with its model and encoder, gets to a Dask worker."""

import io
import pickle
import shutil
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
from distributed import get_worker

from gistmap.errors import GistmapError
from gistmap.features.featurizer import Featurizer
from gistmap.parallel import on_one_core
from gistmap.views.encoder import OnnxEncoder

_unpacking = Lock()


class Stage:
    """One function for many chunks. It travels as bytes, and each worker unpacks it once."""

    def __init__(self, packed: bytes, sender: str) -> None:
        self.packed, self.sender = packed, sender

    def __reduce__(self) -> tuple[Any, ...]:
        return Stage, (self.packed, self.sender)

    def run(self, chunk: bytes) -> Any:
        with _unpacking:
            work = self._work
        return on_one_core(work, pickle.loads(chunk))

    @cached_property
    def _work(self) -> Any:
        check_version(get_worker().address, version("gistmap"), self.sender)  # it may be new
        return pickle.loads(self.packed)


def check_version(address: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        raise GistmapError(
            f"The Dask process at {address} has {f'gistmap {theirs}' if theirs else 'no gistmap'}, "
            f"and the client has {ours}. Install the same version everywhere, and restart it."
        )


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the encoder's files along with a featurizer, and leaves its cache behind."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Featurizer):
            encoder = value.loaded_encoder() if value.can_encode else None
            featurizer = replace(value, supplied=encoder, cache=None)
            return Featurizer, tuple(
                getattr(featurizer, field.name) for field in fields(Featurizer)
            )
        if isinstance(value, OnnxEncoder):
            return _encoder_of, ({path.name: path.read_bytes() for path in value.folder.iterdir()},)
        return super().reducer_override(value)


def pack(work: Callable[..., Any]) -> bytes:
    packed = io.BytesIO()
    try:
        _Packer(packed).dump(work)
    except (pickle.PicklingError, TypeError) as error:
        raise GistmapError(
            f"Cannot send your encoder to the workers ({error}). Give one that can be pickled."
        ) from error
    return packed.getvalue()


def _encoder_of(files: dict[str, bytes]) -> OnnxEncoder:
    folder = Path(tempfile.mkdtemp(prefix="gistmap-", dir=get_worker().local_directory))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    encoder = OnnxEncoder(folder)
    weakref.finalize(encoder, shutil.rmtree, folder, ignore_errors=True)
    return encoder
