"""How fast files are read and written.

python -m benchmarks.reading CORPUS_FOLDER [--megabytes 500] [--pdfs 400] [--records 100000]
"""

import argparse
import csv
import os
import re
import sys
import tempfile
import textwrap
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from benchmarks import corpora
from benchmarks.process import measure
from gistmap.io import read, write_table
from gistmap.parallel import cores

_ARROW = (
    "import sys, pyarrow.csv as c;"
    "table = c.read_csv(sys.argv[1], parse_options=c.ParseOptions(newlines_in_values=True))"
)
_READ = "import sys, gistmap; gistmap.read(sys.argv[1])"
_STREAM = "import sys, gistmap.io as g; sum(map(len, g.read_chunks(sys.argv[1])))"
_CSV_READERS = {
    "pyarrow.csv.read_csv": _ARROW,
    "the same, texts as Python strings": _ARROW + "; table['text'].to_pylist()",
    "gistmap.read": _READ,
    "gistmap.io.read_chunks": _STREAM,
}
_RECORD_LAYOUTS = {
    "RIS": "TY  - JOUR\nTI  - Paper {n}\nAU  - Writer {who}\nAB  - {text}\nPY  - 2020\nER  - \n\n",
    "BibTeX": "@article{{k{n},\n title = {{Paper {n}}},\n abstract = {{{text}}},\n year = 2020}}\n",
    "Nexis": "{n} of 9 DOCUMENTS\n\nPost\n\nMay 1, 2020\n\nNews\n\nLENGTH: 9 words\n\n{text}\n\n",
    "SRT": "{n}\n00:00:01,000 --> 00:00:02,000\nSpeaker {who}: {text}\n\n",
    "transcript": "Speaker {who}: {text}\n",
    "WhatsApp": "23/03/2024, 14:05 - Speaker {who}: {text}\n",
}


def write_csv(path: Path, corpus: corpora.Labelled, megabytes: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "label", "text"])
        for number, row in enumerate(cycle(zip(corpus.labels, corpus.texts, strict=True))):
            writer.writerow([number, *row])
            if not number % 1000 and file.tell() >= megabytes * 10**6:
                return


def pdf(pages: Sequence[Sequence[str]]) -> bytes:
    """A plain PDF with these lines on each page."""
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        shown = " ".join(f"<{line.encode('cp1252', 'replace').hex()}> Tj T*" for line in lines)
        stream = f"BT /F 10 Tf 12 TL 50 780 Td {shown} ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + index + trailer).encode()


def compare(programs: dict[str, str], path: Path) -> None:
    """The best of three whole processes each, run in turns so that all meet the same load."""
    rounds = [
        {title: measure([sys.executable, "-c", code, path]) for title, code in programs.items()}
        for _ in range(3)
    ]
    for title in programs:
        best = min((costs[title] for costs in rounds), key=lambda cost: cost.seconds)
        print(f"  {title:36} {best.seconds:6.2f} s {best.peak_mb:7,.0f} MB", flush=True)


def time_csv(corpus: corpora.Labelled, megabytes: int, work: Path) -> None:
    path = work / "large.csv"
    write_csv(path, corpus, megabytes)
    print(f"Reading a {megabytes} MB CSV of {corpus.name}")
    os.sync()  # or the first reader would pay for writing the file
    compare(_CSV_READERS, path)


def time_writing(corpus: corpora.Labelled, work: Path) -> None:
    write_csv(work / "small.csv", corpus, 35)
    table = read(work / "small.csv").table
    print(f"Writing {len(table):,} rows, 35 MB")
    for suffix in ("csv", "parquet", "jsonl", "xlsx"):
        write_table(table.slice(0, 1), work / f"out.{suffix}")  # Loads the libraries.
        started = time.perf_counter()
        write_table(table, work / f"out.{suffix}")
        print(f"  {suffix:36} {time.perf_counter() - started:6.2f} s", flush=True)


def time_records(corpus: corpora.Labelled, count: int, work: Path) -> None:
    """Each format at a tenth of the size and in full, which shows whether time is linear."""
    texts = [" ".join(re.findall(r"[\w.,']+", text))[:500] for text in corpus.texts]
    print(f"Reading {count // 10:,} and {count:,} records of up to 500 characters, CPU time")
    for name, layout in _RECORD_LAYOUTS.items():
        seconds = []
        for size in (10, count // 10, count):  # The first loads the libraries.
            numbered = enumerate(islice(cycle(texts), size))
            content = "".join(layout.format(n=n, who=n % 3, text=text) for n, text in numbered)
            (work / "records.txt").write_text(content, encoding="utf-8")
            started = time.process_time()
            rows = len(read(work / "records.txt"))
            seconds.append(time.process_time() - started)
        print(f"  {name:28} {seconds[1]:6.2f} s {seconds[2]:6.2f} s {rows:9,} rows", flush=True)


def time_pdfs(corpus: corpora.Labelled, count: int, work: Path) -> None:
    lines = cycle(textwrap.wrap(" ".join(corpus.texts[:500]), 90))
    folder = work / "pdfs"
    folder.mkdir()
    for number in range(count):
        pages = [list(islice(lines, 60)) for _ in range(10)]
        (folder / f"{number}.pdf").write_bytes(pdf(pages))
    print(f"Reading {count} PDFs of 10 pages")
    limited = "import os; os.environ['GISTMAP_THREADS'] = '1'; " + _READ
    compare({"on one core": limited, f"on all {cores()}": _READ}, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", default="20ng")
    parser.add_argument("--megabytes", type=int, default=500, help="0 skips tables")
    parser.add_argument("--pdfs", type=int, default=400, help="0 skips PDFs")
    parser.add_argument("--records", type=int, default=100_000, help="0 skips record formats")
    arguments = parser.parse_args()
    corpus = corpora.load(arguments.folder, arguments.corpus)
    with tempfile.TemporaryDirectory() as work:
        if arguments.megabytes:
            time_csv(corpus, arguments.megabytes, Path(work))
            time_writing(corpus, Path(work))
        if arguments.records:
            time_records(corpus, arguments.records, Path(work))
        if arguments.pdfs:
            time_pdfs(corpus, arguments.pdfs, Path(work))


if __name__ == "__main__":
    main()
