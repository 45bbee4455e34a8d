"""Corpora that are not English. Most of these use the real multilingual encoder."""

import itertools

import numpy as np
import pytest

from gistmap import GistMap
from gistmap.cluster.alignment import aligned
from gistmap.fit import vectors
from gistmap.methods.space import Space
from gistmap.text.corpus import tokenise
from gistmap.views.encoder import OnnxEncoder

SUBJECTS = {
    "en": [
        "goal striker match league referee stadium coach keeper penalty season",
        "oven butter recipe flour onion sauce dough kitchen pepper roast",
        "doctor hospital fever wound nurse surgery illness cough patient medicine",
    ],
    "de": [
        "Tor Stürmer Spiel Liga Schiedsrichter Stadion Trainer Torwart Elfmeter Saison",
        "Ofen Butter Rezept Mehl Zwiebel Soße Teig Küche Pfeffer Braten",
        "Arzt Krankenhaus Fieber Wunde Pfleger Operation Krankheit Husten Patient Medikament",
    ],
}
FRAMES = {"en": "We talked about the {} yesterday.", "de": "Wir sprachen gestern über {}."}


def test_two_languages_group_by_subject():
    english = {
        "football": "The {} won the football match|The striker scored a goal for the {}",
        "cooking": "Bake the {} in the oven with butter|This recipe needs fresh {} and salt",
        "illness": "The doctor treated the {} in hospital|Medicine helps against the {}",
    }
    german = {
        "football": "Der {} hat das Fußballspiel gewonnen|Der Stürmer schoss ein Tor für den {}",
        "cooking": "Die {} mit Butter im Ofen backen|Das Rezept braucht frische {} und Salz",
        "illness": "Der Arzt behandelte die {} im Krankenhaus|Ein Medikament hilft gegen die {}",
    }
    words = {
        "football": ("club team champion host visitor", "Verein Club Meister Gastgeber Gast"),
        "cooking": ("potato carrot onion tomato pear", "Kartoffel Karotte Zwiebel Tomate Birne"),
        "illness": (
            "flu wound allergy infection cold",
            "Grippe Wunde Allergie Infektion Erkältung",
        ),
    }
    texts = [
        frame.format(word)
        for subject in words
        for frames, fillers in zip((english, german), words[subject], strict=True)
        for frame in frames[subject].split("|")
        for word in fillers.split()
    ]
    labels = GistMap(3, assign_all=True).fit(texts).labels_.reshape(3, -1)
    assert [len(set(subject)) for subject in labels] == [1, 1, 1]


def test_long_texts_in_two_languages_group_by_subject():
    random, texts, subjects = np.random.default_rng(0), [], []
    for language, subject, _ in itertools.product(SUBJECTS, range(3), range(120)):
        # Each language also has plenty of everyday words of its own, as real prose does.
        everyday = [f"{language}wort{number}" for number in random.integers(60, size=60)]
        words = random.choice(SUBJECTS[language][subject].split(), 8)
        sentences = [FRAMES[language].format(word) for word in words]
        texts.append(" ".join([*sentences, *everyday]))
        subjects.append(subject)
    vectors = np.eye(32)[subjects] + random.normal(scale=0.25, size=(len(texts), 32))
    vectors[:360, -1] += 0.7  # what an encoder keeps of the language
    model = GistMap(3, language="en+de", assign_all=True).fit(texts, embeddings=vectors)
    table = np.zeros((3, 3))
    np.add.at(table, (subjects, model.labels_), 1)
    assert table.max(axis=0).sum() > 0.9 * len(texts)


def test_a_stray_text_in_another_language_leaves_the_others_their_words():
    random, subjects = np.random.default_rng(0), np.repeat(range(3), 40)
    words = (random.choice(SUBJECTS["en"][subject].split(), 5) for subject in subjects)
    texts = [FRAMES["en"].format(" ".join(some)) for some in words]
    texts.append(FRAMES["de"].format(SUBJECTS["de"][0]))
    space = Space(tokenise(texts, "en+de"), random.normal(size=(len(texts), 8)), 0)
    assert space.counts.shape[1] >= 30


def test_aligning_removes_a_shift_but_keeps_a_cluster_that_one_group_has_alone():
    random = np.random.default_rng(0)
    clusters, groups = np.repeat([0, 1, 2, 0, 1, 3], 300), np.repeat([0, 1], 900)
    points = np.eye(128)[clusters] + random.normal(scale=0.05, size=(1800, 128))
    points[groups == 1, -1] += 0.5
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    centres = aligned(points.astype(np.float32), groups).reshape(6, 300, -1).mean(axis=1)
    gaps = np.linalg.norm(centres[3:, None] - centres[:3], axis=2)
    assert max(gaps[0, 0], gaps[1, 1]) < 0.2
    assert gaps[2].min() > 0.9


@pytest.fixture(scope="module")
def many():
    """1,680 different German texts, and their subjects."""
    rows = [
        (" und ".join(words), subject)
        for subject, listed in enumerate(SUBJECTS["de"])
        for words in itertools.islice(itertools.permutations(listed.split(), 4), 0, None, 9)
    ]
    return [text for text, _ in rows], np.array([subject for _, subject in rows])


def test_a_large_corpus_is_encoded_in_part_and_its_vectors_are_reused(many, monkeypatch):
    monkeypatch.setattr(vectors, "_ALL_UP_TO", 700)
    texts, subjects = many
    seen, encode = [], OnnxEncoder.encode

    def noting(self, some, pieces):
        seen.extend(some)
        return encode(self, some, pieces)

    monkeypatch.setattr(OnnxEncoder, "encode", noting)
    strangers = ["Quittung für Schwimmunterricht", "Zahnbürste verloren", "Kühlschrank brummt"]
    model = GistMap(language="de").fit(texts + strangers)
    assert len(set(seen) & set(texts)) < 710
    assert set(strangers) <= set(seen)
    labels = model.labels_[: len(texts)]
    assert labels.min() >= 0
    assert all(len(set(subjects[labels == topic])) == 1 for topic in set(labels))
    assert model.predict(["Trainer und Torwart und Tor"])[0] in labels[subjects == 0]
    seen.clear()
    again = model.at_detail("normal")
    assert not set(seen) & set(texts)
    assert np.array_equal(again.labels_, model.labels_)
