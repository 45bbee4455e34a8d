"""Whole runs over noisy and non-Latin texts, with no encoder so that nothing is downloaded."""

import random
import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.noise import FOOTERS, with_footers
from gistmap import GistMap


def fit(texts: list[str], k: int | str = 8) -> GistMap:
    return GistMap(k, encoder="none").fit(texts)


def names(model: GistMap) -> list[str]:
    return [topic.name for topic in model.topics_]


@pytest.fixture(scope="module")
def plain(messages) -> GistMap:
    return fit(messages)


def test_stock_answers_hide_no_topic(messages, plain):
    model = fit(messages + ["No comment", "n/a", "-", "none."] * 1000)
    assert model.labels_[: len(messages)].tolist() == plain.labels_.tolist()
    (apart,) = (topic.id for topic in model.topics_ if topic.name == "Nothing to add")
    assert set(model.labels_[len(messages) :]) == {apart}


def test_thousands_of_copies_hide_no_topic(messages):
    model = fit(messages + ["Where is my parcel?"] * 3000, "auto")
    sizes = Counter(model.labels_[: len(messages)])
    assert len(sizes) >= 5
    assert max(sizes.values()) < len(messages) / 2
    assert len(set(model.labels_[len(messages) :])) == 1


def test_footers_change_neither_topics_nor_names(messages, plain):
    model = fit(with_footers(messages, " "))
    assert model.labels_.tolist() == plain.labels_.tolist()
    assert names(model) == names(plain)
    new = ["I was charged twice on my credit card"]
    assert model.predict(with_footers(new, "\n")).tolist() == plain.predict(new).tolist()


def test_the_summary_lists_what_was_set_aside(messages, tmp_path):
    source = tmp_path / "messages.txt"
    source.write_text("\n".join(with_footers(messages, " ") + ["n/a"] * 30), encoding="utf-8")
    arguments = ["cluster", str(source), "-o", str(tmp_path / "out"), "--encoder", "none"]
    run = subprocess.run([sys.executable, "-m", "gistmap", *arguments], capture_output=True)
    assert run.returncode == 0, run.stderr
    assert all(footer[:40].encode() in run.stdout for footer in FOOTERS)
    assert b"Nothing to add" in run.stdout


def test_a_stop_word_file_lists_words_and_phrases(messages, tmp_path):
    source, listed, out = tmp_path / "messages.txt", tmp_path / "stop.txt", tmp_path / "out"
    source.write_text("\n".join(messages), encoding="utf-8")
    listed.write_text('credit card\r\n\r\nparcel, "order";size\n', encoding="utf-8")
    arguments = ["cluster", source, "-o", out, "--encoder", "none", "--stop-words", listed]
    subprocess.run([sys.executable, "-m", "gistmap", *arguments], check=True, capture_output=True)
    assert list(GistMap.load(out).stop_words) == ["credit card", "parcel", "order", "size"]


def test_a_subject_after_a_thousand_words_is_found(messages, plain):
    preamble = " ".join(random.Random(0).choices(" ".join(FOOTERS).split(), k=1000))
    model = fit([f"{preamble}\n\n{text}" for text in messages])
    assert model.labels_.tolist() == plain.labels_.tolist()


SUBJECTS = {
    "ja": ("{}の{}と{}についてです。", "野球 選手 試合 監督 優勝", "料理 野菜 材料 食事 果物"),
    "zh": ("这是{}和{}的{}。", "足球 比赛 球员 教练 冠军", "股票 银行 市场 投资 基金"),
    "th": ("{}และ{}ของ{}", "ฟุตบอล กีฬา สนาม ทีม ประตู", "ธนาคาร ตลาด หุ้น ราคา ดอกเบี้ย"),
    "ar": (
        "هذا عن {} مع {} في {}",
        "الكرة المباراة الفريق المدرب الملعب",
        "البنك السوق الأسهم النفط الأسعار",
    ),
    "hi": ("यह {} और {} का {} है", "क्रिकेट खिलाड़ी मैदान टीम कप्तान", "बैंक बाजार निवेश कीमत ब्याज"),
    "ru": (
        "Это {} и {}, а также {}",
        "футбол матч тренер команда стадион",
        "банк рынок кредит валюта налог",
    ),
}
FIELDS = {0: ["スポーツ", "体育"], 30: ["金融"]}


@pytest.mark.parametrize("language", SUBJECTS)
def test_names_are_whole_words_in_any_script(language):
    frame, *subjects = SUBJECTS[language]
    rng = random.Random(0)
    texts = [frame.format(*rng.sample(it.split(), 3)) for it in subjects for _ in range(30)]
    model = fit(texts, 2)
    for row, subject in zip((0, 30), subjects, strict=True):
        (topic,) = (it for it in model.topics_ if it.id == model.labels_[row])
        assert set(model.labels_[row : row + 30]) == {topic.id}
        assert any(word in topic.name.lower() for word in [*subject.split(), *FIELDS[row]])
        assert {word.lower() for word in topic.keywords} & set(subject.split())
        assert not any(topic.name in text and len(topic.name) > len(text) - 3 for text in texts)
