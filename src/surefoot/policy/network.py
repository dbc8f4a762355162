"""One ONNX network with known inputs and outputs."""

from collections.abc import Mapping

import numpy as np
import onnxruntime

from surefoot.errors import SurefootError, brief
from surefoot.geometry import Array

Shapes = Mapping[str, tuple[int, ...]]


class Network:
    def __init__(self, model: bytes, source: object, inputs: Shapes, outputs: Shapes) -> None:
        self.inputs, self.outputs, self._source = dict(inputs), dict(outputs), source
        self._names = list(outputs)
        options = onnxruntime.SessionOptions()
        # The default thread pool spins, and takes a whole core at 50 Hz.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise SurefootError(f"{source} is damaged or is not an ONNX model: {brief(error)}") from None
        found = {node.name: node.shape for node in self._session.get_inputs()}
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
