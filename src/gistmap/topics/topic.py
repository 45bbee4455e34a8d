"""A topic as people see it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    """A Wikipedia article or category."""

    title: str
    url: str


@dataclass(frozen=True)
class Subtopic:
    """A finer group inside one topic. Its id is unique among all subtopics."""

    id: int
    name: str
    size: int
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    size: int
    """Documents, copies included."""
    share: float
    """Of all input documents."""
    keywords: tuple[str, ...]
    examples: tuple[str, ...]
    """Distinct typical members, shortened."""
    parent: int
    """Parents have ids of their own. A topic that stands alone is its parent's only child."""
    parent_name: str
    subtopics: tuple[Subtopic, ...] = ()
    """Empty where the topic does not divide."""
    senses: tuple[str, ...] = ()
    """WordNet concepts that cover its keywords."""
    articles: tuple[Link, ...] = ()
    categories: tuple[Link, ...] = ()
    summary: str = ""
    named_by_user: bool = False

    def __repr__(self) -> str:
        """Short enough that a notebook can show all the topics."""
        return (
            f"Topic(id={self.id}, name={self.name!r}, size={self.size}, keywords={self.keywords})"
        )
