"""Wikipedia packs: speed, memory and their effect on the default method.

python -m benchmarks.wikipedia build DUMP.xml.bz2        beside gensim's WikiCorpus
python -m benchmarks.wikipedia memory                    growth, on generated dumps
python -m benchmarks.wikipedia mapping CORPORA PACK...   opening, and mapping 20ng to concepts
python -m benchmarks.wikipedia effect CORPORA PACK       AMI with and without the pack
"""

import argparse
import sys
import tempfile
import timeit
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import corpora, peers
from benchmarks.process import GISTMAP, WORK, measure
from gistmap.evaluation.measures import ami
from gistmap.knowledge.wikipedia import MAX_ARTICLES, open_pack
from gistmap.parallel import cores

ENGLISH_ARTICLES = 7_000_000
SHORT = [
    "banking77",
    "biomedical",
    "searchsnippets",
    "stackexchange-titles",
    "stackoverflow",
    "tweet",
]

# Early schemas have no <ns> for gensim to filter on; it then goes by the titles.
_GENSIM = """
import sys
from gensim.corpora import MmCorpus, WikiCorpus
wiki = WikiCorpus(sys.argv[1], processes=int(sys.argv[3]), filter_namespaces=False)
MmCorpus.serialize(sys.argv[2], wiki)
"""
_MAPPING = """
import json, sys
from gistmap.knowledge.wikipedia import open_pack
from gistmap.text.corpus import tokenise
from gistmap.views.concepts import concepts
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
concepts(tokenise(texts), open_pack(sys.argv[2]))
"""


def build(dump: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours = measure([*GISTMAP, "wikipedia", "build", dump, "-o", Path(folder, "pack")])
        print(f"gistmap {ours.seconds:.1f} s, {ours.peak_mb:.0f} MB", flush=True)
        theirs = measure([peers.python(), "-c", _GENSIM, dump, Path(folder, "bow.mm"), cores()])
    print(f"gensim {theirs.seconds:.1f} s, {theirs.peak_mb:.0f} MB")
    print(f"{theirs.seconds / ours.seconds:.1f} times faster on {cores()} cores")


def generated_pages(articles: int) -> Iterator[str]:
    """Pages whose words and links follow Zipf's law, so that new ones never stop coming.

    An article has 300 words, 40 links, 5 categories and two redirects; there is a category for
    every three articles.
    """
    random = np.random.default_rng(0)

    def zipf(largest: int, count: int) -> list[int]:
        return (largest ** random.random(count)).astype(int).tolist()

    def page(title: str, text: str) -> str:
        return f"<page><title>{title}</title><revision><text>{text}</text></revision></page>\n"

    def tags(below: int, count: int) -> str:
        return "".join(f"[[Category:C{it}]]" for it in random.integers(0, max(below, 1), count))

    for article in range(articles):
        words = " ".join(f"w{rank:x}q" for rank in zipf(20 * articles, 300))
        targets = zip(zipf(4 * articles, 40), zipf(8, 40), strict=True)
        links = " ".join(f"[[A{to}|w{to:x}q w{wording:x}q]]" for to, wording in targets)
        yield page(f"A{article}", f"{words} {links} {tags(articles // 3, 5)}")
        yield from (page(f"{name}{article}", f"#REDIRECT [[A{article}]]") for name in "RS")
        if article % 3 == 0:
            yield page(f"Category:C{article // 3}", tags(article // 3, 3))


def memory() -> None:
    """The peak's growth with the articles read and with those kept, extended to English."""
    reads, keeps, peaks = (40_000, 160_000), (10_000, 40_000), []
    with tempfile.TemporaryDirectory() as folder:
        for articles, kept in ((reads[0], keeps[0]), (reads[1], keeps[0]), (reads[1], keeps[1])):
            dump, pack = Path(folder, f"{articles}.xml"), Path(folder, "pack")
            if not dump.exists():
                with dump.open("w", encoding="utf-8") as file:
                    file.writelines(["<mediawiki>", *generated_pages(articles), "</mediawiki>"])
            cost = measure(
                [*GISTMAP, "wikipedia", "build", dump, "-o", pack, "--max-articles", kept]
            )
            peaks.append(cost.peak_mb)
            sizes = f"{articles:,} articles, {kept:,} kept: pack {pack.stat().st_size >> 20} MB"
            print(f"{sizes}, peak {cost.peak_mb:.0f} MB, {cost.seconds:.0f} s", flush=True)
    per_read, per_kept = np.diff(peaks) / np.ptp([reads, keeps], axis=1)
    more_read, more_kept = ENGLISH_ARTICLES - reads[1], MAX_ARTICLES - keeps[1]
    english = peaks[-1] + per_read * more_read + per_kept * more_kept
    print(f"{1024 * per_read:.2f} KB for each article read, {1024 * per_kept:.2f} for each kept")
    print(f"{ENGLISH_ARTICLES:,} read and {MAX_ARTICLES:,} kept: {english / 1024:.1f} GB")


def mapping(folder: Path, packs: list[Path]) -> None:
    posts = corpora.load(folder, "20ng")
    texts = posts.write(WORK / "texts")
    lsa = peers.run("lsa", posts, again=True)["seconds"]
    print(f"TF-IDF, LSA and k-means: {lsa:.1f} s")
    for pack in packs:
        opening = min(timeit.repeat(lambda pack=pack: open_pack(pack), number=1, repeat=50))
        seconds = measure([sys.executable, "-c", _MAPPING, texts, pack]).seconds
        print(
            f"{pack.name} ({pack.stat().st_size / 2**20:.1f} MB): opens in {opening * 1e3:.2f} ms, "
            f"maps in {seconds:.1f} s ({seconds / lsa:.2f} times)"
        )


def effect(folder: Path, pack: Path, names: list[str], encoders: list[str]) -> None:
    from gistmap import GistMap

    for encoder in encoders:
        gains = {}
        for name in names:
            corpus = corpora.load(folder, name)
            models = (GistMap(corpus.k, encoder=encoder, wikipedia=it) for it in (None, pack))
            plain, packed = (ami(corpus.labels, it.fit(corpus.texts).labels_) for it in models)
            gains[name] = packed - plain
            print(f"encoder {encoder}, {name}: {plain:.3f} without, {packed:.3f} with", flush=True)
        short = [gain for name, gain in gains.items() if name in SHORT] or [np.nan]
        print(f"mean gain on short texts {np.mean(short):+.3f}, worst {min(gains.values()):+.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (build, memory, mapping, effect)}
    for run, command in parsers.items():
        command.set_defaults(run=run)
    parsers[build].add_argument("dump", type=Path)
    parsers[mapping].add_argument("folder", type=Path)
    parsers[mapping].add_argument("packs", type=Path, nargs="+")
    parsers[effect].add_argument("folder", type=Path)
    parsers[effect].add_argument("pack", type=Path)
    parsers[effect].add_argument("--names", nargs="+", default=corpora.TEN)
    parsers[effect].add_argument("--encoders", nargs="+", default=["none", "auto"])
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
