"""Options that several commands share."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from gistmap.errors import GistmapError

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)

inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
run_folder = click.argument("out", type=PATH)
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace edits and files that gistmap did not write."
)
assign_all = click.option("--assign-all", is_flag=True, help="Give misfits their nearest topic.")
no_text = click.option(
    "--no-text",
    "report_text",
    flag_value=False,
    default=True,
    help="Leave the documents out of the report.",
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Send the per-document work to a Dask cluster."
)


def choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def check_free(output: str | Path, inputs: Iterable[str], overwrite: bool) -> None:
    """Refuse a file that exists; even with `overwrite`, if it is one of the inputs."""
    if not Path(output).is_file():
        return
    if any(map(Path(output).samefile, filter(os.path.exists, map(os.path.expanduser, inputs)))):
        raise GistmapError(f"{output} is an input. Choose another name for the output.")
    if not overwrite:
        raise GistmapError(f"{output} already exists. Choose another name, or give --overwrite.")


def _pairs(_context: click.Context, _option: Any, params: tuple[str, ...]) -> dict[str, str]:
    for param in params:
        if "=" not in param:
            raise GistmapError(f"--param takes NAME=VALUE, not {param!r}.")
    return dict(param.split("=", 1) for param in params)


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


def take_reading(chosen: dict[str, Any]) -> dict[str, Any]:
    """Take those options out of a command's, as the arguments of `gistmap.read`."""
    return {name: chosen.pop(name) for name in ("text", "id", "sheet", "split")}


params = click.option(
    "--param",
    "params",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_pairs,
    help="Set a method's parameter.",
)
resources = together(
    click.option(
        "--encoder",
        metavar="NAME|FOLDER|none",
        default="auto",
        help="A Hugging Face model, a folder that holds one, or none.",
    ),
    click.option("--wikipedia", metavar="PACK", help="Add Wikipedia's concepts."),
    click.option("--wordnet", metavar="FILE", help="Use another WordNet lexicon."),
    click.option("--language", metavar="CODE", help="Such as de, or en+fr.  [default: detected]"),
)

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
