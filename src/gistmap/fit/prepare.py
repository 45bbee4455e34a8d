"""Checking a run's settings and choosing how its texts are read, before the long work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.features.featurizer import CUSTOM, EncoderRecord, Featurizer, as_vectors
from gistmap.fit.encoders import main_encoder
from gistmap.mentions.detect import has_several_subjects
from gistmap.methods.effort import EFFORTS
from gistmap.methods.recipe import Method
from gistmap.methods.table import find_method, parameters_for
from gistmap.model.model import Model
from gistmap.model.settings import MOST_TOPICS, Clustering, FeatureSettings, Settings
from gistmap.naming.llm import LanguageModel
from gistmap.parallel import HERE, Workers
from gistmap.progress import log
from gistmap.seeds.seed import Seed, check_seeds
from gistmap.text.detection import detect, looks_english
from gistmap.text.language import check_language, language_name
from gistmap.text.noise import Cleaner
from gistmap.views.encoder import Encoder, preload_multilingual
from gistmap.views.sources import Knowledge

DETAILS = ("coarse", "normal", "fine")
_LEAST_SAMPLE = 100
_CLAUSE_PIECES = 64


@dataclass(frozen=True, eq=False)
class EarlierRun:
    """An earlier run's model, and the vectors of the texts that it has seen."""

    model: Model
    vectors: Array


@dataclass(frozen=True, eq=False)
class Resources:
    """What a caller may bring to a run, beside its settings."""

    encoder: Encoder | None = None
    embeddings: Array | None = None
    """A row for each document."""
    cache: Path | None = None
    """A folder that keeps vectors between runs."""
    earlier: EarlierRun | None = None
    seeds: tuple[Seed, ...] = ()
    namer: LanguageModel | None = None
    workers: Workers = HERE
    copies: Array | None = None
    """How many documents each one stands for, if they are drawn from a larger corpus."""


def checked(settings: Settings) -> Settings:
    """The settings in their plain form, or an error that names the bad one."""
    clustering, features = settings.clustering, settings.features
    method, k, seed = find_method(clustering.method), clustering.n_topics, clustering.seed
    if k is not None and not (_is_whole(k) and 1 <= k <= MOST_TOPICS):
        raise GistmapError(f"The number of topics must be from 1 to {MOST_TOPICS:,}, not {k!r}.")
    if not _is_whole(seed) or not 0 <= seed < 2**32:
        raise GistmapError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    if clustering.mentions not in (None, True, False):
        raise GistmapError(f'mentions must be True, False or "auto", not {clustering.mentions!r}.')
    if clustering.detail not in DETAILS:
        raise GistmapError(f"The detail must be coarse, normal or fine, not {clustering.detail!r}.")
    if features.effort not in tuple(EFFORTS):
        raise GistmapError(f"The effort must be low, normal or high, not {features.effort!r}.")
    if k is not None and clustering.detail != "normal":
        raise GistmapError("Give either the number of topics or a level of detail, not both.")
    if not _is_whole(clustering.sample) or clustering.sample < max(_LEAST_SAMPLE, k or 0):
        raise GistmapError(
            f"The sample must be a number of texts, at least {max(_LEAST_SAMPLE, k or 0):,}; "
            f"not {clustering.sample!r}."
        )
    if method.needs_wikipedia and not features.wikipedia:
        raise GistmapError(
            f"The method {method.name} needs --wikipedia PACK. Make a pack with `gistmap wikipedia "
            "download simplewiki` and `gistmap wikipedia build DUMP -o PACK`."
        )
    return settings.changed(
        n_topics=None if k is None else int(k),
        seed=int(seed),
        sample=int(clustering.sample),
        method=method.name,
        params=parameters_for(method, clustering.params),
        language=check_language(features.language) if features.language else None,
        wordnet=features.wordnet and str(Path(features.wordnet).resolve()),
        wikipedia=features.wikipedia and str(Path(features.wikipedia).resolve()),
    )


def check_codebook(settings: Clustering, seeds: Sequence[Seed], *, is_coded: bool) -> None:
    check_seeds(seeds, settings.n_topics or MOST_TOPICS)
    if settings.only_seeds and not seeds:
        raise GistmapError("--only-seeds needs a codebook. Give --seed-topics FILE or --coded COL.")
    if settings.only_seeds and settings.n_topics:
        raise GistmapError(
            "With --only-seeds the codebook sets the number of topics. Leave -k out."
        )
    if settings.mentions is False and (is_coded or settings.only_seeds):
        raise GistmapError(
            "--coded and --only-seeds code each part of a document. Leave --no-mentions out."
        )


def wants_mentions(
    settings: Clustering,
    texts: Sequence[str],
    featurizer: Featurizer,
    resources: Resources,
    *,
    is_coded: bool,
) -> bool:
    """Whether a document may have several topics: as asked, or else as the texts suggest."""
    is_asked = settings.mentions or is_coded or settings.only_seeds
    if resources.embeddings is not None and is_asked:
        raise GistmapError(
            "Mentions and codes need a vector for each part of a document. "
            "Give your encoder as encoder=, in place of embeddings."
        )
    if is_asked or settings.mentions is False or resources.embeddings is not None:
        return bool(is_asked)
    if has_several_subjects(texts, featurizer.language, featurizer.encode_phrases):
        log.info(
            "Several subjects in a document: each part gets a topic (--no-mentions: one for all)"
        )
        return True
    log.info("One subject in a document (--mentions gives each part a topic)")
    return False


def for_clauses(featurizer: Featurizer) -> Featurizer:
    """With an encoder that reads a clause whole."""
    record = featurizer.encoder
    record = record and replace(record, pieces=record.pieces and _CLAUSE_PIECES, condensed=False)
    return replace(featurizer, encoder=record)


def preload_encoder(
    texts: Sequence[str], method: str, settings: FeatureSettings, resources: Resources
) -> None:
    """Detecting a language and loading its encoder each take half a second, so they overlap."""
    is_default = (method, settings.encoder, settings.language) == ("default", "auto", None)
    is_ours = resources.encoder is None and resources.embeddings is None
    if is_default and is_ours and settings.effort != "low" and not looks_english(texts[:100]):
        preload_multilingual()


def make_featurizer(
    cleaner: Cleaner,
    cleaned: Sequence[str],
    method: Method,
    settings: FeatureSettings,
    resources: Resources,
) -> Featurizer:
    """Choose the language and the encoder for some cleaned texts."""
    language = settings.language or detect(cleaned).code
    log.info("Language: %s", language_name(language))
    english = language.split("+")[0] == "en"
    if method.needs_english and not english:
        raise GistmapError(
            f"The method {method.name} uses WordNet, which is English, and these texts are "
            f"{language_name(language)}. Choose another method, or give --language en."
        )
    knowledge = _knowledge(settings.wordnet, settings.wikipedia, language)
    encoder = _encoder(method, settings, resources, language, cleaned)
    senses = english and encoder is None and (method.needs_english or method.uses_encoder)
    return Featurizer(
        language,
        settings.stop_words,
        cleaner,
        encoder,
        senses,
        knowledge,
        resources.encoder,
        resources.cache,
    )


def _knowledge(wordnet: str | None, wikipedia: str | None, language: str) -> Knowledge:
    """Opened now, so that a bad file fails before the long work."""
    knowledge = Knowledge(wordnet, wikipedia)
    knowledge.sources(senses=bool(wordnet))
    if not wikipedia:
        return knowledge
    knowledge.pack.require_language(language)
    return replace(knowledge, pack_identity=knowledge.pack.identity)


def _encoder(
    method: Method,
    settings: FeatureSettings,
    resources: Resources,
    language: str,
    texts: Sequence[str],
) -> EncoderRecord | None:
    own = resources.embeddings is not None or resources.encoder is not None
    if not method.uses_encoder:
        if own or settings.encoder not in ("auto", "none"):
            raise GistmapError(
                f"The method {method.name} uses no encoder or embeddings. "
                "Leave them out, or use the default method."
            )
        return None
    if resources.embeddings is not None:
        return EncoderRecord(CUSTOM, None, resources.embeddings.shape[1], 0)
    if resources.encoder is not None:
        width = as_vectors(resources.encoder.encode(list(texts[:1])), 1).shape[1]
        return EncoderRecord(CUSTOM, None, width, 0)
    if settings.encoder == "none":
        return None
    return main_encoder(settings.encoder, settings.effort, language, texts)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
