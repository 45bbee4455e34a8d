"""`gistmap evaluate`"""

from pathlib import Path
from typing import Any

import click

from gistmap.cli import options
from gistmap.cli.show import say
from gistmap.errors import GistmapError

_option = click.option


@click.command()
@options.inputs
@_option("--label", metavar="COL", help="Column of known classes; `folder` for files in folders.")
@_option("--method", "methods", metavar="NAME", multiple=True, help="Repeat to compare several.")
@options.params
@_option(
    "--view",
    "views",
    metavar="NAME",
    multiple=True,
    help="Compare words, nouns, senses, hypernyms, concepts, categories or encoder.",
)
@_option("-k", "n_topics", metavar="N|auto", help="Topics.  [default: as many as classes]")
@_option("--seeds", type=int, default=3, metavar="N", help="Runs of each method.  [default: 3]")
@options.reading
@options.resources
@options.assign_all
@_option("--confusion", type=options.PATH, metavar="FILE", help="Draw it, as .png, .svg or .pdf.")
@_option("-o", "--output", "out", type=options.PATH, metavar="FILE", help="Save each run's scores.")
@options.overwrite
def evaluate(
    inputs: tuple[str, ...],
    label: str | None,
    n_topics: str | None,
    confusion: Path | None,
    out: Path | None,
    overwrite: bool,
    **chosen: Any,
) -> None:
    """Compare methods against known classes or, without them, by coherence and stability."""
    from gistmap import evaluation
    from gistmap.evaluation.plots import check_plottable
    from gistmap.io.reading import read
    from gistmap.io.writing import check_writable, write_table

    for path in filter(None, (confusion, out)):
        options.check_free(path, inputs, overwrite)
    if confusion:
        if label is None:
            raise GistmapError("--confusion needs known classes. Name their column with --label.")
        check_plottable(confusion)
    documents = read(*inputs, **options.take_reading(chosen))
    if out:
        check_writable(documents.table.slice(0, 0), out.suffix)
    k = int(n_topics) if n_topics and n_topics.isdecimal() else n_topics
    found = evaluation.evaluate(documents, label, n_topics=k, **chosen)
    say(str(found))
    if out:
        write_table(found.table(), out)
        say(f"Wrote {out}.")
    if confusion:
        found.plot_confusion(confusion, overwrite=overwrite)
        say(f"Wrote {confusion}.")
