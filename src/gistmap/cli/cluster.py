"""`gistmap cluster`"""

import re
import time
from pathlib import Path
from typing import Any

import click

from gistmap.cli import options
from gistmap.cli.show import say, show_findings, show_summary, show_topics
from gistmap.errors import GistmapError
from gistmap.model.settings import Clustering, Settings

_option = click.option


@click.command()
@options.inputs
@_option(
    "-o",
    "--output",
    "out",
    type=options.PATH,
    metavar="OUT",
    help="Output folder.  [default: INPUT-topics]",
)
@_option("-k", "n_topics", type=int, metavar="N", help="Make exactly N topics.")
@_option(
    "--detail",
    type=options.choice("coarse", "normal", "fine"),
    default="normal",
    help="Fewer, broader topics, or more and finer ones.",
)
@_option(
    "--effort",
    type=options.choice("low", "normal", "high"),
    default="normal",
    help="Quicker, or more accurate.",
)
@_option(
    "--seed-topics",
    type=options.PATH,
    metavar="FILE",
    help="Topics that must be there: a name on each line, a table, or JSON.",
)
@_option("--only-seeds", is_flag=True, help="Make no other topics; the rest is Other.")
@_option("--coded", metavar="COL", help="Learn from the rows that have codes in this column.")
@_option(
    "--mentions/--no-mentions",
    default=None,
    help="Several topics for a document, or one.  [default: decided from the texts]",
)
@options.reading
@_option("--date", metavar="COL", help="Show the topics over time.")
@_option("--date-order", type=options.choice("dmy", "mdy"), help="For dates such as 03/04/2026.")
@_option("--group", "groups", metavar="COL", multiple=True, help="Compare this column's values.")
@_option("--score", "scores", metavar="COL", multiple=True, help="A rating or number to explain.")
@_option("--method", metavar="NAME", default="default", help="See `gistmap methods`.")
@options.params
@options.resources
@_option("--stop-words", type=options.PATH, metavar="FILE", help="More words to ignore.")
@_option("--seed", type=int, default=0, metavar="N", help="Random seed.  [default: 0]")
@options.assign_all
@_option(
    "--format",
    type=options.choice("csv", "xlsx", "parquet", "jsonl"),
    default="csv",
    help="Of the tables.",
)
@options.no_text
@_option("--cache", type=options.PATH, metavar="FOLDER", help="Keep vectors here for later runs.")
@_option(
    "--sample",
    type=int,
    default=Clustering.sample,
    show_default=True,
    metavar="N",
    help="Learn from at most N texts, and assign the rest.",
)
@options.naming
@options.scheduler
@options.overwrite
def cluster(
    inputs: tuple[str, ...],
    out: Path | None,
    stop_words: Path | None,
    seed_topics: Path | None,
    name_with: str | None,
    name_model: str | None,
    cache: Path | None,
    scheduler: str | None,
    overwrite: bool,
    **chosen: Any,
) -> None:
    """Find and name the topics in tables, documents or folders."""
    started = time.perf_counter()
    from gistmap.fit.prepare import Resources, checked
    from gistmap.fit.workers import workers_at
    from gistmap.naming.llm import LanguageModel
    from gistmap.run.pipelines import cluster_into, default_folder
    from gistmap.seeds.seed import as_seeds

    reading = options.take_reading(chosen)
    chosen |= {"id_column": reading["id"], "split": reading["split"]}
    settings = checked(Settings().changed(stop_words=_words(stop_words), **chosen))
    seeds, namer = as_seeds(seed_topics), LanguageModel.at(name_with, name_model)
    out = out or default_folder(inputs[0])
    _check_folder_name(out)
    with workers_at(scheduler) as workers:
        resources = Resources(cache=cache, seeds=seeds, namer=namer, workers=workers)
        result = cluster_into(out, inputs, reading, settings, resources, overwrite=overwrite)
    show_findings(result)
    show_topics(result.topics)
    show_summary(result)
    holds = (
        "It holds the documents' text; --no-text leaves that out."
        if settings.output.report_text
        else ""
    )
    say(f"Wrote {out} in {time.perf_counter() - started:.1f} s.")
    say(f"Open {out / 'report.html'}. {holds}")


def _check_folder_name(out: Path) -> None:
    suffix = out.suffix.lower()
    if suffix in (".csv", ".xlsx", ".parquet", ".jsonl", ".html") and not out.is_dir():
        wanted = "" if suffix == ".html" else f" --format {suffix[1:]}"
        raise GistmapError(
            "-o names a folder, for the tables and the report. "
            f"Try -o {out.with_suffix('')}{wanted}"
        )


def _words(path: Path | None) -> tuple[str, ...]:
    from gistmap.io.small import read_small

    entries = re.findall(r"[^\r\n\t,;\"\ufeff]+", read_small(path)) if path else []
    return tuple(filter(None, map(str.strip, entries)))
