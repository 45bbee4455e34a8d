"""`gistmap assign`"""

from collections import Counter
from collections.abc import Iterator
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
    type=options.PATH,
    required=True,
    metavar="FILE",
    help="A .csv, .xlsx, .parquet or .jsonl file.",
)
@options.reading
@options.relocation
@click.option("--assign-all", is_flag=True, help="Give misfits their nearest topic.")
@options.overwrite
def assign(
    out: Path,
    inputs: tuple[str, ...],
    output: Path,
    encoder: str | None,
    wikipedia: str | None,
    assign_all: bool,
    overwrite: bool,
    **reading: Any,
) -> None:
    """Label new documents with the topics in OUT, which stays unchanged."""
    from gistmap.io import read_chunks, write_chunks
    from gistmap.runs import open_model
    from gistmap.topics.model import statuses

    if output.exists() and (
        not overwrite or any(output.resolve() == Path(each).resolve() for each in inputs)
    ):
        cure = "Choose another name" + ("." if overwrite else ", or give --overwrite.")
        raise GistmapError(f"{output} already exists. {cure}")
    model = open_model(out).relocated(encoder, wikipedia)
    if assign_all:
        model = model.assigning_all()
    seen: Counter[str] = Counter()

    def tables() -> Iterator[Any]:
        for documents in read_chunks(*inputs, prefer_text=model.text_columns, **reading):
            verdicts, blank = model.predict(documents.texts)
            seen.update(statuses(documents, verdicts["topic"], blank))
            yield model.table(documents, verdicts, blank)

    write_chunks(tables(), output)
    say(f"Labelled {tally(seen)}\nWrote {output}")
