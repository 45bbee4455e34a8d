import numpy as np
import pytest

from gistmap import Seed
from gistmap.mentions.codebook import learn_codebook
from gistmap.mentions.coding import HAS, LACKS, UNKNOWN, assign_codes, learn_lessons
from gistmap.mentions.literal import literal_matches, phrases_of


def odds_of(codes, parts, space, points, encode=None):
    return learn_codebook(codes, parts, space, points, encode).log_odds(parts.corpus, points, space)


@pytest.mark.parametrize(
    ("code", "subject"),
    [
        (Seed("Cost"), "price"),
        (Seed("Music"), "music"),
        (Seed("Hygiene", keywords=["shower"]), "showers"),
        (Seed("Q7", description="What people say of the trainers"), "trainers"),
        (Seed("Q8", examples=["Nice songs on the playlist", "Loud music"]), "music"),
        (Seed("Parking"), "nothing"),
        (Seed("???"), "nothing"),
    ],
)
def test_a_code_is_found_wherever_it_is_mentioned_and_takes_nothing_else(
    gym, encode, code, subject
):
    odds = odds_of([code], gym.parts, gym.space, gym.points, encode)
    assert np.array_equal(assign_codes(odds)[:, 0] > 0, gym.subjects == subject)


@pytest.mark.parametrize("has_encoder", [True, False])
def test_a_code_that_one_document_names(gym, encode, fitted_to, has_encoder):
    encode = encode if has_encoder else None
    parts, space, points = fitted_to([*gym.texts, "No parking after six"], encode)
    odds = odds_of([Seed("Parking"), Seed("Music")], parts, space, points, encode)
    parking, music = assign_codes(odds).T > 0
    assert np.flatnonzero(parking).tolist() == [len(parts) - 1]
    assert np.array_equal(music[:-1], gym.subjects == "music")


@pytest.mark.parametrize("has_encoder", [True, False])
def test_texts_that_share_no_word(encode, fitted_to, has_encoder):
    encode = encode if has_encoder else None
    parts, space, points = fitted_to(["Red car", "Old tree"], encode)
    odds = odds_of([Seed("Cars"), Seed("Tree")], parts, space, points, encode)
    assert (assign_codes(odds)[:, 1] > 0).tolist() == [False, True]


def test_coded_documents_teach_a_code_whose_name_says_nothing(gym, encode):
    parts, about = gym.parts, np.isin(gym.subjects, ["showers"])
    odds = odds_of([Seed("Q1"), Seed("Music")], parts, gym.space, gym.points, encode)
    coded = np.full((len(gym.texts), 2), UNKNOWN)
    coded[:40, 0] = about.reshape(-1, 3).any(axis=1)[:40]
    lessons = learn_lessons(coded, odds, parts, gym.space, gym.points)
    taught = lessons.log_odds(odds, parts, gym.space, gym.points)
    assert np.array_equal(assign_codes(taught)[:, 0] > 0, about)
    assert np.array_equal(taught[:, 1], odds[:, 1])


def test_a_part_gets_only_its_likeliest_codes():
    confidence = assign_codes(np.array([[1.0, 3, 2]]))
    assert (confidence > 0).tolist() == [[False, True, True]]


def test_literal_matches():
    phrases = [phrases_of("Lounges and check-in", ["C++", "停车"], "en"), []]
    texts = [
        "the LOUNGE",
        "Check in was slow",
        "checkin",
        "I use c++",
        "没有停车位",
        "a lounger",
        "check it",
    ]
    found = literal_matches(texts, phrases)
    assert found[:, 0].tolist() == [True] * 5 + [False] * 2
    assert not found[:, 1].any()


@pytest.mark.parametrize("change", [HAS, LACKS])
def test_one_coded_document_does_not_spread_to_other_subjects(gym, encode, change):
    parts, is_music = gym.parts, gym.subjects == "music"
    odds = odds_of([Seed("Music")], parts, gym.space, gym.points, encode)
    coded = np.full((len(gym.texts), 1), UNKNOWN)
    coded[np.flatnonzero(is_music.reshape(-1, 3).any(axis=1) != change)[0]] = change
    lessons = learn_lessons(coded, odds, parts, gym.space, gym.points)
    taught = lessons.log_odds(odds, parts, gym.space, gym.points)
    assert np.array_equal(assign_codes(taught)[:, 0] > 0, is_music)
    assert (taught.mean() > odds.mean()) == (change == HAS)
