import pytest

from gistmap import read


@pytest.fixture
def load_text(tmp_path):
    """Save a text under a name, and read it."""

    def save_and_read(content, name="export.txt", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(tmp_path / name, **options)

    return save_and_read
