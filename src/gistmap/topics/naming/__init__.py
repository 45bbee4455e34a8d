"""Names and keywords for topics, subtopics and parents."""

from typing import TYPE_CHECKING

from gistmap.lazy import exports

if TYPE_CHECKING:
    from gistmap.topics.naming.chat import Chat
    from gistmap.topics.naming.llm import name_with
    from gistmap.topics.naming.namer import Description, Namer

__all__ = ["Chat", "Description", "Namer", "name_with"]
__getattr__ = exports(__name__, Chat="chat", Description="namer", Namer="namer", name_with="llm")
