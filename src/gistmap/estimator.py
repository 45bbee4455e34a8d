"""The library's front: a scikit-learn estimator over one result."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin

from gistmap.analysis.agreement import agreement_tables
from gistmap.analysis.findings import Finding, find_findings
from gistmap.analysis.groups import group_tables
from gistmap.analysis.scores import score_tables
from gistmap.analysis.table import topics_of
from gistmap.analysis.trends import trend_tables
from gistmap.arrays import Array
from gistmap.edit.update import summarise
from gistmap.editing import Editable
from gistmap.errors import GistmapError
from gistmap.features.featurizer import as_vectors
from gistmap.fit.arguments import Place, chosen_encoder, path_as_text
from gistmap.fit.prepare import Resources
from gistmap.fit.relevel import at_detail
from gistmap.fit.workers import workers_at
from gistmap.io.documents import Choice, Documents, as_documents, from_table, is_table
from gistmap.model.settings import Clustering, Settings
from gistmap.model.topic import Topic
from gistmap.progress import log
from gistmap.report.assemble import export_report, notebook_html
from gistmap.report.figure import plot
from gistmap.report.methods import methods_paragraph
from gistmap.run.folder import save_run
from gistmap.run.open_run import OpenRun, has_documents, open_model
from gistmap.run.run import Run
from gistmap.seeds.seed import Seed, as_seeds, label_names, seeds_from_labels, united
from gistmap.views.encoder import Encoder

Method = TypeVar("Method", bound=Callable[..., Any])


def _also_x(method: Method) -> Method:
    """Let a method take its `texts` as `X=`, which is scikit-learn's name for them."""

    @wraps(method)
    def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
        named = {"texts" if key == "X" else key: value for key, value in keywords.items()}
        return method(self, *arguments, **named)

    return cast(Method, call)


class GistMap(Editable, ClusterMixin, TransformerMixin, BaseEstimator):
    """Named topics for a pile of texts.

    Args:
        n_topics: A number gives exactly that many.
        method: Any name from `gistmap methods`; `params` holds its parameters.
        encoder: A Hugging Face model, a folder, `"none"`, or anything with `.encode(texts)`.
        language: A code such as `"de"`; detected if None.
        detail: `"coarse"`, `"normal"` or `"fine"`.
        effort: `"low"` is quicker than `"normal"`, and `"high"` more accurate.
        seed_topics: Topics that must be there: names, `Seed`s, a mapping from names, or a file.
        only_seeds: Make no other topics; documents that mention no seed are "Other".
        coded: A column with the codes of the rows that you have coded, to learn from.
        mentions: Whether a document has a topic for each of its parts; `"auto"` goes by the texts.
        stop_words: More words to ignore.
        assign_all: Give texts that fit no topic the nearest one, in place of -1.
        wikipedia: A pack from `gistmap wikipedia build`.
        wordnet: A lexicon from `gistmap wordnet build`, in place of the shipped one.
        date: The column that dates the documents; `date_order` is `"dmy"` or `"mdy"`.
        groups: Columns whose values are compared.
        score: A column of ratings or other numbers to explain, or several.
        cache: A folder that keeps vectors between fits.
        sample: The most texts to learn from; the rest of a larger corpus is assigned.
        random_state: The same texts and seed give the same topics, in any order.
    """

    def __init__(
        self,
        n_topics: int | str = "auto",
        *,
        method: str = "default",
        params: Mapping[str, Any] | None = None,
        encoder: Place | Encoder | None = "auto",
        language: str | None = None,
        detail: str = "normal",
        effort: str = "normal",
        seed_topics: Any = None,
        only_seeds: bool = False,
        coded: str | None = None,
        mentions: bool | str = "auto",
        stop_words: Iterable[str] = (),
        assign_all: bool = False,
        wikipedia: Place | None = None,
        wordnet: Place | None = None,
        date: str | None = None,
        date_order: str | None = None,
        groups: Sequence[str] = (),
        score: str | Sequence[str] | None = None,
        cache: Place | None = None,
        sample: int = Clustering.sample,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_topics = n_topics
        self.method = method
        self.params = params
        self.encoder = encoder
        self.language = language
        self.detail = detail
        self.effort = effort
        self.seed_topics = seed_topics
        self.only_seeds = only_seeds
        self.coded = coded
        self.mentions = mentions
        self.stop_words = stop_words
        self.assign_all = assign_all
        self.wikipedia = wikipedia
        self.wordnet = wordnet
        self.date = date
        self.date_order = date_order
        self.groups = groups
        self.score = score
        self.cache = cache
        self.sample = sample
        self.random_state = random_state

    @_also_x
    def fit(self, texts: Any, y: Any = None, *, embeddings: Any = None, client: Any = None) -> Self:
        """Find the topics in a list, Series, array, iterator, DataFrame or `gistmap.read(...)`.

        Labels in `y` become topics that hold their texts; None, NaN, "" and -1 are unknown.
        A Dask `client`, or a scheduler's address, takes the per-document work.
        """
        documents = as_documents(texts)
        labelled, settings = (
            self._known(documents, y),
            self._settings().changed(split=documents.split),
        )
        if labelled and settings.clustering.mentions is None and not self.only_seeds:
            settings = settings.changed(mentions=False)  # each label is a document's one topic
        with workers_at(client) as workers:
            resources = Resources(
                chosen_encoder(self.encoder)[1],
                _vectors(embeddings, documents),
                Path(self.cache) if self.cache else None,
                seeds=united([*as_seeds(self.seed_topics), *labelled]),
                workers=workers,
            )
            run = Run.fit(documents, settings, resources)
        self._revisions: dict[Path, str] = {}
        if hasattr(self, "update_"):
            del self.update_
        return self._holding(run)

    @_also_x
    def partial_fit(
        self,
        texts: Any,
        y: Any = None,
        *,
        embeddings: Any = None,
        id: str | None = None,
        all_new: bool = False,
    ) -> Self:
        """Add the documents that are new, by their column `id` or else by their whole row.

        Earlier ones keep their topics, and `update_` says what changed. The first call is `fit`.
        With `all_new`, no document is skipped.
        """
        if not hasattr(self, "fitted_"):
            return self.fit(texts, y, embeddings=embeddings)
        before, new = self.result_, self._later(texts)
        if (
            isinstance(texts, Documents)
            and (split := before.settings.columns.split)
            and not texts.split
        ):
            raise GistmapError(
                f"This model holds {split}s, and these documents are whole. "
                f"Read them with split={split!r}."
            )
        if y is not None and any(label_names(y, len(new))):
            log.warning("Only the first fit learns from y. Use move() for later documents.")
        after = self._run.update(new, _vectors(embeddings, new), id, all_new=all_new)
        self.update_ = summarise(before, after.result, len(new))
        return self._holding(after)

    def at_detail(self, detail: str) -> Self:
        """A new model of the same documents, from the stored vectors and without your edits."""
        other = type(self)(**self.get_params(deep=False)).set_params(n_topics="auto", detail=detail)
        other._revisions = {}
        return cast(Self, other._holding(Run(at_detail(self.result_, detail))))

    @_also_x
    def fit_predict(
        self, texts: Any, y: Any = None, *, embeddings: Any = None, client: Any = None
    ) -> Array:
        return self.fit(texts, y, embeddings=embeddings, client=client).labels_

    @_also_x
    def fit_transform(
        self, texts: Any, y: Any = None, *, embeddings: Any = None, client: Any = None
    ) -> Array:
        """What a `Pipeline` calls, with the targets of its last step."""
        documents = as_documents(texts)
        labels = None if _is_target_only(y) else y
        self.fit(documents, labels, embeddings=embeddings, client=client)
        return self.predict_proba(documents, embeddings=embeddings)

    @_also_x
    def predict(self, texts: Any, *, embeddings: Any = None, client: Any = None) -> Array:
        """Each text's topic id; -1 for one that is empty or fits no topic."""
        documents = self._later(texts)
        with workers_at(client) as workers:
            return self.model_.label(documents, _vectors(embeddings, documents), workers).topics

    @_also_x
    def predict_proba(self, texts: Any, *, embeddings: Any = None) -> Array:
        """Each text's weights over the topics, which sum to one. Columns follow `classes_`."""
        documents = self._later(texts)
        return self.model_.probabilities(documents, _vectors(embeddings, documents))

    @_also_x
    def transform(self, texts: Any) -> Array:
        """`predict_proba`, for a step inside a `Pipeline`."""
        return self.predict_proba(texts)

    @property
    def mentions(self) -> Callable[..., Any]:
        """`mentions(texts)` gives the table of `mention_table` for any texts.

        The parameter of this name is read with `get_params`.
        """
        return self._mentions_in

    @mentions.setter
    def mentions(self, value: Any) -> None:
        self.__dict__["mentions"] = value

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(super().get_params(deep)) | {"mentions": vars(self)["mentions"]}

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array([self.model_.tree.names[topic] for topic in self.classes_], object)

    @property
    def topics_(self) -> tuple[Topic, ...]:
        """Largest first."""
        return (
            self.result_.topics
            if hasattr(self, "result_")
            else self.model_.counts.topics(self.model_.tree)
        )

    @property
    def classes_(self) -> Array:
        """The topic ids, ascending."""
        return np.array(sorted(self.model_.tree.names), np.int64)

    @property
    def labels_(self) -> Array:
        return self.result_.labelling.topics

    @property
    def confidence_(self) -> Array:
        return self.result_.labelling.main["confidence"].copy()

    def document_table(self) -> Any:
        """`documents.csv` as an Arrow table; `.to_pandas()` makes it a DataFrame."""
        return self.result_.labelling.document_table()

    def mention_table(self) -> Any:
        """`mentions.csv`: each mention with its quote and its tone."""
        return self.result_.labelling.mention_table()

    def code_table(self) -> Any:
        """`codes.csv`: a column of 0 and 1 for each topic."""
        return self.result_.labelling.code_table()

    def agreement_tables(self) -> dict[str, Any]:
        """The agreement with the coded rows, and the rows to check next, if fitted with `coded`."""
        return agreement_tables(self.result_)

    def topic_table(self) -> Any:
        return topics_of(self.result_ if hasattr(self, "result_") else self.model_)

    def trend_tables(self) -> dict[str, Any]:
        """The topics over time, if fitted with `date`."""
        return trend_tables(self.result_)

    def group_table(self) -> Any:
        """Where each group differs from the rest, if fitted with `groups`."""
        return group_tables(self.result_).get("groups")

    def score_table(self) -> Any:
        """Which topics go with higher or lower scores, if fitted with `score`."""
        return score_tables(self.result_).get("scores")

    def findings(self) -> list[Finding]:
        """What the tables support, as a few sentences."""
        return find_findings(self.result_)

    def methods_paragraph(self) -> str:
        return methods_paragraph(self.result_)

    def report(self, path: Place, *, text: bool = True, overwrite: bool = False) -> Path:
        """Write the report, as a page or an .xlsx workbook. `text=False` leaves the documents out.

        An earlier page from this method is replaced; any other file needs `overwrite`.
        """
        export_report(self.result_, Path(path), text=text, overwrite=overwrite)
        return Path(path)

    def plot(self, kind: str = "map", column: str | None = None) -> Any:
        """A matplotlib figure: map, topics, tones, scores, trends, volume or groups."""
        return plot(self.result_, kind, column)

    def save(self, folder: Place, *, overwrite: bool = False) -> None:
        """Write what `gistmap cluster` writes: tables, report, model and the documents' store.

        A folder with edits needs `overwrite`, unless it is as this model last loaded or saved it.
        """
        run, place = self._run, Path(folder).resolve()
        since = self._revisions.get(place)
        self._revisions[place] = save_run(run, Path(folder), since, overwrite=overwrite)

    @classmethod
    def load(
        cls,
        folder: Place,
        *,
        encoder: Place | Encoder | None = None,
        wikipedia: Place | None = None,
    ) -> Self:
        """Open a saved run, or its `model` folder alone, which is enough to predict.

        `encoder` is your own if the run used one, or the place of an encoder that has moved.
        """
        folder, places = Path(folder), (path_as_text(encoder), path_as_text(wikipedia))
        opened = OpenRun(folder, *places) if has_documents(folder) else None
        fitted = opened.run if opened else open_model(folder, *places)
        model = fitted.result if isinstance(fitted, Run) else fitted
        stored = model.settings.flat()
        stored["params"] = stored["params"] or None
        loaded = cls(
            stored["n_topics"] or "auto",
            encoder=encoder or stored["encoder"],
            seed_topics=getattr(model, "seeds", None) or None,
            wikipedia=model.featurizer.knowledge.wikipedia,
            random_state=stored["seed"],
            mentions=stored["mentions"],
            score=stored["scores"] or None,
            **{name: stored[name] for name in _SAME_NAMES},
        )
        loaded._revisions = {folder.resolve(): opened.revision} if opened else {}
        return loaded._holding(fitted)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        if not hasattr(self, "result_"):
            return {"text/plain": repr(self)}
        return {"text/plain": repr(self), "text/html": notebook_html(self.result_)}

    def _repr_html_(self) -> str | None:
        return self._repr_mimebundle_().get("text/html")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _mentions_in(self, texts: Any, *, client: Any = None) -> Any:
        with workers_at(client) as workers:
            return self.model_.label(self._later(texts), None, workers).mention_table()

    def _later(self, texts: Any) -> Documents:
        """Of a table, the columns that the fit read: detection would differ with the batch."""
        if is_table(texts):
            return from_table(texts, Choice(prefer_text=self.model_.text_columns))
        return as_documents(texts)

    def _settings(self) -> Settings:
        given = {name: getattr(self, name) for name in _SAME_NAMES}
        plain = {
            "n_topics": None if self.n_topics == "auto" else self.n_topics,
            "params": dict(self.params or {}),
            "encoder": chosen_encoder(self.encoder)[0],
            "stop_words": _several(self.stop_words),
            "groups": _several(self.groups),
            "scores": _several(self.score),
            "assign_all": bool(self.assign_all),
            "mentions": None if (asked := vars(self)["mentions"]) == "auto" else asked,
            "wikipedia": path_as_text(self.wikipedia),
            "wordnet": path_as_text(self.wordnet),
            "seed": _seed(self.random_state),
        }
        return Settings().changed(**given | plain)

    def _known(self, documents: Documents, y: Any) -> tuple[Seed, ...]:
        names = [] if y is None else label_names(y, len(documents))
        # A Pipeline or a grid search hands every step the targets, whatever they are.
        is_measure = any(re.fullmatch(r"-?\d+\.\d+(e-\d+)?", name) for name in names)
        too_fine = len(set(names)) > max(len(names) // 2, 20)
        has_number = self.n_topics not in ("auto", None)
        if names and all(names) and (has_number or is_measure or too_fine):
            log.info("y labels every text, so it is taken as a later step's target, and not used.")
            return ()
        return seeds_from_labels(names, documents.texts) if names else ()


_SAME_NAMES = (
    "method", "params", "language", "detail", "stop_words", "assign_all", "wordnet",
    "only_seeds", "coded", "date", "date_order", "groups", "sample", "effort",
)  # fmt: skip


def _is_target_only(y: Any) -> bool:
    """Several columns, or the two classes -1 and 1, of which the first would pass for unknown."""
    values = np.asarray(y, object)
    return values.ndim > 1 or set(map(str, values.flat)) in ({"-1", "1"}, {"-1.0", "1.0"})


def _seed(random_state: Any) -> Any:
    if isinstance(random_state, np.random.RandomState):
        return random_state.randint(2**31 - 1)
    return 0 if random_state is None else random_state


def _vectors(embeddings: Any, documents: Documents) -> Array | None:
    return None if embeddings is None else as_vectors(embeddings, len(documents))


def _several(values: Iterable[str] | None) -> tuple[str, ...]:
    if values is None:
        return ()
    if isinstance(values, str):
        return (values,)
    return tuple(sorted(values) if isinstance(values, set | frozenset) else values)
