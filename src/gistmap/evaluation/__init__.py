"""Judge methods and views, with known classes or without."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.evaluation.comparison import evaluate
    from gistmap.evaluation.outcome import Evaluation

__all__ = ["Evaluation", "evaluate"]
__getattr__ = exports(__name__, Evaluation="outcome", evaluate="comparison")
