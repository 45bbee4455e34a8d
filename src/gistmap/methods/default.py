"""The default method."""

from gistmap.arrays import Array
from gistmap.cluster.graph import walk
from gistmap.cluster.kmeans import kmeans
from gistmap.methods.recipe import Job, Method


def choose_k(job: Job) -> int:
    return max(1, round(len(job.corpus) ** 0.5 / 2))


def default(job: Job) -> Array:
    steps = walk(job.space.graph)
    return kmeans(steps @ (steps @ job.space.points), job.k or choose_k(job), job.seed, 2)


METHODS = (
    Method(
        "default",
        "An ensemble over words and encoder vectors, refined along a neighbour graph",
        "gistmap",
        default,
        uses_encoder=True,
        finds_k=True,
    ),
)
