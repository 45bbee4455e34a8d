"""`gistmap assign`"""

from pathlib import Path
from typing import Any

import click

from gistmap.cli import options
from gistmap.cli.show import say, tally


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
@options.assign_all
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
    """Label new documents with the topics in OUT. OUT stays unchanged."""
    from gistmap.fit.workers import workers_at
    from gistmap.run.open_run import open_model
    from gistmap.run.pipelines import assign_into

    options.check_free(output, inputs, overwrite)
    model = open_model(out, encoder, wikipedia)
    if assign_all:
        model = model.assigning_all()
    with workers_at(scheduler) as workers:
        counts = assign_into(output, inputs, reading, model, workers)
    say(f"Labelled {tally(counts.statuses)}\nWrote {output}")
