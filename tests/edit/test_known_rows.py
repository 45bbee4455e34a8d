"""Which rows of an update are new, where no id says so."""

import pyarrow as pa
import pytest

from gistmap import GistMap, GistmapError, read
from tests.support.subjects import about, corpus

COMMON = ["rocket launch delayed"]


def fitted(texts):
    return GistMap(4, encoder="none").fit(texts)


def added(model, texts, **how):
    return model.partial_fit(texts, **how).update_.added


def test_rows_whose_other_columns_changed_stop_the_update():
    def tickets(texts, state):
        return read(pa.table({"text": texts, "state": [state] * len(texts)}), text="text")

    model, later = (
        fitted(tickets(corpus(), "open")),
        tickets(corpus() + about("sport", 9, 1), "shut"),
    )
    with pytest.raises(GistmapError, match=r"120 rows .* differ in 'state'.*--id"):
        model.partial_fit(later)
    assert added(model, later, id="text") == 9


def test_nothing_but_a_common_message_stops_the_update_until_the_user_decides():
    model = fitted(corpus() + COMMON * 20)
    with pytest.raises(GistmapError, match="--all-new"):
        model.partial_fit(COMMON * 15)
    assert added(model, COMMON * 15, all_new=True) == 15


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        (about("sport", 10, 1) + COMMON * 15, 25),  # fresh reports of a common message
        (corpus() + COMMON * 25 + about("sport", 10, 1), 15),  # everything so far, and more
        (corpus()[60:] + COMMON * 10 + about("sport", 10, 1), 10),  # an overlap of half
    ],
)
def test_a_common_message_is_skipped_only_where_the_files_overlap(texts, count):
    assert added(fitted(corpus() + COMMON * 20), texts) == count
