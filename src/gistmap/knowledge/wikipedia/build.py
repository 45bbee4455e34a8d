"""From dumps to a pack."""

import os
import tempfile
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.io.atomic import atomic_file
from gistmap.knowledge.wikipedia import MAX_ARTICLES, container
from gistmap.knowledge.wikipedia.anchors import index_anchors
from gistmap.knowledge.wikipedia.dump import ARTICLE, Site, parse_pages, read_blocks, read_site
from gistmap.knowledge.wikipedia.hierarchy import index_categories
from gistmap.knowledge.wikipedia.pack import Pack, open_pack
from gistmap.knowledge.wikipedia.scan import Spill, scan
from gistmap.knowledge.wikipedia.terms import index_terms
from gistmap.knowledge.wikipedia.titles import Redirects, choose_titles, unwanted_pages
from gistmap.knowledge.wikipedia.wikitext import Reader
from gistmap.progress import log
from gistmap.text.detection import detect
from gistmap.text.language import language_name

StrPath = str | os.PathLike[str]


def build_pack(
    dumps: StrPath | Iterable[StrPath], out: StrPath, max_articles: int = MAX_ARTICLES
) -> Pack:
    """Build a pack from the parts of one wiki's dump, or from folders of them.

    It replaces an earlier pack at `out`, and nothing else. Large dumps are read by worker
    processes, so a script that calls this needs an `if __name__ == "__main__":` guard.
    """
    if max_articles < 1:
        raise GistmapError(f"max_articles must be at least 1, not {max_articles}.")
    parts = _parts([dumps] if isinstance(dumps, str | os.PathLike) else dumps)
    site = _one_site(parts)
    # The scratch folder is beside the pack because the system's is often held in memory.
    # After an error a block may still be open, which Windows then refuses to delete.
    with (
        atomic_file(out) as draft,
        tempfile.TemporaryDirectory(
            "", ".gistmap-", draft.parent, ignore_cleanup_errors=True
        ) as at,
    ):
        if Path(out).exists() and not container.is_pack(Path(out)):
            raise GistmapError(f"{out} exists and is not a Wikipedia pack. Choose another name.")
        try:
            spill = scan(parts, site, Path(at))
        except BrokenExecutor:
            raise GistmapError(
                "A worker process ended early. If memory ran out, set GISTMAP_THREADS lower.\n"
                'In a script, call build_pack under `if __name__ == "__main__":`.'
            ) from None
        articles, arrays = _index(spill, site, max_articles)
        facts = {"wiki": site.name, "language": site.language, "url": site.url}
        if language_name(site.language) == site.language:
            facts["passes_for"] = _detected_language(site, parts[0])
        with draft.open("wb") as file:
            container.write(file, facts | {"articles": articles}, arrays)
    return open_pack(out)


def _index(spill: Spill, site: Site, max_articles: int) -> tuple[int, dict[str, Array]]:
    log.info("Resolving links")
    redirects = Redirects(spill)
    unwanted = unwanted_pages(spill, redirects)
    titles = choose_titles(spill, redirects, unwanted, max_articles)
    if not titles.articles:
        raise GistmapError(
            f"The dump of {site.name} has no articles, leaving aside redirects, disambiguation "
            "pages, lists and stubs. Use the dump of a larger wiki."
        )
    arrays = container.text_arrays("titles", spill.texts(titles.keys))
    log.info("Grouping anchor texts")
    arrays |= index_anchors(spill, titles, redirects, site.language)
    log.info("Arranging categories")
    arrays |= index_categories(spill, titles, redirects, unwanted)
    return titles.articles, arrays | index_terms(spill, titles)


def _detected_language(site: Site, dump: Path) -> str:
    """What texts in a language that we do not know are taken for: Latvian, for Latgalian."""
    with closing(read_blocks(dump, lambda done: None)) as blocks:
        pages = [page for page in parse_pages(next(blocks, b""), dump) if not page.redirect]
    reader = Reader(site)
    articles = (page for page in pages if site.split(page.title)[0] == ARTICLE)
    return detect([reader.read(page.text).prose for page in articles]).main


def _parts(given: Iterable[StrPath]) -> list[Path]:
    parts: list[Path] = []
    for path in map(Path, given):
        if not path.is_dir():
            parts.append(path)
        elif any(path.glob("*.part")):
            raise GistmapError(f"The download in {path} is unfinished. Run the download again.")
        else:
            parts += sorted(path.glob("[!.]*.xml*"))
    if not parts:
        raise GistmapError("No dump was found. Name .xml, .xml.bz2 or .xml.gz files.")
    return list({path.resolve(): path for path in parts}.values())


def _one_site(parts: list[Path]) -> Site:
    first, *others = map(read_site, parts)
    for path, site in zip(parts[1:], others, strict=True):
        if (site.name, site.language) != (first.name, first.language):
            raise GistmapError(
                f"{path} is from {site.name} ({site.language}), but {parts[0]} is from "
                f"{first.name} ({first.language}). Build one pack for each wiki."
            )
    return first
