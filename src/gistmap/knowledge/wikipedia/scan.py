"""The one pass over a dump: workers turn blocks of XML into arrays on disk.

Later steps stream these arrays, so no step holds the text. Every string (title, word, stem or
anchor) is stored once in its block's `texts`, and elsewhere only as its key.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np

from gistmap.arrays import Array, find, text_keys
from gistmap.knowledge.wikipedia import kinds
from gistmap.knowledge.wikipedia.dump import (
    ARTICLE,
    BLOCK_BYTES,
    CATEGORY,
    TEMPLATE,
    Page,
    Site,
    parse_pages,
    read_blocks,
)
from gistmap.knowledge.wikipedia.wikitext import Content, Reader
from gistmap.parallel import cores, map_processes, map_threads
from gistmap.progress import stage
from gistmap.text.corpus import Corpus, number, tokenise

PREFIXES = {ARTICLE: "", TEMPLATE: "Template:", CATEGORY: "Category:"}
_TITLE_REPEATS = 3

_Task = tuple[Site, Path, bytes, Path]
"""A wiki, a part of its dump, a block of that part's XML, and the file for the block's arrays."""


@dataclass(frozen=True)
class Spill:
    """The scanned blocks. `_Block.arrays` lists what each holds."""

    files: list[Path]

    def __iter__(self) -> Iterator[Mapping[str, Array]]:
        for path in self.files:
            with np.load(path) as block:
                yield block

    def joined(self, name: str) -> Array:
        return np.concatenate([block[name] for block in self])

    def texts(self, keys: Array) -> list[str]:
        """The strings that the keys were made from."""
        distinct, places = np.unique(keys, return_inverse=True)
        texts, missing = np.full(len(distinct), "", object), np.ones(len(distinct), bool)
        for block in self:
            found = find(distinct, block["keys"])
            new = np.flatnonzero(found >= 0)
            new = new[missing[found[new]]]
            if len(new):
                here = block["texts"].tobytes().decode().split("\n")
                texts[found[new]] = [here[place] for place in new]
                missing[found[new]] = False
        return list(texts[places])


def scan(dumps: Sequence[Path], site: Site, folder: Path) -> Spill:
    size = sum(path.stat().st_size for path in dumps)
    with stage("Reading pages", size, "bytes") as advance:

        def tasks(part: int, dump: Path) -> Iterator[_Task]:
            for place, xml in enumerate(read_blocks(dump, advance)):
                yield site, dump, xml, folder / f"{part:06}-{place:06}.npz"

        parts = [tasks(part, dump) for part, dump in enumerate(dumps)]
        worth_workers = cores() > 1 and size > BLOCK_BYTES // 2
        files = sorted((map_processes if worth_workers else map)(_scan_block, _abreast(parts)))
    return Spill(files or [_scan_block((site, dumps[0], b"", folder / "0.npz"))])


def _abreast(parts: list[Iterator[_Task]]) -> Iterator[_Task]:
    """From several parts at once, since each unpacks on one core and so feeds only a few."""
    while some := parts[: cores()]:
        tasks = list(map_threads(lambda part: next(part, None), some))
        parts = [*compress(some, tasks), *parts[len(some) :]]
        yield from filter(None, tasks)


def _scan_block(task: _Task) -> Path:
    site, dump, xml, out = task
    block = _Block(site, Reader(site))
    for page in parse_pages(xml, dump):
        block.add(page)
    np.savez(out, allow_pickle=False, **block.arrays())
    return out


@dataclass
class _Block:
    site: Site
    reader: Reader
    pages: list[tuple[str, Content]] = field(default_factory=list)
    redirects: list[str] = field(default_factory=list)
    memberships: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    unwanted: list[str] = field(default_factory=list)

    def add(self, page: Page) -> None:
        namespace, name = self.site.split(page.title)
        if namespace not in PREFIXES or not name:
            return
        title = PREFIXES[namespace] + name
        if page.redirect:
            target_namespace, target = self.site.split(page.redirect)
            if target and target_namespace == namespace:
                self.redirects += title, PREFIXES[namespace] + target
        elif namespace == TEMPLATE:
            if kinds.passes_on_switch(page.text):
                self.unwanted.append(title)
        elif title != self.site.main_page:
            content = self.reader.read(page.text)
            for category in filter(None, content.categories):
                self.memberships += title, PREFIXES[CATEGORY] + category
            for template in content.templates:
                self.uses += title, PREFIXES[TEMPLATE] + template
            if namespace == ARTICLE:
                self.pages.append((title, content))
            elif kinds.marks_maintenance(content):
                self.unwanted.append(title)

    def arrays(self) -> dict[str, Array]:
        titles, corpus, rows = self._articles()
        counts = corpus.counts[rows]
        links = Counter(link for _, content in self.pages for link in set(content.links))
        strings = {
            "articles": titles,
            "stems": [corpus.stems[place] for place in corpus.stem_of_word],
            "words": corpus.words,
            "link_targets": [target for target, _ in links],
            "link_anchors": [anchor for _, anchor in links],
            # Hidden categories, and templates that hide a category or mark a disambiguation.
            "unwanted": self.unwanted,
        }
        pairs = {"redirects": self.redirects, "memberships": self.memberships, "uses": self.uses}
        return _as_keys(strings, pairs) | {
            "link_counts": np.fromiter(links.values(), np.int32),
            # Articles by words, in compressed rows.
            "starts": counts.indptr,
            "columns": counts.indices.astype(np.min_scalar_type(len(corpus.words))),
            "counts": counts.data.clip(max=255).astype(np.uint8),
        }

    def _articles(self) -> tuple[list[str], Corpus, Array]:
        """The titles of the true articles, all pages' words, and the articles' rows there."""
        texts = [f"{title}\n" * _TITLE_REPEATS + content.prose for title, content in self.pages]
        corpus = tokenise(texts, self.site.language)
        words = corpus.counts.sum(axis=1)
        rows = [row for row, page in enumerate(self.pages) if kinds.is_article(*page, words[row])]
        return [self.pages[row][0] for row in rows], corpus, np.array(rows, int)


def _as_keys(strings: dict[str, list[str]], pairs: dict[str, list[str]]) -> dict[str, Array]:
    lists = strings | pairs
    texts, places = number([text for each in lists.values() for text in each])
    keys = text_keys(texts)
    parts = np.split(keys[places], np.cumsum([len(each) for each in lists.values()])[:-1])
    arrays = dict(zip(lists, parts, strict=True))
    arrays |= {name: arrays[name].reshape(-1, 2) for name in pairs}
    order = np.argsort(keys)  # Sorted keys are several times faster to look up.
    lines = "\n".join(texts[place] for place in order.tolist())
    return arrays | {"keys": keys[order], "texts": np.frombuffer(lines.encode(), np.uint8)}
