"""Files to documents, and tables to files."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.io.documents import as_documents
    from gistmap.io.reading import read, read_chunks
    from gistmap.io.writing import write_table

__all__ = ["as_documents", "read", "read_chunks", "write_table"]
__getattr__ = exports(
    __name__, as_documents="documents", read="reading", read_chunks="reading", write_table="writing"
)
