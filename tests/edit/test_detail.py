"""Changing the level of detail of a run that may have been edited."""

import pytest

from gistmap import GistmapError
from gistmap.run.run import Run
from gistmap.run.storage import load_run


def detail(run, to):
    return run.apply([{"op": "detail", "to": to}])


def members(result):
    topics = result.labelling.topics
    return {frozenset((topics == it.id).nonzero()[0].tolist()) for it in result.topics}


@pytest.mark.parametrize("to", ["broader", "finer"])
def test_each_finer_topic_lies_in_one_broader_and_undo_returns(run, to):
    before = load_run(run).apply([{"op": "move", "document": "row:1", "topic": 5}])
    after = detail(before, to)
    fine, broad = (members(it.result) for it in (before, after)[:: 1 if to == "broader" else -1])
    assert len(fine) > len(broad)
    assert all(any(own <= other for other in broad) for own in fine)
    assert set().union(*fine) == set().union(*broad)
    names = [it.name for it in after.result.topics]
    assert len(set(names)) == len(names)
    assert after.undo().result.topics == before.result.topics


def test_a_level_that_is_not_there_is_refused(model):
    two = Run(model.merge(0, 1, 2).result_)
    with pytest.raises(GistmapError, match="too few topics"):
        detail(two, "broader")
    with pytest.raises(GistmapError, match='"broader" or "finer"'):
        detail(two, "coarse")
