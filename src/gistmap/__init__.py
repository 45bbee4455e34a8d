"""Turn a pile of text into named topics and an offline report."""

import os
from typing import TYPE_CHECKING

from gistmap.errors import GistmapError
from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.estimator import GistMap
    from gistmap.evaluation import evaluate
    from gistmap.io import read
    from gistmap.seeds.seed import Seed

# ONNX Runtime starts its telemetry when it is imported. Every process that does our work, Dask's
# included, imports this package first.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="0"
)

__version__ = "0.3.0"
__all__ = ["GistMap", "GistmapError", "Seed", "evaluate", "read"]
__getattr__ = exports(
    __name__, GistMap="estimator", Seed="seeds.seed", evaluate="evaluation", read="io"
)
