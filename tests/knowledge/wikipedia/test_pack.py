from pathlib import Path

import numpy as np
import pytest

from gistmap.errors import GistmapError
from gistmap.knowledge.wikipedia import container, open_pack
from gistmap.knowledge.wikipedia import pack as pack_module
from tests.support.wiki import ARTICLES, export

STORED = Path(__file__).parent / "data" / "format-1.pack"


def best_article(pack, word):
    return pack.titles(pack.postings(pack.terms([word]), 1).indices)


def test_a_pack_of_the_first_format_still_opens():
    """Never rebuild this file: it stands for the packs that users already have."""
    pack = open_pack(STORED)
    assert (pack.identity, pack.language, pack.n_articles) == ("tinywiki-96747f46ce83", "en", 9)
    assert best_article(pack, "orbit") == best_article(pack, "orbiting") == ["Planet"]
    planet = pack.postings(pack.terms(["orbit"])).indices
    assert pack.term_words(pack.profiles(planet, 1).indices) == ["planet"]
    assert pack.category_titles(pack.parents(pack.categories(planet).indices).indices) == [
        "Everything"
    ]
    ngram = np.append(pack.term_keys(["lawn", "tennis"]), np.uint64(0))
    assert pack.anchor_texts(pack.anchors_matching(ngram[None])) == ["lawn tennis"]


def test_a_pack_outlives_a_change_of_stemmer(pack, monkeypatch):
    monkeypatch.setattr(pack_module, "stem", lambda words, language: [it[:3] for it in words])
    assert best_article(pack, "vegetables") == ["Soup"]


def test_the_identity_follows_the_content(pack, build):
    other = build(export({"Bread": ARTICLES["Bread"]}))
    assert other.identity.startswith("tinywiki-")
    assert other.identity != pack.identity


def test_urls_come_from_the_dump(pack, build):
    assert pack.url('Café "A&B"?') == "https://wiki.example/wiki/Caf%C3%A9_%22A%26B%22%3F"
    assert build(export().replace(b"https://wiki", b"javascript://wiki")).url("Bread") == ""


def test_texts_in_another_language_are_refused(pack):
    pack.require_language("de+en")
    with pytest.raises(GistmapError, match=r"(?s)German.*English.*download dewiki"):
        pack.require_language("de")


def test_a_language_we_lack_takes_the_texts_that_are_mistaken_for_its_own(build):
    text = """Die Sonne ist der Stern, um den sich die Erde und alle anderen Planeten bewegen. Sie
        besteht aus heißem Gas, leuchtet seit Milliarden Jahren und schenkt Pflanzen, Tieren und
        Menschen Licht und Wärme. Forscher beobachten ihre dunklen Flecken mit großen Fernrohren."""
    pack = build(export({"Sonne": text}, language="pfl"))
    pack.require_language("de")
    with pytest.raises(GistmapError, match="--language de"):
        pack.require_language("en")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: export(), "not a Wikipedia pack"),
        (lambda data: b"", "not a Wikipedia pack"),
        (lambda data: data[:22], "damaged"),
        (lambda data: data[:300], "damaged"),
        (lambda data: data[:-9], "damaged"),
        (lambda data: data + b"more", "damaged"),
        (lambda data: data.replace(b'"articles": 9', b'"articles": 8'), "damaged"),
        (lambda data: data.replace(b"pack 1 ", b"pack 2 "), "newer gistmap"),
    ],
)
def test_a_bad_pack_is_refused(pack, tmp_path, change, message):
    (tmp_path / "bad").write_bytes(change(pack.path.read_bytes()))
    with pytest.raises(GistmapError, match=message):
        open_pack(tmp_path / "bad")


def test_a_missing_pack_or_a_folder_is_refused(tmp_path):
    with pytest.raises(GistmapError, match=r"(?s)no Wikipedia pack.*wikipedia build"):
        open_pack(tmp_path / "absent")
    with pytest.raises(GistmapError, match="not a Wikipedia pack"):
        open_pack(tmp_path)


def test_damage_is_noticed_where_it_is_read(tmp_path):
    numbers = np.arange(100_000, dtype=np.int64) * 3
    with (tmp_path / "pack").open("wb") as file:
        container.write(file, {}, {"numbers": numbers})
    data = (tmp_path / "pack").read_bytes()
    (tmp_path / "pack").write_bytes(data.replace(numbers[90_000].tobytes(), bytes(8)))
    opened = container.Container(tmp_path / "pack")
    assert opened.find("numbers", np.array([30, 31])).tolist() == [10, -1]
    with pytest.raises(GistmapError, match="damaged"):
        opened.find("numbers", numbers[[90_000]])


def test_ngrams_match_the_anchor_with_the_greatest_jaccard(build):
    words = ["red", "dwarf", "giant", "comet", "dust", "cloud", "ring", "moon"]
    random = np.random.default_rng(0)
    sets = {frozenset(random.choice(words, size, replace=False)) for size in [1, 2, 3, 4, 5, 6] * 2}
    links = " ".join(f"[[Star|{' '.join(sorted(each))}]]" for each in sets)
    pack = build(export({"Star": ARTICLES["Star"].replace("[[", "") + links}))
    for size in [1, 2, 3] * 60:
        ngram = set(random.choice([*words, "unheard"], size, replace=False).tolist())
        keys = np.pad(pack.term_keys(sorted(ngram)), (0, 3 - size))
        found = pack.anchors_matching(keys[None])
        best = max(len(ngram & each) / len(ngram | each) for each in sets)
        assert (found[0] >= 0) == (best >= 0.6)
        if best >= 0.6:
            anchor = set(pack.anchor_texts(found)[0].split())
            assert len(ngram & anchor) / len(ngram | anchor) == best
