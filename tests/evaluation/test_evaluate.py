import csv
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import gistmap
from gistmap import GistMap, GistmapError, evaluate
from tests.support.subjects import WordEncoder, corpus
from tests.support.wordnet import texts_on_subjects

TEXTS, SUBJECTS = texts_on_subjects()
LABELS = [("fishing", "from $5 to $_9", "music")[subject] for subject in SUBJECTS]


def command(*arguments):
    words = [sys.executable, "-m", "gistmap", "evaluate", *map(str, arguments)]
    return subprocess.run(
        words, capture_output=True, encoding="utf-8", errors="replace", check=False
    )


@pytest.fixture
def table(tmp_path):
    pd.DataFrame({"text": TEXTS, "Kind": LABELS}).to_csv(tmp_path / "posts.csv", index=False)
    return tmp_path / "posts.csv"


def test_methods_and_views_are_compared():
    found = evaluate(
        TEXTS, SUBJECTS, ["nouns", "nmf"], views=["words", "senses"], seeds=2, assign_all=True
    )
    assert list(found.scores) == ["nouns", "nmf"]
    assert found.scores["nouns"]["purity"] == (1, 0)
    assert found.scores["nouns"]["topics"].mean == 3
    assert found.views["words"]["wilcoxon"] > 0.9
    confusion = found.confusion("nouns")
    assert confusion.counts.tolist() == [[20, 0, 0], [0, 20, 0], [0, 0, 20]]
    assert confusion.classes == ["0", "1", "2"]
    assert "1.000 ± 0.000" in str(found)


def test_runs_are_those_of_an_ordinary_fit():
    found = evaluate(TEXTS, LABELS, "words", n_topics=5, seeds=2, params={"starts": 1})
    model = GistMap(5, method="words", params={"starts": 1}, random_state=1).fit(TEXTS)
    assert found.runs["words"][1].labels.tolist() == model.labels_.tolist()


def test_without_labels_there_are_coherence_and_stability():
    scores = evaluate(TEXTS, encoder="none", n_topics=3, seeds=2).scores["default"]
    assert "purity" not in scores
    assert scores["stability"].mean == pytest.approx(1)
    assert scores["coherence"].mean > 0.2


def test_the_callers_own_encoder_serves_the_method_and_the_view_that_use_one():
    encoder, texts, labels = WordEncoder(), corpus(), np.repeat(range(4), 30)
    found = evaluate(texts, labels, "default,words", views="encoder", encoder=encoder, seeds=1)
    model = GistMap(4, encoder=encoder).fit(texts)
    assert found.runs["default"][0].labels.tolist() == model.labels_.tolist()
    assert found.views["encoder"]["features"] == 48


def test_blank_texts_and_labels_are_not_scored_and_spellings_agree():
    labels = [" Fishing ", None, float("nan"), *LABELS[3:], "music"]
    found = evaluate([*TEXTS, ""], labels, "nouns", seeds=1, assign_all=True)
    assert len(found.classes.names) == 3
    assert found.scored.sum() == len(TEXTS) - 2
    assert found.scores["nouns"]["accuracy"].mean == 1


def test_folders_can_be_the_classes(tmp_path):
    for number, (text, subject) in enumerate(zip(TEXTS, SUBJECTS, strict=True)):
        (tmp_path / f"class{subject}").mkdir(exist_ok=True)
        (tmp_path / f"class{subject}" / f"{number}.txt").write_text(text)
    found = evaluate(gistmap.read(tmp_path), "folder", "nouns", seeds=1, assign_all=True)
    assert found.classes.names == ["class0", "class1", "class2"]
    assert found.scores["nouns"]["purity"].mean == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"labels": LABELS[1:]}, "60 texts but 59 labels"),
        ({"labels": ["same"] * 60}, "fewer than two classes"),
        ({"labels": range(60)}, "a label of its own"),
        ({"labels": "text"}, "give the answers away"),
        ({"views": ["nouns"]}, "known classes"),
        ({"labels": LABELS, "views": ["verbs"]}, "no view 'verbs'"),
        ({"labels": LABELS, "views": ["concepts"]}, "--wikipedia"),
        ({"methods": ["nouns", "nuons"]}, "Did you mean nouns"),
        ({"methods": "nouns", "params": {"alpha": 1}}, "parameter 'alpha'"),
        ({"methods": ["words", "senses"], "language": "de"}, "English"),
        ({"encoder": 7}, "encoder must be"),
        ({"seeds": 0}, "seeds"),
        ({"n_topics": "many"}, "number of topics"),
    ],
)
def test_bad_requests_are_refused(arguments, cause):
    with pytest.raises(GistmapError, match=cause):
        evaluate(TEXTS, **arguments)


def test_texts_without_words_are_refused_as_a_fit_refuses_them():
    with pytest.raises(GistmapError, match="No document of texts holds any words"):
        evaluate(["1", "2", "", "4"], list("aabb"), views="words")


def test_the_command_prints_saves_and_draws(table, tmp_path):
    scores, picture = tmp_path / "scores.csv", tmp_path / "confusion.svg"
    methods = [
        "--method",
        "nouns",
        "--method",
        "ens-noun",
        "--param",
        "runs=4",
        "--seeds",
        "2",
        "--assign-all",
    ]
    done = command(table, "--label", "kind", *methods, "-o", scores, "--confusion", picture)
    assert done.returncode == 0, done.stderr
    assert "60 documents in 3 classes" in done.stdout
    with scores.open(encoding="utf-8-sig") as file:
        rows = [(row["method"], row["seed"], float(row["purity"])) for row in csv.DictReader(file)]
    assert rows == [(method, seed, 1) for method in ("nouns", "ens-noun") for seed in "01"]
    assert "from $5 to $_9" in picture.read_text(encoding="utf-8")


def test_the_command_never_writes_over_a_file_unasked(table, tmp_path):
    mine, before = tmp_path / "mine.csv", table.read_bytes()
    mine.write_text("mine")
    assert "--overwrite" in command(table, "-o", mine).stderr
    assert "is an input" in command(table, "-o", table, "--overwrite").stderr
    assert (mine.read_text(), table.read_bytes()) == ("mine", before)


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_picture_replaces_only_an_earlier_picture(tmp_path, suffix):
    found, path = evaluate(TEXTS, LABELS, "words", seeds=1), tmp_path / f"figure.{suffix}"
    path.write_bytes(b"mine")
    with pytest.raises(GistmapError, match="overwrite=True"):
        found.plot_confusion(path)
    assert path.read_bytes() == b"mine"
    found.plot_confusion(path, overwrite=True)
    found.plot_confusion(path)
    assert path.read_bytes().startswith((b"\x89PNG", b"<?xml", b"%PDF"))


def test_methods_go_by_name():
    with pytest.raises(GistmapError, match="by name"):
        evaluate(TEXTS, LABELS, [GistMap()])
    with pytest.raises(GistmapError, match="Its methods: 'words'"):
        evaluate(TEXTS, LABELS, "words", seeds=1).confusion("nouns")
