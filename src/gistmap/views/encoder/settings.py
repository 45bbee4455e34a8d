"""Reading a model's configuration files, in sentence-transformers' old and new formats."""

from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname, join
from typing import TYPE_CHECKING, Any

from gistmap.views.encoder.pooling import ACTIVATIONS, POOLINGS
from gistmap.views.encoder.runtime import SENTENCE_OUTPUT, Settings
from gistmap.views.encoder.sources import Source

if TYPE_CHECKING:
    from gistmap.views.encoder.graphs import ExportedGraph

_WEIGHTS = "model.safetensors"
_GRAPHS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx")
_TOKEN_OUTPUTS = ("last_hidden_state", "token_embeddings")
_ROBERTAS = ("roberta", "xlm-roberta", "camembert", "mpnet")  # positions start after the pad id
_POOLING_FLAGS = {  # the old format, in the order in which the modes are joined
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_TRANSFORMER_CONFIGS = [
    f"sentence_{family}_config.json"
    for family in ("bert", "roberta", "distilbert", "camembert", "albert", "xlm-roberta", "xlnet")
]
_PLAIN_TEXT = {"text": {"method": "forward", "method_output_name": "last_hidden_state"}}
_ONLY_VALUES = {  # settings that are refused unless they are empty or have this value
    "model_type": "SentenceTransformer",
    "transformer_task": "feature-extraction",
    "modality_config": _PLAIN_TEXT,
    "processing_kwargs": None,
    "processor_kwargs": None,
    "tokenizer_args": None,
    "config_kwargs": None,
    "config_args": None,
}


@dataclass
class Model:
    """A model's files and settings: all that is needed to prepare it."""

    config: dict[str, Any]
    tokenizer: Path
    weights: Path
    """A safetensors file to compile, or the file of `graph`."""
    settings: Settings
    graph: "ExportedGraph | None" = None
    graph_data: dict[str, Path] = field(default_factory=dict)
    layer_weights: dict[int, Path] = field(default_factory=dict)
    """By index into `settings.layers`."""
    lower_case: bool = False
    tokenizer_config: dict[str, Any] = field(default_factory=dict)


def read_model(source: Source, prompt: str | None) -> Model:
    """Follow the model's settings, or raise an error that names the one that we cannot follow."""
    general = _checked(source, source.json("config_sentence_transformers.json"))
    modules = source.json("modules.json")
    kinds = [_module_kind(module["type"]) for module in modules]
    if modules and kinds[0] != "Transformer":
        raise source.refusal(f"its module {kinds[0]} is not supported")
    root = modules[0]["path"] if modules else ""
    names = [join(root, name) for name in _TRANSFORMER_CONFIGS] if modules else []
    transformer = _checked(source, source.json(*names))
    config = source.json(join(root, "config.json"))
    model = _find_files(source, root, config, compilable=_is_compilable(config))
    model.lower_case = bool(transformer.get("do_lower_case"))
    model.tokenizer_config = source.json(join(root, "tokenizer_config.json"))

    settings = model.settings
    if config.get("model_type") in _ROBERTAS:
        settings.first_position = config.get("pad_token_id", 1) + 1
    limit = transformer.get("max_seq_length") or model.tokenizer_config.get("model_max_length")
    positions = _positions(config) - settings.first_position
    settings.max_pieces = int(min(limit or positions, positions))
    settings.truncate_dim = general.get("truncate_dim")
    if prompt is None and (default := general.get("default_prompt_name")):
        prompt = general["prompts"][default]
    settings.prompt = prompt or ""

    if model.graph:
        known = [name for name in (SENTENCE_OUTPUT, *_TOKEN_OUTPUTS) if name in model.graph.outputs]
        settings.output = known[0] if known else model.graph.first_output
        if "logits" in settings.output:
            raise source.refusal("its ONNX graph gives logits, not embeddings")
    if "Pooling" in kinds:
        pooling = join(modules[kinds.index("Pooling")]["path"], "config.json")
        source.require(pooling)
        _read_pooling(source, source.json(pooling), settings)
    elif pooling := source.json("1_Pooling/config.json"):
        _read_pooling(source, pooling, settings)
    elif (config.get("architectures") or [""])[0].endswith("ForCausalLM"):
        settings.pooling = ["lasttoken" if config.get("is_causal", True) else "mean"]

    if settings.output == SENTENCE_OUTPUT:  # the graph holds the other modules
        if settings.prompt and not settings.include_prompt:
            raise source.refusal("its ONNX graph cannot leave the prompt out of the pooling")
    elif modules:
        if kinds[1:2] != ["Pooling"]:
            raise source.refusal(f"its modules ({', '.join(kinds)}) do not have Pooling second")
        for kind, module in zip(kinds[2:], modules[2:], strict=True):
            _read_layer(source, kind, module["path"], model)
        if settings.layers[-1:] == [{"kind": "Normalize"}]:
            settings.layers.pop()  # every vector is normalised in the end
    return model


def read_basic_model(source: Source) -> Model:
    """Read only a choice of CLS or mean pooling, as gistmap 0.2.0 did.

    The default encoders need no more. Runs stored by that version need the same vectors again.
    """
    config = source.json("config.json")
    is_bert = (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
    model = _find_files(source, "", config, compilable=is_bert)
    is_cls = source.json("1_Pooling/config.json").get("pooling_mode_cls_token")
    model.settings.pooling = ["cls" if is_cls else "mean"]
    model.settings.max_pieces = config.get("max_position_embeddings", 512) - 2
    return model


def _find_files(source: Source, root: str, config: dict[str, Any], *, compilable: bool) -> Model:
    tokenizer = source.find(join(root, "tokenizer.json"))
    if config and tokenizer:
        if compilable and (weights := source.find(join(root, _WEIGHTS))):
            return Model(config, tokenizer, weights, Settings())
        for name in (join(root, name) for name in _GRAPHS):
            if path := source.find(name):
                from gistmap.views.encoder.graphs import ExportedGraph

                graph = ExportedGraph(path)
                data = {
                    file: source.require(join(dirname(name), file)) for file in graph.data_files
                }
                return Model(config, tokenizer, path, Settings(), graph, data)
    raise source.refusal(
        "it needs config.json, tokenizer.json, and either onnx/model.onnx or the "
        f"{_WEIGHTS} of a BERT, RoBERTa or MPNet model"
    )


def _is_compilable(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", *_ROBERTAS)
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not (config.get("is_decoder") or config.get("auto_map"))
    )


def _positions(config: dict[str, Any]) -> int:
    positions = config.get("max_position_embeddings") or 0
    return positions if positions > 0 else 512


def _module_kind(class_path: str) -> str:
    """The class name of one of sentence-transformers' own modules; any other keeps its path."""
    is_standard = class_path.startswith("sentence_transformers.")
    return class_path.rpartition(".")[2] if is_standard else class_path


def _checked(source: Source, config: dict[str, Any]) -> dict[str, Any]:
    for key, value in _ONLY_VALUES.items():
        if config.get(key) and config[key] != value:
            raise source.refusal(f"its setting {key} = {config[key]} is not supported")
    return config


def _read_pooling(source: Source, config: dict[str, Any], settings: Settings) -> None:
    flagged = [mode for flag, mode in _POOLING_FLAGS.items() if config.get(flag)]
    modes = config.get("pooling_mode") or flagged or "mean"
    settings.pooling = [modes] if isinstance(modes, str) else modes
    settings.include_prompt = config.get("include_prompt", True)
    for mode in settings.pooling:
        if mode not in POOLINGS:
            raise source.refusal(f"its pooling mode {mode} is not supported")


def _read_layer(source: Source, kind: str, folder: str, model: Model) -> None:
    if kind == "Dropout":  # acts only in training
        return
    if kind not in ("Dense", "LayerNorm", "Normalize"):
        raise source.refusal(f"its module {kind} is not supported")
    config, layers = source.json(join(folder, "config.json")), model.settings.layers
    layer: dict[str, Any] = {"kind": kind}
    for key in ("module_input_name", "module_output_name"):
        if config.get(key) not in (None, SENTENCE_OUTPUT):
            raise source.refusal(f"its {kind} module works on {config[key]}")
    if kind != "Normalize":
        source.require(join(folder, "config.json"))
        model.layer_weights[len(layers)] = source.require(join(folder, _WEIGHTS))
    if kind == "Dense":
        activation = config.get("activation_function", "torch.nn.Tanh")
        layer["activation"] = activation.rpartition(".")[2]
        layer["residual"] = config.get("use_residual", False)
        if not activation.startswith("torch.") or layer["activation"] not in ACTIVATIONS:
            raise source.refusal(f"its activation {activation} is not supported")
    layers.append(layer)
