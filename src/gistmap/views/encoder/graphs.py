"""Inspecting and copying an ONNX graph that comes with a model."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import onnx

from gistmap.views.encoder.sources import parsing


class ExportedGraph:
    """A graph's output names, and the files that hold its external data."""

    def __init__(self, path: Path) -> None:
        with parsing(path):
            self._model = onnx.load(path, load_external_data=False)
            self.outputs = [output.name for output in self._model.graph.output]
            self.first_output = self.outputs[0]
        self._locations = [
            entry
            for tensor in _tensors(self._model)
            for entry in tensor.external_data
            if entry.key == "location"
        ]
        self.data_files = sorted({entry.value for entry in self._locations})

    def save(self, folder: Path, data_paths: Mapping[str, Path]) -> None:
        """Write `model.onnx`, and copy the files in `data_paths` beside it under plain names."""
        names = {file: f"data{number}" for number, file in enumerate(self.data_files)}
        for file, name in names.items():
            shutil.copyfile(data_paths[file], folder / name)
        for entry in self._locations:
            entry.value = names[entry.value]
        (folder / "model.onnx").write_bytes(self._model.SerializeToString())


def _tensors(message: Any) -> Iterator[onnx.TensorProto]:
    """Every tensor in a protobuf message, including those of attributes and subgraphs."""
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if hasattr(value, "ListFields") else value:
                yield from _tensors(child)
