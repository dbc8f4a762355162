"""Cuts an ONNX graph in two, so that what depends on one input alone can be computed ahead, and kept."""

import onnx
from onnx import shape_inference, utils

_COSTLY = {"Conv", "Gemm", "MatMul"}


def split(data: bytes, source: str) -> tuple[bytes, bytes] | None:
    """The part that reads only `source`, and the rest, which takes that part's outputs as further inputs.

    None if there is nothing to gain, or if the graph is not a plain one.
    """
    try:
        return _split(shape_inference.infer_shapes(onnx.load_from_string(data)), source)
    except Exception:  # onnx's errors share no base class. ONNX Runtime is left to say what is wrong
        return None


def _split(model: onnx.ModelProto, source: str) -> tuple[bytes, bytes] | None:
    graph = model.graph
    stored = {tensor.name for tensor in graph.initializer}
    others = [value.name for value in graph.input if value.name != source and value.name not in stored]
    early, late, crossing, gains = {source}, set(others), [], False
    for node in graph.node:
        if any(attribute.HasField("g") for attribute in node.attribute):
            return None  # a branch or a loop reads values that are not among its inputs
        if late.intersection(node.input):
            late.update(node.output)
            crossing += [name for name in node.input if name in early and name not in crossing]
        elif early.intersection(node.input):
            early.update(node.output)
            gains |= node.op_type in _COSTLY
    outputs = [value.name for value in graph.output]
    typed = {value.name for value in graph.value_info if value.type.tensor_type.elem_type}
    if not (gains and crossing and typed.issuperset(crossing) and late.issuperset(outputs)):
        return None
    parts = utils.Extractor(model)
    first, rest = parts.extract_model([source], crossing), parts.extract_model([*others, *crossing], outputs)
    return first.SerializeToString(), rest.SerializeToString()
