"""Finding an encoder: prepared earlier, in a folder, or on the Hugging Face Hub.

An encoder's revision is `VERSION+2`, or `VERSION+2+PROMPT` if the caller set a prompt. VERSION is
the Hub commit, or a digest of a folder's files, and 2 stands for the rules of `read_model`. A bare
VERSION stands for `read_basic_model`: the default encoders have one, and so do runs of 0.2.0.
"""

import functools
from pathlib import Path
from threading import Thread

from gistmap.errors import GistmapError
from gistmap.progress import log
from gistmap.views.encoder.runtime import OnnxEncoder
from gistmap.views.encoder.settings import read_basic_model, read_model
from gistmap.views.encoder.sources import DamagedFile, HubSource, Source, file_digest
from gistmap.views.encoder.store import build, cache_folder, file_stamp, is_intact, prepared_folder

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MPNET, E5 = "sentence-transformers/all-mpnet-base-v2", "intfloat/e5-small-v2"
_COMMITS = {
    ENGLISH: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    MPNET: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    E5: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
}
_RULES = "2"


def load_encoder(
    name: str, language: str = "en", revision: str | None = None, *, prompt: str | None = None
) -> OnnxEncoder:
    """Load `auto`, a folder, or a Hub model. Only a model's first use makes a request.

    `prompt` goes before every text, in place of the model's default prompt. An earlier encoder's
    `revision` gives the same vectors again, with its prompt.
    """
    if name == "auto":
        name = ENGLISH if language == "en" else MULTILINGUAL
    local = Path(name).expanduser()
    if not local.is_dir() and f"sentence-transformers/{name}" in _COMMITS:
        name = f"sentence-transformers/{name}"  # as BERTopic's users write it
    if revision is not None:
        version, _, options = revision.partition("+")
    elif prompt is not None:
        version, options = None, f"{_RULES}+{prompt}"
    else:
        version, options = None, "" if name in (ENGLISH, MULTILINGUAL) else _RULES
    if options.partition("+")[0] not in ("", _RULES):
        raise GistmapError("These topics were made by a newer gistmap. Upgrade it.")
    if not local.is_dir():
        return _from_hub(cache_folder(), name, version or _COMMITS.get(name), options)
    files = [path for depth in ("*", "*/*") for path in local.glob(depth) if path.is_file()]
    stamps = frozenset((path, file_stamp(path)) for path in files)
    return _from_folder(cache_folder(), str(local.resolve()), version, options, stamps)


def preload_multilingual() -> None:
    """Start loading its large tokenizer, if the model is on this machine already."""
    if prepared_folder(cache_folder(), _key(MULTILINGUAL, ""), _COMMITS[MULTILINGUAL]).is_dir():
        Thread(target=load_encoder(MULTILINGUAL).piece_ids, args=([""], 2)).start()


@functools.lru_cache(maxsize=4)
def _from_folder(
    cache: Path, name: str, version: str | None, options: str, _stamps: object
) -> OnnxEncoder:
    """`_stamps` change with the folder's files, which are hashed again only then."""
    return _from_source(cache, Source(name), version, options)


@functools.lru_cache(maxsize=4)
def _from_hub(cache: Path, name: str, commit: str | None, options: str) -> OnnxEncoder:
    # Without a commit, any that we hold will do.
    versions = prepared_folder(cache, _key(name, options), "")
    held = sorted(versions.glob((commit or "[!.]*")[:40]))
    if folder := next(filter(is_intact, held), None):
        return _opened(folder, options)
    log.info("Fetching the encoder %s (first use only)", name)
    try:
        return _from_source(cache, HubSource(name, commit), None, options)
    except DamagedFile:
        log.info("Fetching it again, as a downloaded file is damaged")
        return _from_source(cache, HubSource(name, commit, force_download=True), None, options)


def _from_source(cache: Path, source: Source, expected: str | None, options: str) -> OnnxEncoder:
    """Read the model, check that it has the `expected` version, and prepare it if need be."""
    _, has_prompt, prompt = options.partition("+")
    with source.explaining_errors():
        if options:
            model = read_model(source, prompt if has_prompt else None)
            version = source.version()
        else:
            model = read_basic_model(source)
            is_hub = isinstance(source, HubSource)
            version = source.version() if is_hub else file_digest(model.weights)
        if expected not in (None, version):
            raise GistmapError(
                f"{source.name} is not the encoder that these topics were made with: its weights "
                "or its settings differ. Name that one, or cluster again."
            )
        folder = prepared_folder(cache, _key(source.name, options), version)
        if not is_intact(folder):
            from gistmap.views.encoder.prepare import prepare

            model.settings.name = source.name
            model.settings.revision = f"{version}+{options}" if options else version
            build(folder, functools.partial(prepare, model, basic=not options))
    return _opened(folder, options)


def _opened(folder: Path, options: str) -> OnnxEncoder:
    encoder = OnnxEncoder(folder)
    if not options and encoder.name not in (ENGLISH, MULTILINGUAL):
        log.warning(
            "These topics come from gistmap 0.2.0 or earlier, which ignored most settings of %s. "
            "New texts are encoded in the same way. Cluster again to follow its settings.",
            encoder.name,
        )
    return encoder


def _key(name: str, options: str) -> str:
    return f"{name}\n{options}"
