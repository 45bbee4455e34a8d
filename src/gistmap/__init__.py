"""Turn a pile of text into named topics and an offline report."""

from typing import TYPE_CHECKING

from gistmap.errors import GistmapError
from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.estimator import GistMap
    from gistmap.evaluation import evaluate
    from gistmap.io import read
    from gistmap.seeds.seed import Seed

__version__ = "0.2.0"
__all__ = ["GistMap", "GistmapError", "Seed", "evaluate", "read"]
__getattr__ = exports(
    __name__, GistMap="estimator", Seed="seeds.seed", evaluate="evaluation", read="io"
)
