"""Names and keywords for topics, subtopics and parents."""

from gistmap.topics.naming.namer import Description, Namer

__all__ = ["Description", "Namer"]
