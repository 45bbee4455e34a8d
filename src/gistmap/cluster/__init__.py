"""Matrices to labels. Nothing here knows about text. The names are scikit-learn estimators."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.cluster.estimators import (
        BisectingSphericalKMeans,
        NMFClustering,
        SphericalKMeans,
        SubspaceConsensus,
    )

__all__ = ["BisectingSphericalKMeans", "NMFClustering", "SphericalKMeans", "SubspaceConsensus"]
__getattr__ = exports(__name__, **dict.fromkeys(__all__, "estimators"))
