"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
run_folder = click.argument("out", type=PATH)
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace edits and files that gistmap did not write."
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Send the per-document work to a Dask cluster."
)


def choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


reading = together(
    click.option(
        "--text", metavar="COL", multiple=True, help="Text column; repeat to join several."
    ),
    click.option("--id", metavar="COL", help="Column that identifies a document."),
    click.option("--sheet", metavar="NAME", help="Sheet of a workbook."),
    click.option("--split", type=choice("paragraph", "page"), help="Take documents in parts."),
)
"""The arguments of `gistmap.read`."""

relocation = together(
    click.option("--encoder", metavar="FOLDER", help="Where the run's encoder is now."),
    click.option("--wikipedia", metavar="PACK", help="Where the run's Wikipedia pack is now."),
)

naming = together(
    click.option(
        "--name-with",
        metavar="URL",
        help="Send keywords and excerpts to this OpenAI-compatible server, for names.",
    ),
    click.option("--name-model", metavar="NAME", help="The language model to ask there."),
)
