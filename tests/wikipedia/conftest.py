import pytest

from gistmap.knowledge.wikipedia import build_pack
from tests.wikipedia.wiki import export


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    (folder / "tiny.xml").write_bytes(export())
    return build_pack(folder / "tiny.xml", folder / "tiny.pack")


@pytest.fixture
def build(tmp_path):
    """Build a pack from the contents of dump files."""

    def from_contents(*parts: bytes, **options):
        paths = [tmp_path / f"part{place}.xml" for place in range(len(parts))]
        for path, part in zip(paths, parts, strict=True):
            path.write_bytes(part)
        return build_pack(paths, tmp_path / "out.pack", **options)

    return from_contents
