"""Confusion matrices as pictures. Matplotlib is optional, so it is imported late."""

import importlib.util
import io
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.atomic import write_export
from gistmap.progress import log, printable

_CELL_INCHES = 0.32
_MOST_NUMBERED, _MOST_NAMED = 40, 150
"""Cells along a side, above which the counts, and then the names, are left out."""


class Confusion(NamedTuple):
    counts: Array
    """Topics by classes."""
    topics: list[str]
    classes: list[str]


def check_plottable(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise GistmapError(f"Cannot draw into {path}. End its name with .png, .svg or .pdf.")
    if importlib.util.find_spec("matplotlib") is None:
        raise GistmapError("Drawing needs Matplotlib: pip install 'gistmap[plot]'.")


def draw_confusions(
    confusions: Mapping[str, Confusion], path: str | os.PathLike[str], overwrite: bool
) -> None:
    check_plottable(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    shape = np.max([confusion.counts.shape for confusion in confusions.values()], axis=0)
    height, width = np.minimum(shape * _CELL_INCHES, 18) + np.array([2.5, 4])
    across = len(confusions) if len(confusions) <= 3 else int(np.ceil(np.sqrt(len(confusions))))
    down = -(-len(confusions) // across)
    # Names are users' text: dollar signs in them must not start a formula.
    with rc_context({"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}):
        figure = Figure(figsize=(width * across, height * down), layout="constrained")
        for place, (method, confusion) in enumerate(confusions.items(), 1):
            _draw(figure.add_subplot(down, across, place, title=method), confusion)
        kind, picture = Path(path).suffix[1:].lower(), io.BytesIO()
        with warnings.catch_warnings(record=True) as caught:
            figure.savefig(picture, format=kind)
    write_export(path, picture.getvalue(), overwrite=overwrite)
    if kind != "svg" and any("missing from font" in str(each.message) for each in caught):
        log.warning("Matplotlib's font lacks some letters in the names. An .svg file shows them.")


def _draw(axes: Any, confusion: Confusion) -> None:
    """A cell is shaded by its share of the class."""
    counts = confusion.counts
    shares = counts / counts.sum(axis=0)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set(xlabel="Known class", ylabel="Topic")
    if max(counts.shape) <= _MOST_NAMED:
        slanted = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(counts.shape[1]), map(_short, confusion.classes), **slanted)
        axes.set_yticks(range(counts.shape[0]), map(_short, confusion.topics))
        axes.tick_params(labelsize=8, length=0)
    if max(counts.shape) <= _MOST_NUMBERED:
        for row, column in np.argwhere(counts):
            ink = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, counts[row, column], ha="center", va="center", c=ink, size=7)


def _short(name: str) -> str:
    line = printable(" ".join(name.split()))
    return line if len(line) <= 36 else line[:35] + "…"
