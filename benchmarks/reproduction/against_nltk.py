"""Agreement with NLTK's WordNet reader, and the speed of disambiguation beside it.

    python -m benchmarks.reproduction.against_nltk CORPORA WNDB_FOLDER

It needs NLTK, which reads the same database files that the lexicon is built from.
"""

import shutil
import sys
import tempfile
import time
import warnings
from pathlib import Path

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from benchmarks.reproduction.lab import show
from benchmarks.reproduction.subsets import subset, whole
from gistmap.knowledge.wordnet import Lexicon, load_lexicon
from gistmap.text.corpus import tokenise
from gistmap.views.nouns import count_nouns
from gistmap.views.senses import disambiguate

PAIRS, POSTS = 50_000, 20


class Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK maps other versions to its own copy of WordNet, which need not be installed."""


def open_nltk(wndb: Path, scratch: Path) -> Reader:
    shutil.copytree(wndb, scratch, dirs_exist_ok=True)
    # Debian leaves out the names of the lexicographers' files, which play no part here.
    (scratch / "lexnames").write_text("".join(f"{n:02d} file{n} 1\n" for n in range(45)))
    nltk.data.path.append(str(scratch))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(scratch), None)


def agreement(lexicon: Lexicon, reader: Reader, words: list[str]):
    """Rows of what was compared, how many cases, and how many differ."""
    theirs = list(reader.all_synsets("n"))
    place = {synset: at for at, synset in enumerate(theirs)}

    def row(what: str, same) -> list[str]:
        same = list(same)
        return [what, f"{len(same):,}", f"{len(same) - sum(same):,}"]

    def lemma(word: str) -> str | None:
        return lexicon.lemmas[at].replace(" ", "_") if (at := lexicon.lemma(word)) >= 0 else None

    def senses(at: int) -> list[int]:
        lemmas = reader.lemmas(lexicon.lemmas[at].replace(" ", "_"), "n")
        return list(dict.fromkeys(place[each.synset()] for each in lemmas))

    def parents(synset) -> set[int]:
        return {place[each] for each in synset.hypernyms() + synset.instance_hypernyms()}

    def similarities(pairs: np.ndarray):
        expected = [theirs[a].wup_similarity(theirs[b]) for a, b in pairs]
        return np.isclose(lexicon.wu_palmer(*pairs.T), expected)

    random = np.random.default_rng(0)
    yield row("base forms of 20ng's words", (lemma(w) == reader.morphy(w, "n") for w in words))
    yield row(
        "senses, in order",
        (lexicon.senses(i).tolist() == senses(i) for i in range(len(lexicon.lemmas))),
    )
    yield row("synset names", (lexicon.name(at) == each.name() for each, at in place.items()))
    yield row("hypernyms", (set(lexicon.hypernyms(at)) == parents(s) for s, at in place.items()))
    yield row(
        "Wu-Palmer, random pairs", similarities(random.integers(len(theirs), size=(PAIRS, 2)))
    )
    yield row(
        "Wu-Palmer, a synset with itself",
        similarities(random.choice(len(theirs), 5000)[:, None].repeat(2, 1)),
    )


def nltk_senses(reader: Reader, nouns: list[str]) -> list[str]:
    """The same rule for one text."""
    senses = [reader.synsets(noun, "n") for noun in nouns]
    senses = [
        [s for s in own if noun in map(str.lower, s.lemma_names())][:3]
        for noun, own in zip(nouns, senses, strict=True)
    ]

    def fit(sense, own) -> float:
        others = (theirs for theirs in senses if theirs is not own)
        return round(sum(max(map(sense.wup_similarity, theirs)) for theirs in others), 6)

    return [
        (max(own, key=lambda sense, own=own: fit(sense, own)) if len(own) > 1 else own[0]).name()
        for own in senses
    ]


def speed(lexicon: Lexicon, reader: Reader, texts: list[str]) -> list[object]:
    nouns = count_nouns(tokenise(texts), lexicon)
    disambiguate(nouns, lexicon)  # Loads the compiled code, as NLTK's synsets are loaded already.
    started = time.process_time()
    senses = disambiguate(nouns, lexicon)
    chosen = senses.synsets[senses.columns]
    ours = time.process_time() - started
    rows = np.split(nouns.lemmas[nouns.counts.indices], nouns.counts.indptr[1:-1])
    started = time.process_time()
    expected = [s for row in rows for s in nltk_senses(reader, [lexicon.lemmas[i] for i in row])]
    theirs = time.process_time() - started
    same = np.mean([lexicon.name(a) == b for a, b in zip(chosen, expected, strict=True)])
    return [len(texts), len(chosen), ours, theirs, f"{theirs / ours:,.0f}", f"{same:.1%}"]


def main(corpora: Path, wndb: Path) -> None:
    started = time.process_time()
    lexicon = load_lexicon()
    print(f"The lexicon loads in {1000 * (time.process_time() - started):.0f} ms of CPU time.")
    with tempfile.TemporaryDirectory() as scratch:
        reader = open_nltk(wndb, Path(scratch))
        words = tokenise(whole(corpora, "20ng").texts).words
        show(
            f"NLTK {nltk.__version__}",
            ["what", "cases", "differ"],
            agreement(lexicon, reader, words),
        )
        # NLTK's time grows with the square of a post's nouns, so long posts would take hours.
        texts = [text for text in subset(corpora, "Multi5-1").texts if len(text) < 1500][:POSTS]
        header = ["posts", "nouns", "our seconds", "NLTK's", "times faster", "same sense"]
        show("Disambiguation, in CPU time", header, [speed(lexicon, reader, texts)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
