"""Adding documents to fitted topics."""

import numpy as np
import pyarrow as pa
import pytest

from gistmap import GistMap, GistmapError, read
from tests.support.subjects import WordEncoder, about, assert_agrees, corpus


def test_a_new_subject_becomes_a_topic_and_earlier_labels_stay(model):
    before, known = model.document_table(), model.topics_
    model.partial_fit(corpus(5, seed=1) + about("cooking", 20))
    assert model.document_table().slice(0, 120) == before
    assert model.labels_[120:].tolist() == [*np.repeat(model.labels_[:120:30], 5), *[4] * 20]
    assert {(it.id, it.name) for it in known} < {(it.id, it.name) for it in model.topics_}
    assert model.update_.new_topics == {4: 20}
    assert model.update_.grown == dict.fromkeys(range(4), 5)
    assert set(model.predict(about("cooking", 5, seed=1))) == {4}
    assert np.isfinite(model.result_.positions).all()
    assert_agrees(model)


def test_a_surge_on_an_old_subject_and_a_few_strays_make_no_topic(model):
    surge = about("sport", 150, seed=1) + about("cooking", 2)
    expected = model.predict(surge)
    model.partial_fit(surge)
    assert not model.update_.new_topics
    assert model.labels_[120:].tolist() == expected.tolist()
    assert expected[-2:].tolist() == [-1, -1]


def test_a_dropped_subject_does_not_come_back(model):
    model.drop(model.labels_[0]).partial_fit(about("sport", 30, seed=1))
    assert set(model.labels_[120:]) == {-1}


def test_the_order_of_the_new_documents_does_not_matter(model):
    new = corpus(5, seed=1) + about("cooking", 20)
    forwards = model.partial_fit(new).labels_[120:] >= 4
    assert (model.undo().partial_fit(new[::-1]).labels_[:119:-1] >= 4).tolist() == forwards.tolist()


def table(ids, texts, **more):
    return pa.table({"id": ids, "text": texts, **more})


def added(model, new, **options):
    update = model.partial_fit(new, **options).update_
    return update.added, update.skipped


def test_known_rows_are_skipped_and_an_old_text_on_a_new_ticket_is_not():
    texts = corpus(10)
    model = GistMap(4, encoder="none").fit(table(range(40), texts, state=["open"] * 40))
    again = table(["0", "1", "40"], [texts[0], texts[1], texts[0]], state=["closed"] * 3)
    assert added(model, again) == (1, 2)
    assert model.labels_[40] == model.labels_[0]
    assert added(model, again) == (0, 3)
    assert model.undo().document_table()["id"].to_pylist() == list(range(40))


def test_ids_that_start_again_hide_no_document_unless_they_are_named():
    model = GistMap(4, encoder="none").fit(table(range(40), corpus(10)))
    new = table(range(8), corpus(2, seed=1))
    assert added(model, new, id="id") == (0, 8)
    assert added(model, new) == (8, 0)
    with pytest.raises(GistmapError, match="row:1, row:41"):
        model.explain(0)
    assert model.explain("row:41").text == corpus(2, seed=1)[0]
    with pytest.raises(GistmapError, match="no column 'ticket'"):
        model.partial_fit(new, id="ticket")


def test_without_ids_the_whole_row_counts_as_often_as_it_is_there():
    texts = corpus(10)
    model = GistMap(4, encoder="none").fit(pa.table({"Body": texts, "day": ["mon"] * 40}))
    new = pa.table({"body": [texts[0]] * 3, "Day": ["mon", "mon", "tue"]})
    assert added(model, new) == (2, 1)
    assert added(model, about("sport", 1, seed=1)) == (1, 0)
    assert model.result_.documents.table.column_names == ["Body", "day"]


def test_a_later_table_is_read_by_the_columns_of_the_fit():
    frame = pa.table({"title": corpus(10), "body": about("cooking", 40, length=30)})
    model = GistMap(4, encoder="none").fit(read(frame, text="title"))
    assert model.predict(frame).tolist() == model.labels_.tolist()
    assert (model.transform(frame) == model.transform(corpus(10))).all()


def test_a_new_fit_forgets_the_last_update_and_takes_lists_as_arrays(model):
    model.partial_fit(about("sport", 1, seed=1)).set_params(stop_words=np.array(["goal", "bank"]))
    assert not hasattr(model.fit(corpus()), "update_")
    assert not {"goal", "bank"} & {word for topic in model.topics_ for word in topic.keywords}


def test_a_text_file_that_lost_a_word_is_new(tmp_path):
    for number, text in enumerate(corpus(10)):
        (tmp_path / f"{number}.txt").write_text(f"Not {text}")
    model = GistMap(4, encoder="none").fit(read(tmp_path))
    (tmp_path / "0.txt").write_text(corpus(10)[0])
    assert added(model, read(tmp_path)) == (1, 39)


def test_a_grown_mailbox_adds_only_its_new_mails_though_the_others_are_cut_otherwise(tmp_path):
    def mailbox(texts, gap):
        start = "From ann@example.com Mon Mar  4 10:00:00 2024\nFrom: ann@example.com\n\n"
        mails = (f"{start}{text}.{gap}That is all that I have to say.\n\n" for text in texts)
        (tmp_path / "in.mbox").write_text("".join(mails))
        return read(tmp_path / "in.mbox", split="paragraph")

    model = GistMap(4, encoder="none").fit(mailbox(corpus(10), "\n\n"))
    assert added(model, mailbox([*corpus(10), *about("sport", 1, seed=1)], " ")) == (1, 40)


def test_a_folder_read_again_adds_only_its_new_files(tmp_path):
    for number, text in enumerate(corpus(10)):
        (tmp_path / f"{number}.txt").write_text(text)
    model = GistMap(4, encoder="none").fit(read(tmp_path))
    (tmp_path / "later.txt").write_text(corpus(10)[0])
    (tmp_path / "blank.txt").write_text("")
    assert added(model, read(tmp_path)) == (2, 40)


def test_own_embeddings_serve_updates_and_their_lack_is_named():
    texts, new, encode = corpus(), about("cooking", 20), WordEncoder().encode
    model = GistMap(4).partial_fit(texts, embeddings=encode(texts))
    with pytest.raises(GistmapError, match="embeddings="):
        model.partial_fit(new)
    model.partial_fit([texts[0], *new], embeddings=encode([texts[0], *new])).split(4)
    assert set(model.labels_[120:]) == {4, 5}
    assert_agrees(model, encode(texts + new))


def test_an_id_column_under_another_name_still_knows_its_documents():
    texts = corpus(10)
    model = GistMap(4, encoder="none").fit(table(range(40), texts, state=["open"] * 40))
    again = pa.table({"Ticket ID": [0, 1, 77], "text": texts[:3], "state": ["closed"] * 3})
    with pytest.raises(GistmapError, match="no column 'id'"):
        model.partial_fit(again, id="id")
    assert added(model, again) == (1, 2)
    assert model.explain(77).text == texts[2]


def test_an_id_that_comes_again_with_another_text_is_pointed_out(caplog):
    model = GistMap(4, encoder="none").fit(table(range(40), corpus(10)))
    model.partial_fit(table(range(40, 44), corpus(1, seed=1)))
    assert "--id" not in caplog.text
    model.partial_fit(table(range(42, 46), corpus(1, seed=2)))
    assert "the 'id' of 2 of the added documents" in caplog.text


def test_a_date_or_group_column_under_another_name_is_refused(caplog):
    old = table(range(40), corpus(10), day=["2025-01-06"] * 40, channel=["chat", "mail"] * 20)
    model = GistMap(4, encoder="none", date="day", groups=["channel"]).fit(old)
    ids, texts, days, ways = range(40, 44), corpus(1, seed=1), ["3/4/2025"] * 4, ["Chat"] * 4
    with pytest.raises(GistmapError, match="column 'day'. If 'opened' is"):  # noqa: RUF043
        model.partial_fit(table(ids, texts, opened=days, channel=ways))
    with pytest.raises(GistmapError, match="column 'channel'. If 'via' is"):  # noqa: RUF043
        model.partial_fit(table(ids, texts, day=["2025-01-13"] * 4, via=ways))
    assert added(model, table(ids, texts, order=[45366] * 4, shop=["north"] * 4)) == (4, 0)
    assert "no column 'day'" in caplog.text
