"""Writing a prepared encoder: a flat folder with a tokenizer, an ONNX graph and its settings."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from gistmap.progress import log
from gistmap.views.encoder.compile import Transformer, load_weights
from gistmap.views.encoder.runtime import OnnxEncoder
from gistmap.views.encoder.settings import Model
from gistmap.views.encoder.sources import parsing

# Int8 graphs go wrong on punctuation, numbers and very short texts first, so these are varied.
_CHECK_TEXTS = [
    "Yes",
    "no comment.",
    "Why???",
    "battery life",
    "Order #48213-B, 3 x 19.99",
    "I can't log in, and the reset link has expired.",
    "The room was clean, but the street outside was loud until two. We would not stay again.",
    "SHARES FALL 4.5% AS CENTRAL BANK HOLDS RATES",
    "TypeError: f(x) takes 1 argument (2 given), see http://example.com/a?b=c",
    "Effects of dietary sodium on renal function in rats: a randomised trial",
    "lol that goal was unreal :) @sam #derby",
    "Die Lieferung kam zu spät, und niemand ging ans Telefon.",
    "Доставка опоздала. 送货太慢了。",
    "Dear all, the council met on Monday to discuss the new bridge. After a long debate, it "
    "put off the vote until the engineers' report arrives; that is expected in May. Thanks, Jo",
]
_BERT_NORMALIZER_KEYS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}


def prepare(model: Model, folder: Path, *, basic: bool) -> None:
    """Fill `folder`. A `basic` model keeps the default token counts and an unchecked graph."""
    settings = model.settings
    (folder / "tokenizer.json").write_text(json.dumps(_tokenizer(model)), "utf-8")
    for number, path in model.layer_weights.items():
        np.savez(folder / f"layer{number}.npz", allow_pickle=False, **load_weights(path))
    encoder = OnnxEncoder(folder, settings)
    prompt, settings.prompt = settings.prompt, ""
    special, one_word, prompted = encoder.piece_ids(["", "a", prompt], settings.max_pieces)
    if not basic:
        opening = sum(left == right for left, right in zip(special, one_word, strict=False))
        settings.closing_pieces = len(special) - opening
    if prompt:
        if len(prompted) >= settings.max_pieces:
            raise ValueError(f"its prompt fills all {settings.max_pieces} tokens that it can read")
        settings.prompt, settings.prompt_pieces = prompt, len(prompted) - settings.closing_pieces
    check_ids = encoder.piece_ids(_CHECK_TEXTS, settings.max_pieces)

    if model.graph:
        model.graph.save(folder, model.graph_data)
    else:
        transformer = Transformer(model.weights, model.config, settings.first_position)
        np.save(folder / "table.npy", transformer.table)
        np.save(folder / "positions.npy", transformer.positions)
        settings.precision, graph = transformer.compile(
            special, [] if basic else check_ids, encoder.pooled
        )
        (folder / "model.onnx").write_bytes(graph)
        log.debug("Compiled the encoder to %s", settings.precision)
    vectors = encoder.run(np.array(check_ids[:1]))  # also fails now if the model cannot run
    if not np.isfinite(vectors).all():
        raise ValueError("its vectors hold NaN or infinity")
    _, settings.width = vectors.shape
    (folder / "encoder.json").write_text(json.dumps(asdict(settings)), "utf-8")


def _tokenizer(model: Model) -> dict[str, Any]:
    """`tokenizer.json` without padding or truncation, and with the other files' overrides."""
    with parsing(model.tokenizer):
        tokenizer = dict(json.loads(model.tokenizer.read_bytes()))
    normalizer, config = tokenizer.get("normalizer") or {}, model.tokenizer_config
    is_generic = config.get("tokenizer_class") in ("PreTrainedTokenizerFast", "TokenizersBackend")
    if normalizer.get("type") == "BertNormalizer" and not is_generic:
        normalizer |= {
            new: config[old] for old, new in _BERT_NORMALIZER_KEYS.items() if old in config
        }
    if model.lower_case:
        steps = [{"type": "Lowercase"}, *filter(None, [normalizer])]
        tokenizer["normalizer"] = {"type": "Sequence", "normalizers": steps}
    return tokenizer | {"padding": None, "truncation": None}
