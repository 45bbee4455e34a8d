"""Finding an encoder: prepared earlier, in a folder, or on the Hugging Face Hub."""

import functools
import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from threading import Thread
from typing import Any

from gistmap.errors import GistmapError
from gistmap.progress import log
from gistmap.views.encoder.runtime import OnnxEncoder

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISIONS = {
    ENGLISH: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_PREPARATION = 1  # raise it when a prepared folder's contents change
_WEIGHTS = "model.safetensors"
_GRAPHS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx")
_POOLING = "1_Pooling/config.json"
_CURE = "Give a folder that holds the model with --encoder FOLDER, or use --encoder none."


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gistmap"
    return Path(os.environ.get("GISTMAP_CACHE") or usual)


def load_encoder(name: str, language: str = "en", revision: str | None = None) -> OnnxEncoder:
    """`name` is `auto`, a folder, or a Hub model. Only a model's first use makes a request."""
    if name == "auto":
        name = ENGLISH if language == "en" else MULTILINGUAL
    local = Path(name).expanduser()
    if local.is_dir():
        with _model_file(local).open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if revision not in (None, found):
            raise GistmapError(
                f"{name} is not the encoder that these topics were made with. "
                "Name that one, or cluster again."
            )
        return _prepared(cache_folder(), str(local.resolve()), found, local)
    if f"sentence-transformers/{name}" in _REVISIONS:
        name = f"sentence-transformers/{name}"  # as BERTopic's users write it
    return _prepared(cache_folder(), name, revision or _REVISIONS.get(name), None)


def preload_multilingual() -> None:
    """Start loading its large tokenizer, if the model is on this machine already."""
    if _folder(cache_folder(), MULTILINGUAL, _REVISIONS[MULTILINGUAL]).is_dir():
        Thread(target=load_encoder(MULTILINGUAL).piece_ids, args=([""], 2)).start()


def _folder(cache: Path, name: str, revision: str) -> Path:
    label = hashlib.sha256(name.encode()).hexdigest()[:12]
    return cache / f"encoders-{_PREPARATION}" / label / revision[:40]


@functools.lru_cache(maxsize=4)
def _prepared(cache: Path, name: str, revision: str | None, local: Path | None) -> OnnxEncoder:
    folder_for = functools.partial(_folder, cache, name)
    # Without a revision, any that we hold will do.
    held = sorted(folder_for("").glob(f"{(revision or '[!.]*')[:40]}/encoder.json"))
    if held:
        return OnnxEncoder(held[0].parent)
    source = local or _download(name, revision)
    revision = revision or source.name
    try:
        _prepare(source, folder_for(revision), name, revision)
    except OSError as error:
        raise GistmapError(
            f"Cannot prepare the encoder in {cache}: {error}. "
            "Set GISTMAP_CACHE to a folder that you can write to."
        ) from error
    return OnnxEncoder(folder_for(revision))


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    def get(file: str) -> Path:
        return Path(hf_hub_download(name, file, revision=revision))

    def get_first(*files: str) -> None:
        for file in files:
            try:
                get(file)
                return
            except EntryNotFoundError:
                continue

    log.info("Fetching the encoder %s (first use only)", name)
    try:
        folder = get("config.json").parent
        get("tokenizer.json")
        get_first(_POOLING)
        get_first(*_model_names(folder))
    except Exception as error:  # the Hub client raises its HTTP library's errors too
        cause = type(error).__name__
        raise GistmapError(
            f"The encoder {name} is not a folder here, and could not be fetched from the "
            f"Hugging Face Hub ({cause}), where names have the form OWNER/MODEL. {_CURE}"
        ) from error
    return folder


def _model_names(folder: Path) -> tuple[str, ...]:
    """The files that could serve, best first. We compile BERT models ourselves."""
    config = _json(folder / "config.json")
    plain_bert = (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
    return (_WEIGHTS, *_GRAPHS) if plain_bert else _GRAPHS


def _model_file(folder: Path) -> Path:
    present = [folder / name for name in _model_names(folder) if (folder / name).is_file()]
    if not present or not all((folder / n).is_file() for n in ("tokenizer.json", "config.json")):
        raise GistmapError(
            f"{folder} is not an encoder: it needs config.json, tokenizer.json, and either "
            f"onnx/model.onnx or a BERT model's {_WEIGHTS}. {_CURE}"
        )
    return present[0]


def _prepare(source: Path, target: Path, name: str, revision: str) -> None:
    model, config = _model_file(source), _json(source / "config.json")
    pooling = _json(source / _POOLING)
    facts = {
        "name": name,
        "revision": revision,
        "compiled": model.name == _WEIGHTS,
        "pooling": "first" if pooling.get("pooling_mode_cls_token") else "mean",
        "width": config.get("hidden_size", config.get("dim")),
        "max_pieces": config.get("max_position_embeddings", 512) - 2,
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        draft = Path(scratch) / "encoder"
        draft.mkdir()
        tokenizer = _json(source / "tokenizer.json") | {"padding": None, "truncation": None}
        (draft / "tokenizer.json").write_text(json.dumps(tokenizer), "utf-8")
        (draft / "encoder.json").write_text(json.dumps(facts), "utf-8")
        try:
            _add_model(model, config, draft)
        except OSError:
            raise
        except Exception as error:  # each of three libraries has its own kinds
            raise GistmapError(f"Cannot run the encoder {name}: {error}. {_CURE}") from error
        if not target.exists():  # another run may have prepared it meanwhile
            draft.rename(target)


def _add_model(model: Path, config: dict[str, Any], draft: Path) -> None:
    encoder = OnnxEncoder(draft)
    if encoder.facts["compiled"]:
        from gistmap.views.encoder.compile import compile_bert

        compile_bert(model, config, encoder.piece_ids([""], 2)[0], draft)
    else:
        shutil.copyfile(model, draft / "model.onnx")
    encoder.encode(["A first text, to fail now if the model cannot run."])


def _json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text("utf-8"))) if path.is_file() else {}
    except ValueError as error:
        raise GistmapError(f"{path} is damaged ({error}). {_CURE}") from error
