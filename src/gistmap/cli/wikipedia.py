"""`gistmap wikipedia`: download a dump, and build a pack from it."""

import shlex
from pathlib import Path

import click

from gistmap.cli.show import say
from gistmap.knowledge.wikipedia import MAX_ARTICLES


@click.group()
def wikipedia() -> None:
    """Make a Wikipedia pack, for --wikipedia."""


@wikipedia.command()
@click.argument("wiki")
@click.option(
    "-o",
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Where to make the dump's folder, WIKI-DATE.  [default: here]",
)
@click.option(
    "--contact",
    envvar="GISTMAP_CONTACT",
    metavar="ADDRESS",
    help="Your mail or web address, which Wikimedia requires in the User-Agent header.",
)
@click.option("--mirror", metavar="URL", help="A server to use in place of dumps.wikimedia.org.")
def download(wiki: str, out: Path, contact: str | None, mirror: str | None) -> None:
    """Download the newest complete dump of WIKI, such as simplewiki or dewiki.

    Run it again to resume.
    """
    from gistmap.knowledge.wikipedia.download import download_dump

    folder = download_dump(wiki, out, contact=contact, mirror=mirror)
    say(f"The dump is in {folder}. Next:")
    say(f"  gistmap wikipedia build {shlex.quote(folder.as_posix())} -o {wiki}.pack")


@wikipedia.command()
@click.argument("dumps", metavar="DUMP...", nargs=-1, required=True, type=click.Path())
@click.option("-o", "--out", metavar="PACK", required=True, help="The file to write.")
@click.option(
    "--max-articles",
    type=click.IntRange(min=1),
    default=MAX_ARTICLES,
    show_default=True,
    help="Keep this many of the most linked articles. Memory grows with it.",
)
def build(dumps: tuple[str, ...], out: str, max_articles: int) -> None:
    """Build a pack from MediaWiki XML exports (plain, bz2 or gz), or a folder of them."""
    from gistmap.knowledge.wikipedia.build import build_pack

    pack = build_pack(dumps, out, max_articles)
    say(
        f"Wrote {out}: {pack.name} ({pack.language}), {pack.n_articles:,} articles, "
        f"{pack.n_terms:,} terms, {pack.n_categories:,} categories, {pack.n_anchors:,} anchors."
    )
