"""The path for large corpora, made to start early by a small `sample`."""

from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from gistmap import GistMap
from gistmap.arrays import unit_rows
from gistmap.errors import GistmapError
from gistmap.fit.sampling import thin
from gistmap.io.documents import as_documents
from tests.support.large import CountingEncoder, make_texts

pytestmark = pytest.mark.usefixtures("own_cache")

TEXTS, CLASSES = make_texts([3000, 2500, 2000, 1500, 1000])


def large(k="auto", **more):
    return GistMap(k, **{"encoder": CountingEncoder(), "sample": 600, "language": "en"} | more)


@pytest.fixture(scope="module")
def fitted():
    return large(5).fit(TEXTS)


@pytest.mark.parametrize("encoder", [CountingEncoder(), "none"])
def test_a_sample_finds_what_the_whole_corpus_does(encoder):
    exact, sampled = (large(5, encoder=encoder, sample=n).fit(TEXTS[:5000]) for n in (5000, 600))
    scores = [adjusted_mutual_info_score(CLASSES[:5000], it.labels_) for it in (exact, sampled)]
    assert scores[1] > max(scores[0] - 0.03, 0.95)
    assert sampled.model_.predictions["learned"].sum() <= 1200
    assert sum(topic.size for topic in sampled.topics_) == (sampled.labels_ >= 0).sum()


def test_neither_row_order_nor_threads_matter(fitted, monkeypatch):
    monkeypatch.setenv("GISTMAP_THREADS", "1")
    again = large(5).fit(TEXTS[::-1])
    assert again.labels_[::-1].tolist() == fitted.labels_.tolist()
    assert again.confidence_[::-1].tolist() == fitted.confidence_.tolist()
    assert again.topics_ == fitted.topics_


def test_copies_and_blanks_past_the_sample():
    texts = [*TEXTS[:5000], *(f"{text} http://example.com/a" for text in TEXTS[:5000]), "", "n/a"]
    model = large(5).fit(texts)
    assert model.labels_[:5000].tolist() == model.labels_[5000:10_000].tolist()
    assert model.result_.labelling.status[-2:] == ["empty", "ok"]
    assert len(model.model_.keys) == len(model.result_.texts.features) == 5001


def test_own_embeddings_follow_their_rows():
    unrelated = make_texts([5000], seed=3)[0]
    embeddings = CountingEncoder().encode(TEXTS[:5000])
    model = large(5, encoder="auto").fit(unrelated, embeddings=embeddings)
    assert adjusted_mutual_info_score(CLASSES[:5000], model.labels_) > 0.8


def test_clear_texts_skip_the_encoder_and_strange_ones_do_not(fitted):
    encoder = fitted.encoder
    assert 1200 < encoder.count < len(TEXTS) / 3
    strangers = [text for text, c in zip(*make_texts([0] * 9 + [100]), strict=True) if c == 9]
    before = encoder.count
    assert (fitted.predict(strangers) == -1).mean() > 0.9
    assert encoder.count - before == len(strangers)


def test_a_prediction_is_the_same_alone_and_after_loading(fitted, tmp_path):
    fitted.save(tmp_path / "run")
    loaded = GistMap.load(tmp_path / "run", encoder=CountingEncoder())
    assert loaded.predict(TEXTS).tolist() == fitted.labels_.tolist()
    more = make_texts([40] * 5, seed=7)[0]
    together = fitted.model_.label(as_documents(more)).main
    alone = np.concatenate([loaded.model_.label(as_documents([text])).main for text in more])
    assert alone.tolist() == together.tolist()
    assert loaded.encoder.count < len(more) / 2


def test_assigned_texts_lie_among_their_topic_on_the_map(fitted):
    result = fitted.result_
    learned, positions = (
        result.labelling.main["learned"],
        result.positions[result.labelling.main_texts],
    )
    others = np.flatnonzero(~learned & (result.labelling.topics >= 0))[:500]
    gaps = np.linalg.norm(positions[others, None] - positions[learned], axis=2)
    assert (
        result.labelling.topics[learned][gaps.argmin(axis=1)] == result.labelling.topics[others]
    ).mean() > 0.98
    assert np.isfinite(positions).all()


def test_thinning_keeps_a_rare_group_whole():
    random = np.random.default_rng(0)
    classes = random.permutation(np.repeat(np.arange(5), [3000, 3000, 2000, 1980, 20]))
    points = random.standard_normal((5, 64))[classes] + random.standard_normal((10_000, 64))
    chosen = thin(unit_rows(points.astype(np.float32)), 2500)
    kept = Counter(classes[chosen].tolist())
    assert len(set(chosen.tolist())) == 2500
    assert kept[4] == 20
    assert min(kept[c] for c in range(4)) > 350


@pytest.mark.parametrize("sample", [0, 2.5, "all", 150])
def test_a_useless_sample_is_refused(sample):
    with pytest.raises(GistmapError, match="The sample must be"):
        large(200, sample=sample).fit(TEXTS)


@pytest.mark.parametrize("encoder", [CountingEncoder(), "none"])
def test_a_topic_of_a_fifth_of_a_percent_is_found(encoder):
    texts, classes = make_texts([5000, 4000, 3000, 2970, 30])
    model = large(encoder=encoder, sample=2500).fit(texts)
    topic, count = Counter(model.labels_[classes == 4].tolist()).most_common(1)[0]
    assert count >= 27
    assert topic >= 0
    assert (model.labels_ == topic).sum() <= 33
    assert model.predict(make_texts([0, 0, 0, 0, 5], seed=1)[0]).tolist() == [topic] * 5
    assert all(topic.name and topic.size for topic in model.topics_)
