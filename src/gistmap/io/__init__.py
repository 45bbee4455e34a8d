"""Files to documents, and tables to files."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.io.documents import Documents, as_documents
    from gistmap.io.reading import read, read_chunks
    from gistmap.io.tables import with_columns
    from gistmap.io.writing import check_writable, write_chunks, write_table

__all__ = [
    "Documents",
    "as_documents",
    "check_writable",
    "read",
    "read_chunks",
    "with_columns",
    "write_chunks",
    "write_table",
]
__getattr__ = exports(
    __name__,
    Documents="documents",
    as_documents="documents",
    check_writable="writing",
    read="reading",
    read_chunks="reading",
    with_columns="tables",
    write_chunks="writing",
    write_table="writing",
)
