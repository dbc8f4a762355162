"""Gives exported ONNX graphs the inputs and outputs that a bundle has."""

from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx import compose, helper, version_converter

from surefoot.errors import SurefootError, brief
from surefoot.policy.bundle import MAX_MODEL_BYTES
from surefoot.settings import read_bytes


def read_model(path: Path) -> onnx.ModelProto:
    """A model with one input and one output."""
    try:
        model = onnx.load_from_string(read_bytes(path, MAX_MODEL_BYTES))
        onnx.checker.check_model(model)
    except (DecodeError, onnx.checker.ValidationError) as error:
        raise SurefootError(f"{path} is damaged or is not an ONNX model: {brief(error)}") from None
    for kind, values in (("inputs", model.graph.input), ("outputs", model.graph.output)):
        if len(values) != 1:
            names = ", ".join(value.name for value in values)
            raise SurefootError(
                f"{path} has the {kind} {names}. Only walking policies with one of each can be imported."
            )
    return model


def input_size(model: onnx.ModelProto) -> int:
    return int(model.graph.input[0].type.tensor_type.shape.dim[-1].dim_value)


def _named(model: onnx.ModelProto, prefix: str, first: str, last: str, opset: int | None = None) -> onnx.ModelProto:
    model = compose.add_prefix(version_converter.convert_version(model, opset) if opset else model, prefix)
    names = {model.graph.input[0].name: first, model.graph.output[0].name: last}
    model.graph.input[0].name, model.graph.output[0].name = first, last
    for node in model.graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]
    return model


def plain_policy(actor: onnx.ModelProto) -> bytes:
    return bytes(_named(actor, "actor/", "observation", "action").SerializeToString())


def depth_policy(encoder: onnx.ModelProto, actor: onnx.ModelProto) -> bytes:
    """One graph in which the encoder's output follows the observation into the actor."""
    opset = max(entry.version for model in (encoder, actor) for entry in model.opset_import if not entry.domain)
    try:
        first = _named(encoder, "encoder/", "depth", "latent", opset).graph
        second = _named(actor, "actor/", "joined", "action", opset).graph
    except RuntimeError as error:
        raise SurefootError(f"cannot bring the encoder and the actor to one ONNX opset: {brief(error)}") from None
    size = input_size(actor) - first.output[0].type.tensor_type.shape.dim[-1].dim_value
    graph = helper.make_graph(
        [*first.node, helper.make_node("Concat", ["observation", "latent"], ["joined"], axis=1), *second.node],
        "policy",
        [helper.make_tensor_value_info("observation", onnx.TensorProto.FLOAT, [1, size]), *first.input],
        list(second.output),
        [*first.initializer, *second.initializer],
    )
    versions = {
        "opset_imports": [helper.make_opsetid("", opset)],
        "ir_version": max(encoder.ir_version, actor.ir_version),
    }
    return bytes(helper.make_model(graph, **versions).SerializeToString())
