"""The commands that ask about a run: `search`, `explain` and `report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gistmap.cli import options
from gistmap.cli.show import say

if TYPE_CHECKING:
    from gistmap.analysis.explain import Case
    from gistmap.model.result import Result

_SHOWN = 100


@click.command()
@options.run_folder
@click.argument("query", nargs=-1, required=True)
@click.option(
    "-n", "most", type=int, default=10, metavar="N", help="Documents to show.  [default: 10]"
)
@options.relocation
def search(out: Path, query: tuple[str, ...], most: int, **places: str | None) -> None:
    """Find the topics and documents nearest in meaning to a QUERY."""
    from gistmap.analysis.search import search

    result = _opened(out, **places)
    found = search(result, " ".join(query), most)
    if not found.documents:
        say("No document shares a word with the query.")
        return
    say(f"{'score':>5} {'topic':>5}  name")
    for topic in found.topics:
        say(f"{topic.score:>5.2f} {topic.topic:>5}  {topic.name}")
    names = [" ".join(hit.document.split()) for hit in found.documents]
    column = max(map(len, ["document", *names]))
    say(f"\n{'score':>5} {'topic':>5}  {'document':<{column}}  text")
    for name, hit in zip(names, found.documents, strict=True):
        text = hit.text if len(hit.text) <= _SHOWN else f"{hit.text[: _SHOWN - 1]}…"
        say(f"{hit.score:>5.2f} {hit.topic:>5}  {name:<{column}}  {text}")


@click.command()
@options.run_folder
@click.argument("document", metavar="DOCUMENT_ID")
@options.relocation
def explain(out: Path, document: str, **places: str | None) -> None:
    """Show what put a document in its topic, and the runner-up."""
    from gistmap.analysis.explain import explain

    why = explain(_opened(out, **places), document)
    say(f"Document {why.document}: {why.text}")
    for name, tone, quote in why.mentions:
        say(f"  {name} ({tone}): {' '.join(quote.split())[:_SHOWN]}")
    if why.status == "no_fit":
        unlike = f"it is unlike the others (fit {why.fit:.2f}, where {why.floor:.2f} is needed)"
        other = "it was left out by the method, or its topic was taken away"
        say(f"\nIt has no topic: {unlike if why.fit <= why.floor else other}.")
    elif why.topic < 0:
        say(f"\nIt has no topic, as it is {why.status}.")
    for place, case in enumerate(why.cases):
        role = "Topic" if case.topic == why.topic else "Also topic" if place else "Nearest topic"
        role = "Runner-up, topic" if place == 1 and why.topic >= 0 else role
        say(f"\n{role} {case.topic}, {case.name} (weight {case.weight:.2f})")
        _show_case(case)


@click.command()
@options.run_folder
@click.option("-o", "--output", type=options.PATH, required=True, metavar="FILE", help="The copy.")
@options.no_text
@options.overwrite
def report(out: Path, output: Path, report_text: bool, overwrite: bool) -> None:
    """Write a copy of the report to share, with your corrections."""
    from gistmap.report.assemble import export_report

    if output.suffix.lower() not in (".html", ".htm", ".xlsx"):
        raise click.UsageError("-o takes a name that ends in .html or .xlsx.")
    options.check_free(output, (), overwrite)
    export_report(_opened(out), output, text=report_text, overwrite=True)
    say(f"Wrote {output}")


def _show_case(case: "Case") -> None:
    for kind, terms in (
        ("words", case.words),
        ("senses", case.senses),
        ("concepts", case.concepts),
    ):
        if terms:
            say(f"  {kind + ':':<10}{', '.join(f'{term} {score:+.2f}' for term, score in terms)}")
    if case.meaning is not None:
        say(f"  {'meaning:':<10}{case.meaning:+.2f}")


def _opened(out: Path, encoder: str | None = None, wikipedia: str | None = None) -> "Result":
    from gistmap.run.open_run import OpenRun

    return OpenRun(out, encoder, wikipedia).run.result


COMMANDS = (search, explain, report)
