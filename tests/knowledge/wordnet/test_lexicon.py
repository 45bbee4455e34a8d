import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gistmap.errors import GistmapError
from gistmap.knowledge.wordnet import build_lexicon, load_lexicon
from gistmap.knowledge.wordnet.storage import SHIPPED

DATA = """  1 A licence
  2 in two lines
00000001 03 n 01 thing 0 000 | the root
00000002 05 n 02 animal 0 beast 0 001 @ 00000001 n 0000 | a gloss with @ 00000009 in it
00000003 06 n 01 device 0 001 @ 00000001 n 0000 | a gloss
00000004 05 n 01 mouse 0 002 + 00000001 v 0101 @ 00000002 n 0000 | a rodent
00000005 06 n 01 mouse 1 001 @ 00000003 n 0000 | for pointing
00000006 05 n 01 Mickey_Mouse 0 001 @i 00000004 n 0000 | an instance
00000007 03 n 01 idea 0 000 | a second root
"""
INDEX = """  1 A licence
animal n 1 1 @ 1 0 00000002
beast n 1 1 @ 1 0 00000002
device n 1 1 @ 1 0 00000003
idea n 1 0 1 0 00000007
mickey_mouse n 1 1 @ 1 0 00000006
mouse n 2 2 @ + 2 1 00000005 00000004
thing n 1 0 1 0 00000001
"""


@pytest.fixture
def wndb(tmp_path):
    folder = tmp_path / "dict"
    folder.mkdir()
    for name, text in {"data.noun": DATA, "index.noun": INDEX, "noun.exc": "mice mouse\n"}.items():
        (folder / name).write_text(text)
    return folder


def synset(name):
    word, _, rank = name.split(".")
    lexicon = load_lexicon()
    return lexicon.senses(lexicon.lemma(word))[int(rank) - 1]


def build(*arguments):
    command = [sys.executable, "-m", "gistmap", "wordnet", "build", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("Dogs", "dog"),
        ("churches", "church"),
        ("geese", "goose"),
        ("policies", "policy"),
        ("firemen", "fireman"),
        ("glasses", "glasses"),
        ("new york", "new york"),
    ],
)
def test_words_reduce_to_their_lemmas(word, lemma):
    assert load_lexicon().lemmas[load_lexicon().lemma(word)] == lemma


def test_other_words_have_no_lemma_or_sense():
    lexicon = load_lexicon()
    lemmas = lexicon.lemmas_of(["quickly", "", "zzzzzz", "犬"])
    assert lemmas.tolist() == [-1] * 4
    assert (lexicon.first_senses(lemmas, 2) == -1).all()
    assert len(lexicon.senses(-1)) == 0


def test_hypernyms_and_ancestors():
    lexicon, dog = load_lexicon(), synset("dog.n.01")
    parents = {"canine.n.02", "domestic_animal.n.01"}
    assert set(map(lexicon.name, lexicon.hypernyms(dog))) == parents
    row = lexicon.ancestors([dog], levels=2, decay=0.5)
    assert dict(zip(map(lexicon.name, row.indices), row.data, strict=True)) == {
        "dog.n.01": 1,
        **dict.fromkeys(parents, 0.5),
        **dict.fromkeys(["carnivore.n.01", "animal.n.01"], 0.25),
    }


def test_wu_palmer_of_dog_and_cat():
    # Both are two links below carnivore, which has depth 12.
    assert load_lexicon().wu_palmer(synset("dog.n.01"), synset("cat.n.01")) == pytest.approx(
        24 / 28
    )


def test_wu_palmer_is_a_similarity():
    lexicon = load_lexicon()
    some = np.random.default_rng(0).choice(len(lexicon.heads), 200, replace=False)
    some[0] = synset("dog.n.01")
    table = lexicon.wu_palmer(some[:, None], some)
    assert np.array_equal(table, table.T)
    assert np.array_equal(table == 1, np.eye(200, dtype=bool))
    assert table.min() > 0
    with pytest.raises(IndexError):
        lexicon.wu_palmer([0, -1], 0)


def test_the_shipped_lexicon_carries_princetons_notice():
    notice = load_lexicon().notice
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in notice
    assert notice in SHIPPED.with_name("NOTICE").read_text()


def test_the_command_builds_a_lexicon_and_builds_over_it(wndb, tmp_path):
    out = tmp_path / "mine.lexicon"
    for _ in range(2):
        assert "7 nouns, 7 synsets" in build(wndb, "-o", out).stdout
    lexicon = load_lexicon(out)
    pointer, rodent = lexicon.senses(lexicon.lemma("mice"))
    assert lexicon.name(rodent) == "mouse.n.02"
    assert lexicon.hypernyms(5).tolist() == [rodent]
    assert lexicon.heads[5] == "Mickey Mouse"
    assert lexicon.wu_palmer(rodent, [pointer, 5, 6]) == pytest.approx([2 / 6, 6 / 7, 0])
    assert lexicon.notice == "A licence\nin two lines"


def test_the_command_keeps_a_users_file(wndb):
    done = build(wndb, "-o", wndb / "data.noun")
    assert done.returncode == 1
    assert "--overwrite" in done.stderr
    assert (wndb / "data.noun").read_text() == DATA


@pytest.mark.parametrize(
    "data", ["", DATA[:200], DATA.replace("thing 0 000", "thing 0 001 @ 00000004 n 0000")]
)
def test_empty_cut_or_circular_files_are_refused(wndb, data):
    (wndb / "data.noun").write_text(data)
    with pytest.raises(GistmapError, match="Unpack them again"):
        build_lexicon(wndb)


def test_a_wrong_folder_is_named(tmp_path):
    with pytest.raises(GistmapError, match=r"has no data\.noun"):
        build_lexicon(tmp_path)


@pytest.mark.parametrize("content", [b"", b"some text", SHIPPED.read_bytes()[:100_000]], ids=len)
def test_a_damaged_lexicon_is_refused(tmp_path, content):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(GistmapError, match="damaged"):
        load_lexicon(tmp_path / "bad")


def test_a_missing_or_newer_lexicon_is_refused(tmp_path: Path):
    with pytest.raises(GistmapError, match="does not exist"):
        load_lexicon(tmp_path / "newer.npz")
    np.savez(tmp_path / "newer.npz", wordnet_format=99)
    with pytest.raises(GistmapError, match="newer gistmap"):
        load_lexicon(tmp_path / "newer.npz")
