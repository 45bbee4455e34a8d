"""What a footer on every text costs in accuracy, with the cleaner and without it.

python -m benchmarks.noise CORPUS_FOLDER [NAME...]
"""

import argparse
import random
from pathlib import Path
from unittest.mock import patch

from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.corpora import Labelled, load
from gistmap import GistMap
from gistmap.text.noise import Cleaner

FOOTERS = (
    "This message and its attachments are confidential and meant only for the named recipient. If "
    "it reached you by mistake, tell the sender at once, delete every copy, and do not pass on or "
    "act upon anything in it. We scan outgoing mail for viruses but accept no liability for them.",
    "Visit our garden centre this spring for roses, fruit trees and free advice from our growers. "
    "We are open every day from nine until six, the cafe serves lunch until three, and members of "
    "our gardening club save a tenth on all plants, pots, tools and compost.",
    "Think of the forests before you print. Our offices run on wind power, our vans are electric, "
    "and we plant a tree for each new customer. Read our yearly sustainability report to see how "
    "far we have come and what we still have to do before the end of the decade.",
)


def with_footers(texts: list[str], glue: str) -> list[str]:
    choose = random.Random(0).choice
    return [text + glue + choose(FOOTERS) for text in texts]


def score(corpus: Labelled, texts: list[str]) -> float:
    labels = GistMap(n_topics=corpus.k).fit(texts).labels_
    return float(adjusted_mutual_info_score(corpus.labels, labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=["agnews", "banking77"])
    arguments = parser.parse_args()
    print("| Corpus | No footer | Footer below | Footer on the same line | Footer not removed |")
    print("|---|---|---|---|---|")
    for name in arguments.names:
        corpus = load(arguments.folder, name)
        below, glued = with_footers(corpus.texts, "\n\n"), with_footers(corpus.texts, " ")
        scores = [score(corpus, texts) for texts in (corpus.texts, below, glued)]
        with patch.object(Cleaner, "learn", return_value=Cleaner()):
            scores.append(score(corpus, below))
        print(f"| {name} | {' | '.join(f'{it:.3f}' for it in scores)} |", flush=True)


if __name__ == "__main__":
    main()
