"""`gistmap wordnet`: compile WordNet's database files into a lexicon."""

from pathlib import Path

import click

from gistmap.cli import options
from gistmap.cli.show import say
from gistmap.errors import GistmapError


@click.group()
def wordnet() -> None:
    """Make a WordNet lexicon, for --wordnet. WordNet 3.0 is built in."""


@wordnet.command()
@click.argument("folder", metavar="WNDB_FOLDER", type=options.PATH)
@click.option(
    "-o", "--output", "out", type=options.PATH, metavar="FILE", required=True, help="The lexicon."
)
@options.overwrite
def build(folder: Path, out: Path, overwrite: bool) -> None:
    """Compile the nouns in a folder that holds data.noun, index.noun and noun.exc."""
    from gistmap.io.atomic import atomic_file
    from gistmap.knowledge.wordnet import build_lexicon, load_lexicon
    from gistmap.knowledge.wordnet.storage import write_lexicon

    if out.is_file() and not overwrite:
        try:
            load_lexicon(out)
        except GistmapError:
            raise GistmapError(
                f"{out} exists and is not a lexicon. Choose another name, or give --overwrite."
            ) from None
    lexicon = build_lexicon(folder)
    with atomic_file(out) as draft, draft.open("wb") as file:
        write_lexicon(lexicon, file)
    say(f"Wrote {out}: {len(lexicon.lemmas):,} nouns, {len(lexicon.heads):,} synsets.")
