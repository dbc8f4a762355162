"""Writes a run's networks as a bundle, after checking ONNX against torch."""

import contextlib
import io
import logging
import subprocess
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnxscript
import torch
from torch import Tensor, nn

from surefoot.errors import SurefootError
from surefoot.policy.bundle import Bundle, interfaces, write_bundle
from surefoot.policy.network import Network, Shapes
from surefoot.policy.observation import Layout
from surefoot.policy.spec import PolicySpec, Term
from surefoot.settings import validate
from surefoot_training.checkpoint import Checkpoint
from surefoot_training.config import Recipe
from surefoot_training.models.deployed import deployed
from surefoot_training.models.networks import Networks
from surefoot_training.recipe import policy_spec

OPSET = 20  # the first that samples volumes; ONNX Runtime 1.19, the newest on some robots, loads it
IR_VERSION = 9
TOLERANCE = 1e-4
VERIFIED_SAMPLES = 50


def _softplus(x: Any) -> Any:
    """The exporter's own adds two operations, against an overflow that ONNX Runtime does not have."""
    return onnxscript.opset20.Softplus(x)


def to_onnx(module: nn.Module, inputs: Shapes, outputs: Shapes) -> bytes:
    def sample() -> dict[str, Tensor]:
        return {name: torch.rand(shape) if name == "depth" else torch.randn(shape) for name, shape in inputs.items()}

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            module.eval(),
            tuple(sample().values()),
            input_names=list(inputs),
            output_names=list(outputs),
            opset_version=OPSET,
            custom_translation_table={torch.ops.aten.softplus.default: _softplus},
        )
    assert program is not None
    model = program.model_proto
    model.ir_version = IR_VERSION
    # The exporter's notes hold stack traces, with the paths of the machine that trained.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    data = bytes(model.SerializeToString())

    network = Network(data, "the exported network", inputs, outputs)
    for _ in range(VERIFIED_SAMPLES):
        given = sample()
        with torch.no_grad():
            expected = module(*given.values())
        results = network.probe({name: value.numpy() for name, value in given.items()})
        for (name, result), wanted in zip(results.items(), expected, strict=True):
            if not np.allclose(result, wanted.numpy(), TOLERANCE, TOLERANCE):
                raise SurefootError(
                    f"the exported network's {name} differs from torch's by {np.abs(result - wanted.numpy()).max():.2g}"
                )
    return data


def _with_ranges(spec: PolicySpec, terms: tuple[Term, ...], seen: Tensor | None) -> list[dict[str, Any]]:
    ranges = [
        None if seen is None else seen.double().numpy().T[columns].round(2).tolist()
        for columns in Layout(spec, terms).columns
    ]
    return [term.model_dump() | {"trained_range": found} for term, found in zip(terms, ranges, strict=True)]


def _commit() -> str:
    with contextlib.suppress(OSError):
        command = ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"
    return "unknown"


def export(run: Path, out: Path, replace: bool = False) -> Bundle:
    checkpoint = Checkpoint.load(run)
    recipe = validate(Recipe, checkpoint.recipe, run)
    trained = {recipe.stages[name].learn for name in checkpoint.iterations}
    origin = checkpoint.origin
    if recipe.policy.height_map_hz:
        raise SurefootError(f"the policy in {run} is told the ground's heights, so it cannot run on a robot")
    if not (origin or trained & {"policy", "imitation"}):
        raise SurefootError(f"{run} has only a teacher so far, and a teacher cannot run on a robot. Train it further.")
    spec = policy_spec(recipe)
    networks = Networks(spec, recipe)
    networks.load_state_dict(checkpoint.networks, strict=False)

    data = spec.model_dump()
    data["observations"] = _with_ranges(spec, spec.observations, checkpoint.ranges.get("policy"))
    modules = deployed(networks, spec, recipe.policy)
    data["estimator"] = None
    if spec.estimator and ("estimator" in trained or origin.get("estimator")):
        data["estimator"] = {
            "observations": _with_ranges(spec, spec.estimator.observations, checkpoint.ranges.get("estimator"))
        }
    steps = sum(
        done * recipe.stages[name].envs * recipe.stages[name].steps * checkpoint.processes.get(name, 1)
        for name, done in checkpoint.iterations.items()
        if name not in origin.get("stages", ())
    )
    data["provenance"] = {
        "recipe": recipe.name,
        "commit": _commit(),
        "seed": recipe.seed,
        **({"from": origin["hash"]} if origin else {}),
        "stages": [name for name, done in checkpoint.iterations.items() if done == recipe.stages[name].iterations],
        "steps": origin.get("steps", 0) + steps,
        "minutes": round(origin.get("minutes", 0) + sum(checkpoint.seconds.values()) / 60, 1),
    }
    spec = validate(PolicySpec, data, run)
    return write_bundle(
        out, spec, {name: to_onnx(modules[name], *shapes) for name, shapes in interfaces(spec).items()}, replace
    )
