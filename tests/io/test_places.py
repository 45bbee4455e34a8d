"""What the command refuses to write over, and what it loads before it starts."""

import subprocess
import sys

import pytest

from gistmap import GistmapError
from gistmap.cli.options import check_free
from gistmap.run.folder import check_apart


@pytest.mark.parametrize("inside", ["", "topics.xlsx", "store/notes.txt"])
def test_a_run_never_replaces_its_input(tmp_path, inside):
    (tmp_path / "store").mkdir()
    for name in ("topics.xlsx", "store/notes.txt", "tickets.csv"):
        (tmp_path / name).touch()
    check_apart([str(tmp_path / "tickets.csv"), "-", "*.csv"], tmp_path)
    with pytest.raises(GistmapError, match="would replace"):
        check_apart([str(tmp_path / inside)], tmp_path / "store" / "..")


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "a.csv").touch()
    (tmp_path / "b.csv").hardlink_to(tmp_path / "a.csv")
    with pytest.raises(GistmapError, match="is an input"):
        check_free(tmp_path / "b.csv", [str(tmp_path / "a.csv")], overwrite=True)


def test_help_needs_no_heavy_library():
    program = "import sys, gistmap.cli; print({'numpy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
