"""Choosing where the per-document work runs."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import Any

from gistmap.errors import GistmapError
from gistmap.parallel import HERE, Workers


def workers_at(scheduler: Any) -> AbstractContextManager[Workers]:
    """`scheduler` is a Dask client, a scheduler's address, or None for this machine."""
    if scheduler is None:
        return nullcontext(HERE)
    if not find_spec("distributed"):
        raise GistmapError('A scheduler needs Dask. Install it with: pip install "gistmap[dask]"')
    from gistmap.fit.remote import connected

    return connected(scheduler)
