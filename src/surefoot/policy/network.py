"""One ONNX network with known inputs and outputs."""

from collections.abc import Mapping

import numpy as np
import onnxruntime

from surefoot.errors import SurefootError, brief
from surefoot.geometry import Array

Shapes = Mapping[str, tuple[int, ...]]


def _start(model: bytes, source: object) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The default thread pool spins, and takes a whole core at 50 Hz.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise SurefootError(f"{source} is damaged or is not an ONNX model: {brief(error)}") from None


class Network:
    """It runs whole when called. `see` and then `finish` give the same, and what `see` gives can be used again."""

    def __init__(self, model: bytes, source: object, inputs: Shapes, outputs: Shapes) -> None:
        self.inputs, self.outputs, self._source = dict(inputs), dict(outputs), source
        self._names = list(outputs)
        parts = None
        if "depth" in inputs:
            from surefoot.policy.split import split  # late, as onnx is slow to load

            parts = split(model, "depth")
        self._encoder = _start(parts[0], source) if parts else None
        self._session = _start(parts[1] if parts else model, source)
        self._features = [node.name for node in self._encoder.get_outputs()] if self._encoder else []
        nodes = [node for session in (self._encoder, self._session) if session for node in session.get_inputs()]
        found = {node.name: node.shape for node in nodes if node.name not in self._features}
        if set(found) != set(inputs):
            raise SurefootError(f"{source} has the inputs {sorted(found)}, but policy.yaml calls for {sorted(inputs)}")
        for name, shape in inputs.items():
            sizes = zip(found[name], shape, strict=False)
            if len(found[name]) != len(shape) or any(isinstance(got, int) and got != size for got, size in sizes):
                raise SurefootError(
                    f"{source} takes {name} of shape {found[name]}, but policy.yaml describes {list(shape)}"
                )

    def __call__(self, inputs: Mapping[str, Array]) -> list[Array]:
        """Outputs in the declared order."""
        rest = dict(inputs)
        return self.finish(self.see(rest.pop("depth")) | rest if "depth" in rest else rest)

    def see(self, depth: Array) -> dict[str, Array]:
        """What `finish` takes in the place of `depth`."""
        if not self._encoder:
            return {"depth": depth}
        return dict(zip(self._features, self._encoder.run(self._features, {"depth": depth}), strict=True))

    def finish(self, inputs: Mapping[str, Array]) -> list[Array]:
        return list(self._session.run(self._names, inputs))

    def probe(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """Runs once, and checks what comes out."""
        try:
            results = dict(zip(self._names, self(inputs), strict=True))
        except Exception as error:
            raise SurefootError(f"{self._source} does not run: {brief(error)}") from None
        for name, value in results.items():
            if np.shape(value) != self.outputs[name]:
                raise SurefootError(
                    f"{self._source} gives {name} of shape {list(np.shape(value))}, "
                    f"but policy.yaml describes {list(self.outputs[name])}"
                )
            if not np.isfinite(value).all():
                raise SurefootError(f"{self._source} gives NaN or infinite values in {name}")
        return results
