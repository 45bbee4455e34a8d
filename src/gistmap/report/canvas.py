"""What every matplotlib figure shares. Matplotlib is optional, so it is imported late."""

from typing import Any

from gistmap.errors import GistmapError

# Matplotlib's own font has no Chinese, Japanese or Korean; it falls back to these if installed.
_CJK_FONTS = ["Noto Sans CJK SC", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei"]


def new_figure(width: float, height: float, **options: Any) -> Any:
    """A figure of that size in inches, which needs no display."""
    try:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure
    except ImportError as error:
        raise GistmapError("Figures need matplotlib: pip install 'gistmap[plot]'.") from error
    figure = Figure(figsize=(width, height), dpi=150, **options)
    FigureCanvasAgg(figure)
    return figure


def as_plain_text() -> dict[str, Any]:
    """Options for users' text, in which a dollar sign must not start a formula."""
    from matplotlib import font_manager, rcParams

    installed = font_manager.get_font_names()
    family = [*rcParams["font.family"], *(font for font in _CJK_FONTS if font in installed)]
    return {"family": family, "parse_math": False, "usetex": False}
