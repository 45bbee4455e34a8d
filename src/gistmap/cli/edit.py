"""The commands that change a run: its corrections, `update` and `undo`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gistmap.cli import options
from gistmap.cli.show import counted, say, show_changes, show_update

if TYPE_CHECKING:
    from gistmap.naming.llm import LanguageModel
    from gistmap.run.run import Run

_topic = click.argument("topic")
_changing = options.together(options.relocation, options.overwrite)
_MINUS_ONE = {"ignore_unknown_options": True}


@click.command()
@options.run_folder
@_topic
@click.argument("name")
@options.overwrite
def rename(out: Path, topic: str, name: str, **how: Any) -> None:
    """Give a TOPIC, named by its id or its name, a new NAME."""
    _apply(out, [{"op": "rename", "topic": topic, "name": name}], **how)


@click.command()
@options.run_folder
@click.argument("topics", metavar="TOPIC TOPIC...", nargs=-1, required=True)
@_changing
def merge(out: Path, topics: tuple[str, ...], **how: Any) -> None:
    """Join topics. The first id survives."""
    _apply(out, [{"op": "merge", "topics": topics}], **how)


@click.command()
@options.run_folder
@_topic
@click.option("-k", type=int, default=2, metavar="N", help="How many parts.  [default: 2]")
@options.naming
@_changing
def split(out: Path, topic: str, k: int, **how: Any) -> None:
    """Divide a topic. Its largest part keeps the id."""
    _apply(out, [{"op": "split", "topic": topic, "k": k}], **how)


@click.command(context_settings=_MINUS_ONE)
@options.run_folder
@click.argument("documents", metavar="DOCUMENT_ID...", nargs=-1, required=True)
@_topic
@_changing
def move(out: Path, documents: tuple[str, ...], topic: str, **how: Any) -> None:
    """Put documents, with their copies, in a TOPIC; -1 is no topic."""
    _apply(out, [{"op": "move", "document": each, "topic": topic} for each in documents], **how)


@click.command()
@options.run_folder
@_topic
@_changing
def drop(out: Path, topic: str, **how: Any) -> None:
    """Remove a topic. Its documents, and later ones like them, get none."""
    _apply(out, [{"op": "drop", "topic": topic}], **how)


@click.command()
@options.run_folder
@click.argument("name")
@click.option("--description", default="", metavar="TEXT", help="What it covers, or its keywords.")
@click.option(
    "--example", "examples", multiple=True, metavar="DOCUMENT_ID", help="A document that has it."
)
@_changing
def add(out: Path, name: str, description: str, examples: tuple[str, ...], **how: Any) -> None:
    """Make a new code, and find its mentions."""
    _apply(
        out, [{"op": "add", "name": name, "description": description, "examples": examples}], **how
    )


@click.command()
@options.run_folder
@click.argument("documents", metavar="DOCUMENT_ID...", nargs=-1, required=True)
@_topic
@click.option("--remove", is_flag=True, help="Take it off them.")
@_changing
def code(out: Path, documents: tuple[str, ...], topic: str, remove: bool, **how: Any) -> None:
    """Put a TOPIC on documents, beside their others."""
    change = {"op": "code", "topic": topic, "remove": remove}
    _apply(out, [change | {"document": each} for each in documents], **how)


@click.command()
@options.run_folder
@_changing
def learn(out: Path, **how: Any) -> None:
    """Make your corrections to similar documents too, now and later."""
    _apply(out, [{"op": "learn"}], **how)


@click.command(context_settings=_MINUS_ONE)
@options.run_folder
@_topic
@click.argument("parent")
@_changing
def regroup(out: Path, topic: str, parent: str, **how: Any) -> None:
    """Put a topic or subtopic under PARENT, which may be a new name; -1 is none."""
    _apply(out, [{"op": "regroup", "topic": topic, "parent": parent}], **how)


@click.command()
@options.run_folder
@click.argument("file", type=options.PATH)
@options.naming
@_changing
def apply(out: Path, file: Path, **how: Any) -> None:
    """Carry out a file of changes, or a corrected copy of documents or codes: all, or none."""
    _apply(out, file, **how)


@click.command()
@options.run_folder
@click.argument("topics", metavar="[TOPIC]...", nargs=-1)
@options.naming
@options.overwrite
def name(
    out: Path, topics: tuple[str, ...], name_with: str | None, name_model: str | None, **how: Any
) -> None:
    """Have a language model name and summarise the topics. Your own names stay."""
    model = _namer(name_with, name_model)
    if model is None:
        raise click.UsageError("Give --name-with URL and --name-model NAME.")
    before, after = _change(out, lambda run: run.name_with(model, topics), **how)
    show_changes(before.result, after.result)


@click.command()
@options.run_folder
@options.overwrite
def undo(out: Path, **how: Any) -> None:
    """Take back the last edit or update."""
    before, after = _change(out, lambda run: run.undo(), **how)
    say(f"Took back {before.done[-1].what}.")
    if removed := len(before.result.documents) - len(after.result.documents):
        say(f"Removed its {counted(removed, 'document')}.")
    else:
        show_changes(before.result, after.result)


@click.command()
@options.run_folder
@options.overwrite
def redo(out: Path, **how: Any) -> None:
    """Bring back what `undo` last took back."""
    before, after = _change(out, lambda run: run.redo(), **how)
    say(f"Brought back {after.done[-1].what}.")
    show_changes(before.result, after.result)


@click.command()
@options.run_folder
@options.inputs
@options.reading
@click.option("--all-new", is_flag=True, help="Add every row, even one that the run seems to hold.")
@options.naming
@_changing
def update(out: Path, inputs: tuple[str, ...], all_new: bool, **how: Any) -> None:
    """Add documents. Earlier ones keep their topics, and new subjects become new topics."""
    from gistmap.run.open_run import OpenRun
    from gistmap.run.pipelines import update_from

    reading, overwrite = options.take_reading(how), how.pop("overwrite")
    namer = _namer(how.pop("name_with"), how.pop("name_model"))
    before, after, summary = update_from(
        OpenRun(out, **how), inputs, reading, namer, all_new=all_new, overwrite=overwrite
    )
    show_update(summary, before, after)
    if after is not before:
        say(f"Open {out / 'report.html'}. `gistmap undo` takes this back.")


def _apply(
    out: Path, changes: Any, name_with: str | None = None, name_model: str | None = None, **how: Any
) -> None:
    from gistmap.edit.coding import similar_rows
    from gistmap.io.tables import listing

    namer = _namer(name_with, name_model)
    before, after = _change(out, lambda run: run.apply(changes, namer), **how)
    show_changes(before.result, after.result)
    if moved := int((before.result.labelling.topics != after.result.labelling.topics).sum()):
        say(f"{counted(moved, 'document')} changed topic.")
    if after is not before and len(rows := similar_rows(after.result)):
        ids = listing([after.result.documents.ids[row] for row in rows], 5)
        similar = counted(len(rows), "similar document")
        say(f"`gistmap learn` makes your corrections to {similar} too: {ids}.")
    say("That is so already." if after is before else "`gistmap undo` takes this back.")


def _change(
    out: Path, edit: "Callable[[Run], Run]", overwrite: bool, **places: str | None
) -> "tuple[Run, Run]":
    from gistmap.run.open_run import OpenRun

    return OpenRun(out, **places).change(edit, overwrite=overwrite)


def _namer(url: str | None, name: str | None) -> "LanguageModel | None":
    from gistmap.naming.llm import LanguageModel

    return LanguageModel.at(url, name)


COMMANDS = (
    update,
    rename,
    merge,
    split,
    move,
    drop,
    regroup,
    add,
    code,
    learn,
    apply,
    name,
    undo,
    redo,
)
