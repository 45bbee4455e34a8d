"""Wikipedia packs: downloading a dump, building a pack from it, and reading the pack."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.knowledge.wikipedia.build import build_pack
    from gistmap.knowledge.wikipedia.download import download_dump
    from gistmap.knowledge.wikipedia.pack import Pack, open_pack

__all__ = ["Pack", "build_pack", "download_dump", "open_pack"]
__getattr__ = exports(
    __name__, Pack="pack", open_pack="pack", build_pack="build", download_dump="download"
)

MAX_ARTICLES = 500_000
"""How many articles a pack keeps unless told otherwise."""
