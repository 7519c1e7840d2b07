"""Converts networks to and from ONNX.

The graph is built layer by layer rather than traced. That takes milliseconds, records no source
paths, and stores each weight under its PyTorch name, so that training can resume from a bundle.
"""

import json
from typing import Any

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from edge_agent.core.errors import PlantwatchError
from edge_agent.models.bundle import Bundle
from trainer.dclsg.network import Network, TemporalBlock
from trainer.dclsg.settings import Settings

OPSET = 17
IR_VERSION = 8  # with OPSET, loads in every ONNX Runtime version that the agent supports
ARCHITECTURE_KEY = "plantwatch.architecture.v1"
PARAMETERLESS_OPERATORS = {
    nn.ReLU: "Relu",
    nn.Flatten: "Flatten",
    nn.Dropout: "Identity",
    nn.AdaptiveAvgPool2d: "GlobalAveragePool",
    nn.AdaptiveMaxPool2d: "GlobalMaxPool",
}


def to_onnx(network: Network) -> bytes:
    """Serialise `network`: float32 inputs [n, channels, length] to probabilities [n, classes]."""
    graph = _GraphBuilder()
    image = graph.add_node("Unsqueeze", "inputs", graph.add_node("Constant", value_ints=[2]))
    logits = graph.add_layer(
        network.head, "head", graph.add_layer(network.encoder, "encoder", image)
    )
    graph.nodes.append(helper.make_node("Softmax", [logits], ["probabilities"]))
    make_value_info = helper.make_tensor_value_info
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "classifier",
            [make_value_info("inputs", TensorProto.FLOAT, ["n", *network.shape])],
            [make_value_info("probabilities", TensorProto.FLOAT, ["n", network.classes])],
            [
                numpy_helper.from_array(weight.cpu().numpy(), name)
                for name, weight in network.state_dict().items()
                if weight.is_floating_point()
            ],
        ),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    architecture = [network.shape, network.classes, network.settings.model_dump()]
    helper.set_model_props(model, {ARCHITECTURE_KEY: json.dumps(architecture)})
    onnx.checker.check_model(model)
    return model.SerializeToString()


def from_onnx(serialised: bytes) -> Network:
    """Deserialise a network that `to_onnx` wrote."""
    model = onnx.load_from_string(serialised)
    properties = {entry.key: entry.value for entry in model.metadata_props}
    if ARCHITECTURE_KEY not in properties:
        raise PlantwatchError("training can resume only from a model that this trainer exported")
    shape, classes, settings = json.loads(properties[ARCHITECTURE_KEY])
    network = Network(tuple(shape), classes, Settings.model_validate(settings))
    weights = {
        tensor.name: torch.tensor(numpy_helper.to_array(tensor))
        for tensor in model.graph.initializer
    }
    network.load_state_dict(network.state_dict() | weights)
    return network.eval()


def load_bundle_network(bundle: Bundle) -> Network:
    return from_onnx(bundle.models["classifier"])


class _GraphBuilder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []

    def add_node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def add_layer(self, layer: nn.Module, name: str, input_name: str) -> str:
        """Add `layer`, which reads the tensor `input_name`, and return the name of its output."""
        # PyTorch lists each layer's weights in the order of the ONNX operator's inputs.
        weights = [
            f"{name}.{key}"
            for key, tensor in layer.state_dict().items()
            if tensor.is_floating_point()
        ]
        match layer:
            case nn.Sequential():
                for index, child in enumerate(layer):
                    input_name = self.add_layer(child, f"{name}.{index}", input_name)
                return input_name
            case TemporalBlock():
                body = self.add_layer(layer.body, f"{name}.body", input_name)
                skip = self.add_layer(layer.skip, f"{name}.skip", input_name)
                return self.add_node("Relu", self.add_node("Add", body, skip))
            case nn.ZeroPad2d():
                pads = self.add_node("Constant", value_ints=[0, 0, 0, layer.padding[0], 0, 0, 0, 0])
                return self.add_node("Pad", input_name, pads)
            case nn.Conv2d():
                geometry = {"strides": layer.stride, "dilations": layer.dilation}
                return self.add_node(
                    "Conv", input_name, *weights, pads=layer.padding * 2, **geometry
                )
            case nn.BatchNorm1d() | nn.BatchNorm2d():
                return self.add_node("BatchNormalization", input_name, *weights, epsilon=layer.eps)
            case nn.Linear():
                return self.add_node("Gemm", input_name, *weights, transB=1)
            case _:
                return self.add_node(PARAMETERLESS_OPERATORS[type(layer)], input_name)
