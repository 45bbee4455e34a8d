"""Documents to matrices. The names here are scikit-learn transformers."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.views.estimators import NounView, SenseView, WordView

__all__ = ["NounView", "SenseView", "WordView"]
__getattr__ = exports(__name__, **dict.fromkeys(__all__, "estimators"))
