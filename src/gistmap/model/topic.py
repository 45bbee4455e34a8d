"""A node of the topic tree as it is stored, and as people see it."""

from dataclasses import dataclass

EXAMPLES = 3


@dataclass(frozen=True)
class Link:
    """A Wikipedia article or category."""

    title: str
    url: str


@dataclass(frozen=True, kw_only=True)
class _Described:
    id: int
    """Unique in the tree, and never used twice."""
    name: str = ""
    description: str = ""
    """One line of the phrases that its texts use most; blank for a parent."""
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    """Distinct typical members, shortened."""
    senses: tuple[str, ...] = ()
    """WordNet concepts that cover its keywords."""
    articles: tuple[Link, ...] = ()
    categories: tuple[Link, ...] = ()
    summary: str = ""
    named_by_user: bool = False
    is_general: bool = False
    """Whether it has no subject of its own, as "Nothing to add", "Overall" and "Other"."""


@dataclass(frozen=True, kw_only=True)
class Node(_Described):
    above: int | None = None
    """The node that it hangs from; None at the top."""
    is_topic: bool = False
    """Topics are the cut that tables list. Parents stand above it, and subtopics below."""
    leaves: tuple[int, ...] = ()
    """The classifier's classes that hang from this node itself."""


@dataclass(frozen=True, kw_only=True)
class Topic(_Described):
    """A topic or a subtopic, with all that follows from its place and its documents."""

    size: int
    """Documents, copies included."""
    share: float
    """Of the documents that are neither empty nor unreadable."""
    positive: int
    """The documents that praise it; 0 in a run without mentions."""
    negative: int
    parent: int
    """A topic that stands alone is its own parent."""
    parent_name: str
    subtopics: tuple["Topic", ...]
    """Largest first; empty where it does not divide."""

    def __repr__(self) -> str:
        """Short enough that a notebook can show all the topics."""
        return (
            f"Topic(id={self.id}, name={self.name!r}, size={self.size}, keywords={self.keywords})"
        )
