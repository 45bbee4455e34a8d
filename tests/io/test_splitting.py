"""A model of paragraphs stays one, whoever updates it."""

import pytest
from click.testing import CliRunner

from gistmap import GistMap, GistmapError, read
from gistmap.cli.edit import update

SUBJECTS = ["The parcel came late with courier", "My card payment failed at bank"]


def write(folder, number):
    folder.mkdir(exist_ok=True)
    text = "\n\n".join(f"{subject} {'x' * (number + 3)}." for subject in SUBJECTS)
    (folder / f"{number}.txt").write_text(text)


def test_an_update_splits_as_the_fit_did(tmp_path):
    notes, out = tmp_path / "notes", tmp_path / "topics"
    for number in range(10):
        write(notes, number)
    model = GistMap(2, encoder="none").fit(read(notes, split="paragraph"))
    model.save(out)
    write(notes, 10)
    assert CliRunner().invoke(update, [str(out), str(notes)]).exit_code == 0
    assert len(GistMap.load(out).labels_) == 22
    with pytest.raises(GistmapError, match="split='paragraph'"):
        model.partial_fit(read(notes))
    assert model.partial_fit(read(notes, split="paragraph")).update_.added == 2
