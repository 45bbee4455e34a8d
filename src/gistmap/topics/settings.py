"""The choices that reproduce a run."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Settings:
    n_topics: int | None = None
    method: str = "default"
    params: dict[str, Any] = field(default_factory=dict)
    encoder: str = "auto"
    """`auto`, `none`, a Hugging Face model, a folder, or `custom` for the caller's own."""
    language: str | None = None
    detail: str = "normal"
    seed: int = 0
    stop_words: tuple[str, ...] = ()
    assign_all: bool = False
    wordnet: str | None = None
    wikipedia: str | None = None
    id_column: str | None = None
    """If the user named one: it alone then tells whether a document is new."""
    split: str | None = None
    """The parts that the documents were cut into, and that an update cuts new ones into."""
    date: str | None = None
    """The column that dates the documents."""
    date_order: str | None = None
    """`dmy` or `mdy`, for dates that could be either."""
    groups: tuple[str, ...] = ()
    """The columns whose values are compared."""
    format: str = "csv"
    report_text: bool = True
    sample: int = 25_000
    """The most texts that the method sees; any others are assigned to the topics it finds."""

    @property
    def core(self) -> int:
        """The most texts that the sample is chosen from."""
        return 2 * self.sample

    @property
    def pool(self) -> int:
        """The most texts that are searched for rare topics."""
        return 6 * self.sample
