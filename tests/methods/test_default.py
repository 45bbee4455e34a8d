import numpy as np
import pytest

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
