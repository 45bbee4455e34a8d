"""The tables of documents that mention several topics."""

from tests.support.mentions import with_mentions


def test_counts_are_of_documents_and_quotes_are_their_own_words():
    result = with_mentions(
        [[("sport", 1), ("sport", 1), ("sport", -1), ("music", -1)], [("music", 0)], []]
    )
    topics = {it.name: (it.size, it.share, it.positive, it.negative) for it in result.topics}
    assert (topics["sport"], topics["music"]) == ((1, 0.5, 1, 1), (2, 1, 0, 1))
    documents = result.labelling.document_table().to_pydict()
    assert documents["topic_names"] == ["sport; music", "music", ""]
    assert documents["topic_name"] == ["sport", "music", ""]
    assert result.labelling.code_table()["music"].to_pylist() == [1, 1, 0]
    mentions = result.labelling.mention_table().to_pylist()
    assert [it["tone"] for it in mentions[2:]] == ["negative", "negative", "neutral"]
    for it in mentions:
        assert it["quote"] == result.documents.texts[it["row"] - 1][it["start"] : it["end"]]
