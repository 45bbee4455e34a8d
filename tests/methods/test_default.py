import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score as ami

from gistmap.cluster.vote import group_average
from gistmap.methods.recipe import Job
from gistmap.methods.table import find_method, run_method
from gistmap.methods.topic_count import choose_k
from gistmap.text.corpus import tokenise
from gistmap.text.language import stop_words


def made_up_words(count, random):
    return np.array(["".join(random.choice(list("bdfgklmnprtvzaou"), 7)) for _ in range(count)])


def default(job):
    return run_method(find_method("default"), job, {})


@pytest.mark.parametrize("k", [5, 15])
def test_texts_on_one_subject_are_divided_into_topics_of_usable_size(k):
    random = np.random.default_rng(0)
    words, shares = made_up_words(500, random), 1 / np.arange(5, 505)
    texts = [" ".join(random.choice(words, 40, p=shares / shares.sum())) for _ in range(1300)]
    vectors = random.normal(size=(1300, 200)).astype(np.float32)
    sizes = np.bincount(default(Job(tokenise(texts), k, 0, vectors)))
    assert len(sizes) == k
    assert sizes.max() < 0.6 * len(texts)
    assert sizes.min() > sizes.mean() / 10


def subjects(count, each, length, random):
    """Texts that draw a third of their words from their subject's, and their subjects."""
    own, common = made_up_words(40 * count, random).reshape(count, -1), made_up_words(300, random)
    truth = random.permutation(np.repeat(np.arange(count), each))
    drawn = ([*random.choice(own[it], length), *random.choice(common, 2 * length)] for it in truth)
    return tokenise([" ".join(words) for words in drawn]), truth


def test_words_outweigh_an_encoder_that_knows_less():
    random = np.random.default_rng(0)
    corpus, truth = subjects(6, 100, 15, random)
    # Its groups are clear, and have nothing to do with the subjects.
    vectors = random.normal(size=(6, 32))[np.arange(600) % 6] + random.normal(0, 0.3, (600, 32))
    assert ami(truth, default(Job(corpus, 6, 0, vectors.astype(np.float32)))) > 0.95


def test_many_small_topics_are_counted_alike_with_any_seed():
    random = np.random.default_rng(0)
    corpus, truth = subjects(80, 15, 4, random)
    vectors = np.float32(random.normal(size=(80, 64))[truth] + random.normal(0, 1.2, (1200, 64)))
    for seed in range(3):
        assert choose_k(Job(corpus, 0, seed, vectors)) == pytest.approx(80, rel=0.15)


def test_the_consensus_spends_no_group_on_an_outlier():
    # Two of four groups are together in most runs; the last row joins another group each time.
    groups = np.repeat(np.arange(4), 25)
    runs = [np.array([0, 0, 1, 2])[groups]] * 6 + [np.array([0, 1, 2, 2])[groups]] * 3
    runs = [np.append(run, number % 3) for number, run in enumerate(runs)]
    assert np.bincount(group_average(runs, 4)).min() >= 25


@pytest.mark.parametrize("width", [0, 32])
def test_varied_sentences_have_topics_and_their_shuffled_words_have_none(width):
    random = np.random.default_rng(0)
    words = made_up_words(900, random)
    stops = sorted(stop_words("en"))
    phrases = [" ".join(random.choice(stops, 3)) for _ in range(60)]
    texts = [" ".join([*random.choice(phrases, 2), *random.choice(words, 5)]) for _ in range(600)]
    vectors = random.normal(size=(600, width)).astype(np.float32) if width else None
    assert choose_k(Job(tokenise(texts), 0, 0, vectors)) > 1
    all_words = np.array(" ".join(texts).split())
    noise = [" ".join(random.choice(all_words, 10)) for _ in range(600)]
    assert choose_k(Job(tokenise(noise), 0, 0, vectors)) == 1
