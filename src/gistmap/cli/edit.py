"""The commands that change a run: its corrections, `update` and `undo`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gistmap.cli import options
from gistmap.cli.show import counted, say, show_changes, show_update

if TYPE_CHECKING:
    from gistmap.topics.result import Result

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
@click.argument("file", type=options.PATH)
@options.naming
@_changing
def apply(out: Path, file: Path, **how: Any) -> None:
    """Carry out a file of changes, such as the report's. All are made, or none."""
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
    from gistmap.topics.changing.changes import named_by
    from gistmap.topics.changing.model_names import LanguageModel

    model = LanguageModel.at(name_with, name_model)
    if model is None:
        raise click.UsageError("Give --name-with URL and --name-model NAME.")
    show_changes(*_change(out, lambda result: named_by(result, model, topics), **how))


@click.command()
@options.run_folder
@options.overwrite
def undo(out: Path, **how: Any) -> None:
    """Take back the last edit or update."""
    from gistmap.topics.changing import history

    before, after = _change(out, history.undo, **how)
    say(f"Took back {before.history.steps[-1].what}.")
    if removed := len(before.documents) - len(after.documents):
        say(f"Removed its {counted(removed, 'document')}.")
    else:
        show_changes(before, after)


@click.command()
@options.run_folder
@options.inputs
@options.reading
@options.naming
@_changing
def update(out: Path, inputs: tuple[str, ...], **how: Any) -> None:
    """Add documents. Earlier ones keep their topics, and new subjects become new topics."""
    from gistmap.io.reading import read
    from gistmap.io.writing import check_writable
    from gistmap.topics.changing.update import summarise, update

    reading, offered = options.take_reading(how), 0

    def add(result: "Result") -> "Result":
        nonlocal offered
        reading["split"] = reading["split"] or result.settings.split
        new = read(*inputs, **reading, prefer_text=result.model.text_columns)
        check_writable(new.table, result.settings.format)
        offered = len(new)
        return update(result, new, id_column=reading["id"])

    before, after = _change(out, add, **how)
    show_update(summarise(before, after, offered), before, after)
    if after is not before:
        say(f"Open {out / 'report.html'}. `gistmap undo` takes this back.")


def _apply(out: Path, changes: Any, **how: Any) -> None:
    from gistmap.topics.changing.changes import apply

    before, after = _change(out, lambda result: apply(result, changes), **how)
    show_changes(before, after)
    if moved := int((before.labels != after.labels).sum()):
        say(f"{counted(moved, 'document')} changed topic.")
    say("That is so already." if after is before else "`gistmap undo` takes this back.")


def _change(
    out: Path,
    change: "Callable[[Result], Result]",
    overwrite: bool,
    encoder: str | None = None,
    wikipedia: str | None = None,
    name_with: str | None = None,
    name_model: str | None = None,
) -> "tuple[Result, Result]":
    """The run before and after. A language model names only the topics that the change makes."""
    from gistmap.runs import changing_run, write_run
    from gistmap.topics.changing.model_names import LanguageModel

    namer = LanguageModel.at(name_with, name_model)
    with changing_run(out, overwrite=overwrite) as stored:
        before = replace(stored, model=stored.model.relocated(encoder, wikipedia))
        after = change(before)
        old = {(topic.id, topic.name) for topic in before.topics}
        new = [it.id for it in after.topics if (it.id, it.name) not in old and not it.named_by_user]
        if namer and new:
            after = namer.named(after, new)
        if after is not before:
            write_run(after, out, overwrite=overwrite)
    return before, after


COMMANDS = (update, rename, merge, split, move, drop, apply, name, undo)
