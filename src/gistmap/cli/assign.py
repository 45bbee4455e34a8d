"""`gistmap assign`"""

from pathlib import Path
from typing import Any

import click

from gistmap.cli import options
from gistmap.cli.show import say, tally
from gistmap.errors import GistmapError


@click.command()
@options.run_folder
@options.inputs
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help="A .csv, .xlsx, .parquet or .jsonl file; with --scheduler, also a folder or URL.",
)
@options.reading
@options.relocation
@click.option("--assign-all", is_flag=True, help="Give misfits their nearest topic.")
@options.scheduler
@options.overwrite
def assign(
    out: Path,
    inputs: tuple[str, ...],
    output: str,
    encoder: str | None,
    wikipedia: str | None,
    assign_all: bool,
    scheduler: str | None,
    overwrite: bool,
    **reading: Any,
) -> None:
    """Label new documents with the topics in OUT, which stays unchanged."""
    from gistmap.pipelines import assign_into
    from gistmap.runs import open_model
    from gistmap.topics.scale.workers import workers_at

    path = Path(output)
    if path.is_file() and (not overwrite or path.resolve() in (Path(i).resolve() for i in inputs)):
        cure = "Choose another name" + ("." if overwrite else ", or give --overwrite.")
        raise GistmapError(f"{output} already exists. {cure}")
    model = open_model(out).relocated(encoder, wikipedia)
    if assign_all:
        model = model.assigning_all()
    with workers_at(scheduler) as workers:
        census = assign_into(output, inputs, reading, model, workers)
    say(f"Labelled {tally(census.statuses)}\nWrote {output}")
