"""The network as an ONNX model."""

import inspect
import io
import warnings

import onnx
import torch
from onnx import numpy_helper

from .network import Network


class Exporter:
    """Tracing takes a second, so it is done once. Each new version only replaces the initializers."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._model = _trace(network)

    def export(self) -> bytes:
        weights = self._network.state_dict()
        for initializer in self._model.graph.initializer:
            initializer.CopyFrom(numpy_helper.from_array(weights[initializer.name].numpy(), initializer.name))
        model: bytes = self._model.SerializeToString()
        return model


def _trace(network: Network) -> onnx.ModelProto:
    shape, instruction, tokens, screens = network.shape, 5, 11, 3
    example = {
        "words": torch.ones(1, instruction, shape.word_window, dtype=torch.int32),
        "scopes": torch.ones(1, instruction, 2, dtype=torch.int32),
        "traits": torch.ones(1, instruction, 2, dtype=torch.int32),
        "features": torch.ones(1, tokens, 2, dtype=torch.int32),
        "labels": torch.ones(1, tokens, 2, dtype=torch.int32),
        "links": torch.ones(1, tokens, instruction),
        "masks": torch.ones(1, tokens, shape.token_kinds),
        "screens": torch.ones(1, screens, shape.screen_values),
        "ages": torch.ones(1, screens, 2, dtype=torch.int32),
        "temperature": torch.ones(1),
    }
    names = list(inspect.signature(network.forward).parameters)
    # The engine reads the encoding's version from this name.
    output = f"log_probabilities_v{shape.encoding}"
    axes = {name: {1: f"{name}_rows", 2: f"{name}_columns"} for name in names if name != "temperature"}
    traced = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network,
            tuple(example[name] for name in names),
            traced,  # type: ignore[arg-type]  # The tracing exporter takes a stream.
            input_names=names,
            output_names=[output],
            dynamic_axes=axes | {output: {1: "choices"}},
            opset_version=18,
            # These three keep every parameter as an initializer of its own name, neither folded nor merged.
            dynamo=False,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,
        )
    model = onnx.load_model_from_string(traced.getvalue())
    del model.graph.input[len(names) :]
    return model
