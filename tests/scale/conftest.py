import pytest

from tests.scale.corpus import write_encoder


@pytest.fixture(scope="session")
def small_encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder") / "model")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("GISTMAP_CACHE", str(tmp_path_factory.getbasetemp() / "scale-cache"))
