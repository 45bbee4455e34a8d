"""python -m benchmarks.reproduction CORPORA [STUDY...] [--plots FOLDER] [--wikipedia DUMPS]

Prints Markdown tables, with the published figures in brackets.
"""

import argparse
from pathlib import Path

from benchmarks.process import WORK
from benchmarks.reproduction import advisor, diagnostics, dissertation, kim_park
from benchmarks.reproduction.lab import Lab, remember_senses

STUDIES = {
    "purity": dissertation.small_sets,
    "readings": dissertation.other_readings,
    "ensembles": dissertation.ensemble_sizes,
    "large": dissertation.large_sets,
    "core": diagnostics.core_features,
    "nouns": diagnostics.noun_shares,
    "views": diagnostics.views,
    "kim-park": kim_park.curve,
    "advisor": advisor.validate,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("studies", nargs="*", help=f"any of {', '.join(STUDIES)}; default: all")
    parser.add_argument("--plots", type=Path, default=WORK / "reproduction")
    parser.add_argument("--wikipedia", type=Path, metavar="DUMPS", help="run those studies too")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(STUDIES):
        parser.error(f"no such study: {', '.join(unknown)}")
    remember_senses()
    lab = Lab(arguments.corpora, arguments.plots)
    for study in arguments.studies or STUDIES:
        STUDIES[study](lab)
    print(f"\nPlots are in {arguments.plots}")
    if arguments.wikipedia:
        from benchmarks.reproduction import wikipedia

        wikipedia.main(arguments.corpora, arguments.wikipedia)


if __name__ == "__main__":
    main()
