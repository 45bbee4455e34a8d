"""Checking a run's settings and choosing how its texts are read, before the long work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path

import numpy as np

from gistmap.arrays import Array
from gistmap.errors import GistmapError
from gistmap.methods.recipe import Method
from gistmap.methods.table import find_method, parameters_for
from gistmap.parallel import HERE, Workers
from gistmap.progress import log
from gistmap.text.detection import detect, looks_english
from gistmap.text.language import check_language, language_name
from gistmap.text.noise import Cleaner
from gistmap.text.scan import UNSPACED_RUN
from gistmap.topics.assigning.reader import CUSTOM, EncoderRecord, Reader, as_vectors
from gistmap.topics.changing.model_names import LanguageModel
from gistmap.topics.model import Model
from gistmap.topics.seeding.seeds import Seed
from gistmap.topics.settings import Settings
from gistmap.views.encoder import MULTILINGUAL, Encoder, load_encoder, preload_multilingual

DETAILS = ("coarse", "normal", "fine")
MOST_TOPICS = 2000
_LEAST_SAMPLE = 100


@dataclass(frozen=True, eq=False)
class Encoded:
    """An earlier run's model, and the vectors of the texts that it has seen."""

    model: Model
    vectors: Array


@dataclass(frozen=True, eq=False)
class Supplies:
    """What a caller may bring to a run, beside its settings."""

    encoder: Encoder | None = None
    embeddings: Array | None = None
    """A row for each document."""
    cache: Path | None = None
    """A folder that keeps vectors between runs."""
    encoded: Encoded | None = None
    seeds: tuple[Seed, ...] = ()
    namer: LanguageModel | None = None
    workers: Workers = HERE
    copies: Array | None = None
    """How many documents each one stands for, if they are drawn from a larger corpus."""


def checked(settings: Settings) -> Settings:
    """The settings in their plain form, or an error that names the bad one."""
    method, k, seed = find_method(settings.method), settings.n_topics, settings.seed
    if k is not None and not (_is_whole(k) and 1 <= k <= MOST_TOPICS):
        raise GistmapError(f"The number of topics must be from 1 to {MOST_TOPICS:,}, not {k!r}.")
    if not _is_whole(seed) or not 0 <= seed < 2**32:
        raise GistmapError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    if settings.detail not in DETAILS:
        raise GistmapError(f"The detail must be coarse, normal or fine, not {settings.detail!r}.")
    if k is not None and settings.detail != "normal":
        raise GistmapError("Give either the number of topics or a level of detail, not both.")
    if not _is_whole(settings.sample) or settings.sample < max(_LEAST_SAMPLE, k or 0):
        raise GistmapError(
            f"The sample must be a number of texts, at least {max(_LEAST_SAMPLE, k or 0):,}; "
            f"not {settings.sample!r}."
        )
    if method.needs_wikipedia and not settings.wikipedia:
        raise GistmapError(
            f"The method {method.name} needs --wikipedia PACK. Make a pack with `gistmap wikipedia "
            "download simplewiki` and `gistmap wikipedia build DUMP -o PACK`."
        )
    return replace(
        settings,
        n_topics=None if k is None else int(k),
        seed=int(seed),
        sample=int(settings.sample),
        method=method.name,
        params=parameters_for(method, settings.params),
        language=check_language(settings.language) if settings.language else None,
        wordnet=settings.wordnet and str(Path(settings.wordnet).resolve()),
        wikipedia=settings.wikipedia and str(Path(settings.wikipedia).resolve()),
    )


def anticipate(texts: Sequence[str], settings: Settings, supplies: Supplies) -> None:
    """Detecting a language and loading its encoder each take half a second, so they overlap."""
    is_default = (settings.method, settings.encoder, settings.language) == ("default", "auto", None)
    is_ours = supplies.encoder is None and supplies.embeddings is None
    if is_default and is_ours and not looks_english(texts[:100]):
        preload_multilingual()


def make_reader(
    cleaner: Cleaner, cleaned: Sequence[str], settings: Settings, supplies: Supplies
) -> Reader:
    method = find_method(settings.method)
    language = settings.language or detect(cleaned).code
    log.info("Language: %s", language_name(language))
    english = language.split("+")[0] == "en"
    if method.needs_english and not english:
        raise GistmapError(
            f"The method {method.name} uses WordNet, which is English, and these texts are "
            f"{language_name(language)}. Choose another method, or give --language en."
        )
    if settings.wordnet:
        from gistmap.knowledge.wordnet import load_lexicon

        load_lexicon(settings.wordnet)
    pack = _pack_identity(settings.wikipedia, language)
    encoder = _encoder(method, settings, supplies, language, cleaned)
    senses = english and encoder is None and (method.needs_english or method.uses_encoder)
    return Reader(
        language,
        settings.stop_words,
        cleaner,
        encoder,
        senses,
        settings.wordnet,
        settings.wikipedia,
        pack,
        supplies.encoder,
        supplies.cache,
    )


def _pack_identity(path: str | None, language: str) -> str | None:
    if path is None:
        return None
    from gistmap.knowledge.wikipedia import open_pack

    pack = open_pack(path)
    pack.require_language(language)
    return pack.identity


def _encoder(
    method: Method, settings: Settings, supplies: Supplies, language: str, texts: Sequence[str]
) -> EncoderRecord | None:
    own = supplies.embeddings is not None or supplies.encoder is not None
    if not method.uses_encoder:
        if own or settings.encoder not in ("auto", "none"):
            raise GistmapError(
                f"The method {method.name} uses no encoder or embeddings. "
                "Leave them out, or use the default method."
            )
        return None
    if supplies.embeddings is not None:
        return EncoderRecord(CUSTOM, None, supplies.embeddings.shape[1], 0)
    if supplies.encoder is not None:
        width = as_vectors(supplies.encoder.encode(list(texts[:1])), 1).shape[1]
        return EncoderRecord(CUSTOM, None, width, 0)
    if settings.encoder == "none":
        return None
    encoder = load_encoder(settings.encoder, language)
    return EncoderRecord(
        encoder.name, encoder.revision, encoder.width, *_reading(encoder.name, texts)
    )


def _reading(encoder: str, texts: Sequence[str]) -> tuple[int, bool]:
    """The word view reads whole texts, so the encoder needs only openings: longer ones when few."""
    # The multilingual model is twice as deep, and cuts words into more pieces.
    many, budget = (600, 30_000) if encoder == MULTILINGUAL else (3000, 100_000)
    if len(texts) > many and np.median([_words_in(text[:400]) for text in texts[:500]]) > 24:
        return 28, True
    return int(np.clip(budget // len(texts) // 16 * 16, 48, 128)), False


def _words_in(text: str) -> float:
    """Where a script has no spaces, two characters pass for a word."""
    return len(text.split()) + sum(map(len, UNSPACED_RUN.findall(text))) / 2


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
