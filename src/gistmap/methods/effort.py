"""How much work the default method does at each level of effort."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    axes: int
    """Of the words' latent space, and of the joined points."""
    run_sizes: tuple[float, ...]
    """Each member of the ensemble runs k-means once for each of these multiples of k.

    Runs with spare centres find small topics, and the consensus rejoins what they split.
    """
    ladder_rows: int
    """The most texts that the number of topics is chosen on."""
    ladder_rounds: int
    """How often the best numbers of topics are tried."""


EFFORTS = {
    "low": Effort(axes=64, run_sizes=(1, 1.4), ladder_rows=2500, ladder_rounds=2),
    "normal": Effort(axes=128, run_sizes=(1, 1.4), ladder_rows=5000, ladder_rounds=3),
    "high": Effort(axes=128, run_sizes=(1, 1.4, 1, 1.4), ladder_rows=5000, ladder_rounds=6),
}
