"""Giving a result's topics the names that a language model suggests."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from gistmap.errors import GistmapError
from gistmap.topics.result import Result


@dataclass(frozen=True)
class LanguageModel:
    """It is never saved, so texts are sent only by the command that names it."""

    url: str
    name: str

    @staticmethod
    def at(url: str | None, name: str | None) -> "LanguageModel | None":
        """Checked now, before any long work. Nothing is sent yet."""
        if url is None and name is None:
            return None
        if url is None or name is None:
            raise GistmapError("--name-with URL and --name-model NAME go together. Give both.")
        from gistmap.topics.naming.chat import Chat

        Chat(url, name)
        return LanguageModel(url, name)

    def named(self, result: Result, only: Collection[int] | None = None) -> Result:
        from gistmap.topics.naming.llm import name_with

        chosen = result.model.names if only is None else only
        # A topic with nothing to show is not asked about, but its name still counts as taken.
        shown = [
            topic if topic.id in chosen else replace(topic, keywords=(), examples=())
            for topic in result.topics
        ]
        replies = name_with(shown, self.url, self.name, result.language)
        topics = [
            new if old.id in chosen else old
            for old, new in zip(result.topics, replies, strict=True)
        ]
        return replace(result, model=replace(result.model, topics=tuple(topics)))
