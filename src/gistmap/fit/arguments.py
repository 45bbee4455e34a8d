"""The arguments that `GistMap` and `evaluate` share, in the plain forms that a fit takes."""

import os
from typing import Any

from gistmap.errors import GistmapError
from gistmap.features.featurizer import CUSTOM
from gistmap.views.encoder import Encoder

Place = str | os.PathLike[str]


def path_as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def chosen_encoder(given: Place | Encoder | None) -> tuple[str, Encoder | None]:
    """Its name for the settings, and the object itself if it is the caller's own."""
    encoder = path_as_text(given or "none")
    if isinstance(encoder, str):
        return encoder, None
    if not hasattr(encoder, "encode"):
        raise GistmapError("encoder must be a name, a folder, or have an encode(texts) method.")
    return CUSTOM, encoder
