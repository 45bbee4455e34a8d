"""One message in many rows, with the real encoder."""

import copy

import pytest

from gistmap import GistMap

ALARM = [
    "The fire alarm keeps ringing",
    "Fire alarm will not stop!",
    "Why is the fire alarm on?",
] * 40


def size_of_topic(model, rows):
    (topic,) = set(model.labels_[rows].tolist())
    return (model.labels_ == topic).sum() if topic >= 0 else 0


@pytest.mark.parametrize("k", ["auto", 12])
def test_several_wordings_make_one_topic_of_their_own(messages, k):
    model = GistMap(k).fit(ALARM + messages)
    assert size_of_topic(model, slice(120)) == 120
    assert k == "auto" or len(model.topics_) == k + 1  # and "Nothing to add"


def test_a_surge_in_an_update_is_a_new_topic(fitted):
    assert list(copy.deepcopy(fitted).partial_fit(ALARM).update_.new_topics.values()) == [120]


def test_a_surge_takes_in_its_first_stray(model):
    stray = ["garlic onion skillet"]
    assert model.partial_fit(stray).labels_[-1] == -1
    assert model.partial_fit(stray * 30, all_new=True).update_.new_topics == {4: 31}


def test_copies_of_an_ordinary_message_stay_in_its_topic(fitted):
    model = copy.deepcopy(fitted).partial_fit(["My parcel has still not been delivered"] * 80)
    assert not model.update_.new_topics
    assert list(model.update_.grown.values()) == [80]


@pytest.mark.parametrize("encoder", ["auto", "none"])
def test_a_few_canned_sentences_are_a_topic_each(encoder):
    canned = [
        "Too expensive",
        "The colour was wrong",
        "It arrived late",
        "I changed my mind",
        "Bad smell",
    ]
    assert [it.size for it in GistMap(encoder=encoder).fit(canned * 50).topics_] == [50] * 5


def test_a_surge_outside_the_sample_of_a_large_corpus_is_found(messages):
    model = GistMap(sample=100).fit(ALARM + messages)
    assert size_of_topic(model, slice(120)) == 120
