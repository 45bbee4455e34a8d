import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from gistmap.mentions.space import learn_space
from gistmap.mentions.subjects import find_subjects
from gistmap.mentions.ward import ward


def same_groups(first, second):
    return np.array_equal(first[:, None] == first, second[:, None] == second)


@pytest.fixture(scope="module")
def found(gym):
    return find_subjects(gym.parts, gym.space, gym.points)


def test_praise_and_complaint_of_one_thing_are_one_topic(gym, found):
    spoken_of = gym.subjects != ""
    assert same_groups(found.labels[spoken_of], gym.subjects[spoken_of])


def test_bare_verdicts_go_to_the_overall_topic(gym, found):
    assert found.overall >= 0
    assert set(found.labels[gym.subjects == ""]) <= {found.overall, -1}
    assert set(gym.subjects[found.labels == found.overall]) == {""}


def test_a_point_does_not_depend_on_its_batch(gym, encode, parts_of):
    alone = parts_of(gym.texts[7:8], encode)
    points = gym.space.points(alone.corpus, alone.vectors)
    assert np.array_equal(points, gym.points[gym.parts.documents == 7])


def test_the_order_of_the_documents_does_not_matter(gym, found, encode, fitted_to):
    labels = find_subjects(*fitted_to(gym.texts[::-1], encode)).labels
    assert same_groups(labels.reshape(-1, 3)[::-1].ravel(), found.labels)


def test_names_weigh_little_unless_all_nouns_have_capitals(parts_of):
    english = ["we found clean towels and soft beds in Oslo", "cold rooms, thin towels in Oslo"]
    space = learn_space(parts_of(english))
    assert dict(zip(space.words, space.weights, strict=True)) == {"oslo": 0.25, "towels": 1}
    german = learn_space(parts_of(["das Zimmer hat Balkon", "ein Zimmer ohne Balkon"], None, "de"))
    assert german.weights.tolist() == [1, 1]


@pytest.mark.parametrize("k", [1, 2, 4, 9, 30])
def test_a_given_number_of_topics_is_met(gym, k):
    subjects = find_subjects(gym.parts, gym.space, gym.points, k)
    assert set(subjects.labels) - {-1} == set(range(k))
    assert len(subjects.centres) == k


def test_without_an_encoder_topics_keep_subjects_apart(gym, fitted_to):
    subjects = find_subjects(*fitted_to(gym.texts))
    topics = set(subjects.labels) - {-1, subjects.overall}
    held = [set(gym.subjects[subjects.labels == topic]) - {""} for topic in topics]
    assert max(map(len, held)) == 1
    assert len(set().union(*held)) == 4


@pytest.mark.parametrize("has_encoder", [True, False])
@pytest.mark.parametrize(
    "texts", [["Fine"], ["👍", "👎"], ["Red car", "Old tree"], ["Warm pool"] * 5]
)
def test_texts_that_share_next_to_nothing(texts, has_encoder, encode, fitted_to):
    parts, space, points = fitted_to(texts, encode if has_encoder else None)
    assert np.isfinite(points).all()
    subjects = find_subjects(parts, space, points)
    assert len(subjects.centres) <= 2
    assert len(subjects.labels) == len(texts)
    labels = find_subjects(parts, space, points, 2).labels
    assert set(labels) - {-1} == set(range(min(2, len(texts))))


def test_weights_act_as_copies_do_in_scipys_ward():
    random = np.random.default_rng(0)
    points, weights = random.normal(size=(60, 5)), random.integers(1, 5, 60)
    copies = fcluster(linkage(np.repeat(points, weights, axis=0), "ward"), 7, "maxclust")
    assert same_groups(np.repeat(ward(points, weights, 7), weights), copies)
