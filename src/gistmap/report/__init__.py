"""Showing a result: one offline page, the same page in a notebook, and a static figure."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.report.assemble import notebook_html, render, write_report
    from gistmap.report.figure import plot

__all__ = ["notebook_html", "plot", "render", "write_report"]
__getattr__ = exports(
    __name__, notebook_html="assemble", render="assemble", write_report="assemble", plot="figure"
)
