"""The choices that reproduce a run, in groups, so that a function can take only what it uses."""

from dataclasses import dataclass, field, fields
from typing import Any

MOST_TOPICS = 2000


@dataclass(frozen=True)
class Clustering:
    n_topics: int | None = None
    method: str = "default"
    params: dict[str, Any] = field(default_factory=dict)
    detail: str = "normal"
    seed: int = 0
    assign_all: bool = False
    mentions: bool | None = None
    """Whether a document has a topic for each of its parts; None until a fit has decided."""
    only_seeds: bool = False
    sample: int = 25_000
    """The most texts that the method sees; any others are assigned to the topics it finds."""

    @property
    def forces(self) -> bool:
        """Whether every text must have a topic. With mentions, only every document must."""
        return self.assign_all and not self.mentions

    @property
    def core(self) -> int:
        """The most texts that the sample is chosen from."""
        return 2 * self.sample

    @property
    def pool(self) -> int:
        """The most texts that are searched for rare topics."""
        return 6 * self.sample


@dataclass(frozen=True)
class FeatureSettings:
    encoder: str = "auto"
    """`auto`, `none`, a Hugging Face model, a folder, or `custom` for the caller's own."""
    effort: str = "normal"
    """`low`, `normal` or `high`: which encoders read the texts, and how hard the method tries."""
    language: str | None = None
    stop_words: tuple[str, ...] = ()
    wordnet: str | None = None
    wikipedia: str | None = None


@dataclass(frozen=True)
class Columns:
    id_column: str | None = None
    """If the user named one: it alone then tells whether a document is new."""
    split: str | None = None
    """The unit that files were cut into, and that an update cuts new ones into."""
    coded: str | None = None
    """The column that holds the codes of the rows that the user has coded."""
    date: str | None = None
    date_order: str | None = None
    """`dmy` or `mdy`, for dates that could be either."""
    groups: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()


@dataclass(frozen=True)
class Output:
    format: str = "csv"
    report_text: bool = True


@dataclass(frozen=True)
class Settings:
    clustering: Clustering = field(default_factory=Clustering)
    features: FeatureSettings = FeatureSettings()
    columns: Columns = Columns()
    output: Output = Output()

    def flat(self) -> dict[str, Any]:
        """Every choice under its own name, as the command and the estimator know it."""
        return {name: value for it in vars(self).values() for name, value in vars(it).items()}

    def changed(self, **choices: Any) -> "Settings":
        """A copy with some choices, given by their flat names."""
        flat = self.flat() | choices
        groups = [
            type(group)(**{it.name: flat.pop(it.name) for it in fields(group)})
            for group in vars(self).values()
        ]
        if flat:
            raise TypeError(f"unknown settings: {', '.join(flat)}")
        return Settings(*groups)
