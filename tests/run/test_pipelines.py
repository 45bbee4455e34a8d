"""Resuming, streaming, and partitioned Parquet, without a cluster."""

import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gistmap import GistMap
from gistmap.errors import GistmapError
from gistmap.fit.prepare import Resources
from gistmap.io import chunks
from gistmap.model.settings import Settings
from gistmap.parallel import HERE, Workers
from gistmap.run.folder import write_run
from gistmap.run.open_run import OpenRun, open_model
from gistmap.run.pipelines import assign_into, cluster_into
from gistmap.run.run import Run
from gistmap.views.encoder import OnnxEncoder
from gistmap.views.encoder.cache import VectorCache
from tests.support.large import make_texts
from tests.support.reviews import reviews

pytestmark = pytest.mark.usefixtures("own_cache")

TEXTS = make_texts([3000, 2000, 1500])[0]
WORDS_ONLY = Settings().changed(n_topics=3, encoder="none", language="en", sample=300)

_DIES_AT_NAMING = """
import logging, os
from gistmap.cli import main
from gistmap.progress import log
log.addFilter(lambda record: os._exit(9) if record.getMessage().startswith("Naming") else True)
main()
"""


class Elsewhere(Workers):
    """Threads that pass for another machine, which sees only some of our folders."""

    remote = True

    def __init__(self, shared):
        self.shared = shared

    def all_see(self, path):
        return path.is_relative_to(self.shared)


def write_lines(path, texts):
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return str(path)


def write_parts(folder, texts, count=2):
    folder.mkdir()
    for number, some in enumerate(np.array_split(texts, count)):
        table = pa.table({"text": pa.array(some.tolist(), pa.string())})
        pq.write_table(table, folder / f"{number}.parquet", row_group_size=700)
    return str(folder)


def cluster(out, source, settings=WORDS_ONLY, workers=HERE):
    return cluster_into(out, [source], {}, settings, Resources(workers=workers), overwrite=False)


def test_a_killed_run_resumes_without_encoding_again(tmp_path, small_encoder, monkeypatch):
    source, out = write_lines(tmp_path / "texts.jsonl", TEXTS), tmp_path / "out"
    words = ["cluster", source, "-o", out, "--encoder", small_encoder, "--language", "en"]
    assert subprocess.run([sys.executable, "-c", _DIES_AT_NAMING, *words]).returncode == 9
    encoded, encode = set(), OnnxEncoder.encode
    monkeypatch.setattr(
        OnnxEncoder, "encode", lambda *given: encoded.update(given[1]) or encode(*given)
    )
    resumed = cluster(out, source, Settings().changed(encoder=str(small_encoder), language="en"))
    assert not encoded & set(TEXTS)
    assert not (out / ".gistmap" / "vectors").exists()
    whole = GistMap(encoder=small_encoder, language="en").fit(TEXTS)
    assert encoded >= set(TEXTS)
    assert resumed.labelling.topics.tolist() == whole.labels_.tolist()


def test_the_cache_finds_keys_across_batches_and_skips_a_damaged_one(tmp_path):
    keys = np.random.default_rng(0).permutation(np.arange(30, dtype=np.uint64) + 2**63)
    vectors = np.arange(90, dtype=np.int8).reshape(30, 3)
    writer = VectorCache(tmp_path, "model")
    writer.add(keys[:10], vectors[:10])
    damaged = next(writer.folder.iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-20])
    writer.add(keys[10:20], vectors[10:20])
    writer.add(keys[15:25], vectors[15:25])
    found = np.zeros_like(vectors)
    assert VectorCache(tmp_path, "model").fill(keys, found).tolist() == [*range(10), *range(25, 30)]
    assert found[10:25].tolist() == vectors[10:25].tolist()
    assert len(VectorCache(tmp_path, "another").fill(keys, found)) == 30


def test_assign_holds_no_more_for_a_longer_input(tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMAP_THREADS", "1")
    cluster(tmp_path / "run", write_lines(tmp_path / "first.jsonl", TEXTS[:300]))
    model, peaks = open_model(tmp_path / "run"), []
    for count in (24_000, 72_000):
        source = write_parts(tmp_path / f"in{count}", make_texts([count // 3] * 3, count)[0])
        tracemalloc.start()
        census = assign_into(str(tmp_path / f"{count}.csv"), [source], {}, model, HERE)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert census.statuses.total() == count
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize("sample", [300, 25_000])
def test_pieces_that_cut_across_row_groups_give_the_local_result(tmp_path, monkeypatch, sample):
    monkeypatch.setattr(chunks, "_PIECE_ROWS", 450)
    monkeypatch.setattr(chunks, "_BATCH_ROWS", 200)
    source = write_parts(tmp_path / "parts", [*TEXTS[:3000], *TEXTS[:40] * 20, ""])
    pq.write_table(pa.table({"text": pa.array([], pa.string())}), f"{source}/empty.parquet")
    settings = Settings().changed(n_topics=3, encoder="none", language="en", sample=sample)
    local = cluster(tmp_path / "local", source, settings)
    # These workers see the input but not the output, so the parts come back to be written.
    far = cluster(tmp_path / "far", source, settings, Elsewhere(tmp_path / "parts"))
    assert pq.read_table(tmp_path / "far" / "documents").equals(local.labelling.document_table())
    assert far.topics == local.topics
    assert OpenRun(tmp_path / "far").run.result.counts == local.counts


def test_input_that_the_workers_cannot_see_is_read_here(tmp_path):
    source = write_parts(tmp_path / "parts", TEXTS[:2500])
    result = cluster(tmp_path / "out", source, workers=Elsewhere(tmp_path / "nowhere"))
    assert len(result.documents) == 2500
    assert (tmp_path / "out" / "documents.csv").exists()


def test_an_edit_never_leaves_the_parts_out_of_date(tmp_path):
    source, out = write_parts(tmp_path / "parts", TEXTS[:2500]), tmp_path / "out"
    for _ in range(2):  # a second run replaces the first
        result = cluster(out, source, workers=Elsewhere(tmp_path))
    run = Run(result).apply([{"op": "rename", "topic": 0, "name": "Mine"}])
    with pytest.raises(GistmapError, match="Move that folder elsewhere"):
        write_run(run, out)
    (out / "documents").rename(tmp_path / "kept")
    write_run(run, out)
    assert pq.read_table(tmp_path / "kept").num_rows == 2500
    for edited in (run.result, run.undo().result):
        assert "the sizes are the sample's" in edited.notes[-1]
        assert not any("of all 2,500" in note for note in edited.notes)
        assert sum(topic.size for topic in edited.topics) == (edited.labelling.topics >= 0).sum()


def test_assign_writes_parts_only_to_a_new_folder(tmp_path):
    source, workers = write_parts(tmp_path / "parts", TEXTS[:400]), Elsewhere(tmp_path)
    result = cluster(tmp_path / "run", source)
    assign_into(str(tmp_path / "new"), [source], {}, result.model, workers)
    assert pq.read_table(tmp_path / "new").equals(result.labelling.document_table())
    with pytest.raises(GistmapError, match="already holds files"):
        assign_into(source, [source], {}, result.model, workers)
    (tmp_path / "parts" / "2.parquet").write_bytes(b"PAR1 cut short")
    with pytest.raises(GistmapError, match=r"2\.parquet"):
        assign_into(str(tmp_path / "newer"), [source], {}, result.model, workers)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "parts", "run"]


def test_workers_write_the_mentions_of_a_partitioned_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "_PIECE_ROWS", 60)
    source = write_parts(tmp_path / "parts", reviews(200)[0])
    settings = Settings().changed(encoder="none")
    local = cluster(tmp_path / "local", source, settings)
    far = cluster(tmp_path / "far", source, settings, Elsewhere(tmp_path))
    assert pq.read_table(tmp_path / "far" / "mentions").equals(local.labelling.mention_table())
    assert far.topics == local.topics
