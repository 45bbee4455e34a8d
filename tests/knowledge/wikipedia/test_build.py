import bz2
import gzip

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse
from scipy.sparse import csgraph

from gistmap.cli.wikipedia import wikipedia
from gistmap.errors import GistmapError
from gistmap.knowledge.wikipedia import build_pack, dump, scan, terms
from gistmap.knowledge.wikipedia.anchors import anchor_communities
from gistmap.knowledge.wikipedia.communities import communities
from gistmap.knowledge.wikipedia.hierarchy import untangle
from gistmap.knowledge.wikipedia.keys import Tally
from tests.support.wiki import ARTICLES, FILLER, PAGES, export


def articles(pack):
    return pack.titles(np.arange(pack.n_articles))


def anchors(pack):
    return {text: at for at, text in enumerate(pack.anchor_texts(np.arange(pack.n_anchors)))}


def targets(pack, anchor):
    row = pack.anchor_targets(np.array([anchors(pack)[anchor]]))
    return dict(zip(pack.titles(row.indices), row.data, strict=True))


def categories(pack, title):
    return pack.category_titles(pack.categories(np.array([articles(pack).index(title)])).indices)


def test_only_true_articles_are_kept(pack):
    assert sorted(articles(pack)) == sorted(ARTICLES)


def test_a_long_article_has_outgrown_its_stub_mark(build):
    assert articles(build(export({"Scone": f"{FILLER} " * 6 + "{{stub}}"}))) == ["Scone"]


def test_markup_is_not_indexed(pack):
    markup = ["painword", "refword", "captionword", "hiddenword", "brotword", "infobox", "thumb"]
    assert (pack.terms(markup) == -1).all()
    assert (pack.terms(["toast", "worlds", "yeast"]) >= 0).all()


def test_unclosed_markup_loses_no_prose(build):
    text = "{{open <ref> [[link {| <math> " * 2000 + FILLER
    assert (build(export({"Mess": text})).terms(FILLER.split()) >= 0).all()


def test_anchors_have_their_targets_and_counts(pack):
    assert targets(pack, "bread") == {"Bread": 3}
    assert targets(pack, "planets") == {"Planet": 1}
    assert targets(pack, "broth") == {"Soup": 1}  # From inside an infobox.
    assert targets(pack, "lawn tennis") == {"Tennis": 1}  # Through two redirects.
    assert targets(pack, "butter") == {"Butter": 2}  # A page that the dump lacks.


def test_anchors_of_one_target_share_a_community(pack):
    places = np.array([anchors(pack)[text] for text in ("planets", "worlds", "bread")])
    planets, worlds, bread = pack.communities(places)
    assert planets == worlds != bread


def test_ambiguous_anchors_join_their_targets_communities():
    counts = sparse.csr_array([[6, 4, 0], [4, 6, 0], [0, 0, 5], [0, 0, 2]])
    first, second, third, fourth = anchor_communities(counts)
    assert first == second != third == fourth


def test_louvain_finds_cliques_in_a_ring():
    graph = sparse.block_diag([np.ones((5, 5)) - np.eye(5)] * 6).toarray()
    for start in range(0, 30, 5):
        graph[start, start - 1] = graph[start - 1, start] = 1
    labels = communities(sparse.csr_array(graph)).reshape(6, 5)
    assert (labels == labels[:, :1]).all()
    assert len(set(labels[:, 0])) == 6


def test_maintenance_categories_are_left_out(pack):
    assert categories(pack, "Bread") == categories(pack, "Soup") == ["Food"]


def test_categories_have_depths_and_no_cycles(pack):
    every = np.arange(pack.n_categories)
    names, graph = pack.category_titles(every), pack.parents(every).tocoo()
    depths = dict(zip(names, pack.depths(every), strict=True))
    assert [depths[it] for it in ("Everything", "Sports", "Water sports")] == [0, 1, 3]
    edges = {(names[child], names[parent]) for child, parent in zip(*graph.coords, strict=True)}
    assert ("Sports by type", "Sports") in edges
    assert not edges & {("Sports", "Sports by type"), ("Astronomy", "Astronomy")}


@pytest.mark.parametrize("seed", range(10))
def test_untangling_removes_only_edges_on_cycles(seed):
    tangled = np.random.default_rng(seed).random((40, 40)) < 0.04
    graph, depths = untangle(sparse.csr_array(tangled))
    assert not np.linalg.matrix_power(graph.toarray().astype(float), 40).any()
    knots = csgraph.connected_components(tangled, connection="strong")[1]
    children, parents = np.nonzero(tangled & ~graph.toarray().astype(bool))
    assert (knots[children] == knots[parents]).all()
    for category in np.flatnonzero(depths > 0):
        assert depths[category] - 1 in depths[graph[[category]].indices]


def halves():
    pages = list(PAGES.items())
    return export(dict(pages[15:])), export(dict(pages[:15]))


@pytest.mark.parametrize(
    "parts",
    [
        [export(old=True)],
        [bz2.compress(export())],
        [bz2.compress(export()[:999]) + bz2.compress(export()[999:])],
        [gzip.compress(export())],
        [b'\xef\xbb\xbf<?xml version="1.0"?>\r\n' + export().replace(b"\n", b"\r\n")],
        halves(),
    ],
    ids=["old schema", "bz2", "multistream", "gz", "saved on Windows", "two parts"],
)
def test_every_form_of_a_dump_gives_the_same_pack(pack, build, parts):
    assert build(*parts).identity == pack.identity


def test_workers_and_small_blocks_give_the_same_pack(pack, build, monkeypatch):
    monkeypatch.setenv("GISTMAP_THREADS", "2")
    monkeypatch.setattr(dump, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(scan, "BLOCK_BYTES", 1000)
    assert build(export()).identity == pack.identity


@pytest.mark.parametrize("threads", "12")
def test_parts_read_side_by_side_keep_their_order(build, monkeypatch, threads):
    monkeypatch.setenv("GISTMAP_THREADS", threads)
    monkeypatch.setattr(dump, "BLOCK_BYTES", 1000)
    first = export(PAGES | {"Scone": f"{FILLER} currants"})
    later = (export({"Scone": f"{FILLER} raisins"}), export({"Bun": FILLER}))
    pack = build(*map(bz2.compress, (first, *later)))
    assert sorted(articles(pack)) == sorted([*ARTICLES, "Bun", "Scone"])
    assert (pack.terms(["currants", "raisins"]) >= 0).tolist() == [True, False]


def test_overlapping_parts_index_an_article_once(pack, build):
    twice, flour = build(export(), export()), pack.terms(["flour"])
    assert sorted(articles(twice)) == sorted(ARTICLES)
    assert twice.postings(flour).data.tolist() == pack.postings(flour).data.tolist()


def test_the_last_revision_counts(build):
    history = export({"Bread": ARTICLES["Bread"]}).replace(
        b"<revision>", b"<revision><text>#REDIRECT [[Soup]]</text></revision><revision>"
    )
    assert articles(build(history)) == ["Bread"]


def test_max_articles_keeps_the_most_linked(build):
    assert articles(build(export(), max_articles=1)) == ["Bread"]


def test_namespaces_are_read_from_the_dump(build):
    pages = {
        "Brot": f"{FILLER} [[Kategorie:Essen]] [[Datei:Laib|bildwort]] [[Bild:Alt.jpg|altwort]]",
        "Kategorie:Essen": "[[kategorie:Alles]]",
        "Diskussion:Brot": FILLER,
        "Laib": "#WEITERLEITUNG [[Brot]]",
        "Suppe": "[[Laib]]",
    }
    names = {1: "Diskussion", 6: "Datei", 14: "Kategorie"}
    pack = build(export(pages, old=True, language="de-CH", namespaces=names))
    assert (pack.language, articles(pack), categories(pack, "Brot")) == ("de", ["Brot"], ["Essen"])
    assert (pack.n_categories, targets(pack, "laib")) == (2, {"Brot": 1})
    assert (pack.terms(["bildwort", "altwort"]) == -1).all()


def test_a_language_without_spaces_is_indexed(build):
    text = "望远镜是观测天体的仪器。天文学家在天文台研究恒星、行星和星系的运动与光线。" * 3
    pack = build(export({"望远镜": text}, language="zh"))
    assert (pack.terms(["恒星", "行星"]) >= 0).all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (export()[:3000], "truncated"),
        (export().removesuffix(b"</mediawiki>\n"), "truncated"),
        (bz2.compress(export())[:-200], "truncated"),
        (bz2.compress(export())[:200] + bytes(2000), "damaged"),
        (bz2.compress(export()[:3000]) + b"BZh9 no stream", "damaged"),
        (gzip.compress(export())[:-200], "truncated"),
        (export().replace(b"Cheddar", b"\xff&"), "bad XML"),
        (b"", "not a MediaWiki"),
        (b"<html><page>Not found</page></html>", "not a MediaWiki"),
        (bz2.compress(b"id,text\n1,hello\n"), "not a MediaWiki"),
        (export({}), "no articles"),
        (export({"Crumb": "Small."}), "no articles"),
    ],
    ids=range(12),
)
def test_a_bad_dump_is_refused_and_leaves_nothing(build, tmp_path, content, message):
    with pytest.raises(GistmapError, match=message):
        build(content)
    assert [path.name for path in tmp_path.iterdir()] == ["part0.xml"]


def test_a_dump_of_histories_is_refused(build, monkeypatch):
    monkeypatch.setattr(dump, "BLOCK_BYTES", 100)
    monkeypatch.setattr(dump, "_LARGEST_PAGE", 1000)
    with pytest.raises(GistmapError, match="current revisions"):
        build(export({"Long": FILLER * 10}))


def test_parts_of_two_wikis_are_refused(build):
    with pytest.raises(GistmapError, match="one pack for each wiki"):
        build(export(), export(name="otherwiki"))


def test_a_failed_build_keeps_the_earlier_pack(build, tmp_path):
    build(export())
    before = (tmp_path / "out.pack").read_bytes()
    with pytest.raises(GistmapError):
        build(export()[:3000])
    assert (tmp_path / "out.pack").read_bytes() == before


def test_a_users_file_is_never_replaced(build, tmp_path):
    (tmp_path / "out.pack").write_text("mine")
    with pytest.raises(GistmapError, match="not a Wikipedia pack"):
        build(export())
    assert (tmp_path / "out.pack").read_text() == "mine"


def test_a_missing_or_unfinished_dump_is_named(tmp_path):
    with pytest.raises(GistmapError, match="Cannot read the dump"):
        build_pack(tmp_path / "absent.xml", tmp_path / "out.pack")
    (tmp_path / "one.xml.bz2.part").touch()
    with pytest.raises(GistmapError, match="unfinished"):
        build_pack(tmp_path, tmp_path / "out.pack")


def test_the_command_builds_from_a_folder(tmp_path):
    for place, part in enumerate(halves()):
        (tmp_path / f"tinywiki-p{place}.xml.bz2").write_bytes(bz2.compress(part))
    done = CliRunner().invoke(wikipedia, ["build", str(tmp_path), "-o", str(tmp_path / "p")])
    assert "tinywiki (en), 9 articles" in done.output


def test_the_index_keeps_each_rows_heaviest_entries():
    weights = np.random.default_rng(0).permutation(600).reshape(20, 30) / 1024 + 1 / 1024
    heaviest = terms._Heaviest(weights.shape, 4)
    for column in range(30):
        heaviest.add(np.arange(20), np.full(20, column), weights[:, column])
        heaviest.rows()
    _, columns, values = heaviest.rows()
    assert (columns.reshape(20, 4) == np.argsort(-weights)[:, :4]).all()
    assert (values.reshape(20, 4) == -np.sort(-weights)[:, :4]).all()


def test_a_full_tally_forgets_the_rarest():
    tally = Tally(limit=2)
    tally.add(np.array([5, 6, 7], np.uint64), np.array([1, 1, 4]))
    tally.add(np.array([5], np.uint64), np.array([2]))
    keys, _, counts = tally.totals()
    assert (keys.tolist(), counts.tolist()) == ([5, 7], [3, 4])
