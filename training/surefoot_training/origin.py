"""Starts a run from a bundle, whose networks hold all that is needed to go on training them."""

from typing import Any

import numpy as np
import onnx
import torch
from pydantic import BaseModel
from torch import Tensor, nn

from surefoot.errors import SurefootError
from surefoot.policy.bundle import Bundle
from surefoot.policy.spec import PolicySpec
from surefoot.settings import validate
from surefoot_training.checkpoint import Checkpoint
from surefoot_training.config import Recipe
from surefoot_training.models.deployed import deployed
from surefoot_training.models.networks import Networks

_EXPLORATION = 0.2  # a bundle does not keep its own


class _Made(BaseModel):
    stages: tuple[str, ...] = ()
    steps: int = 0
    minutes: float = 0.0


def _interface(spec: PolicySpec) -> dict[str, Any]:
    """What the weights depend on. They can learn another cadence."""
    parts = {"robot", "imu", "joints", "gait_clock", "camera"}
    data = spec.model_dump(include=parts, exclude={"gait_clock": {"period_s"}})
    return data | {"observations": [term.model_dump(exclude={"trained_range"}) for term in spec.observations]}


def _stored(bundle: Bundle, network: str) -> dict[str, Tensor]:
    graph = onnx.load(bundle.path / f"{network}.onnx", load_external_data=False).graph
    return {stored.name: torch.tensor(onnx.numpy_helper.to_array(stored)) for stored in graph.initializer}


def lent_encoder(bundle: Bundle, spec: PolicySpec, encoder: nn.Module) -> dict[str, Tensor]:
    """The weights that make `encoder` the bundle's."""
    stored = {name.removeprefix("policy.encoder."): weights for name, weights in _stored(bundle, "policy").items()}
    shapes = {name: weights.shape for name, weights in encoder.named_parameters()}
    if bundle.spec.camera != spec.camera or shapes != {name: stored[name].shape for name in shapes if name in stored}:
        raise SurefootError(
            f"{spec.name} cannot keep the encoder of {bundle.spec.name}: they differ in the camera or in its layers"
        )
    return encoder.state_dict() | {name: stored[name] for name in shapes}


def start_from(bundle: Bundle, recipe: Recipe, spec: PolicySpec, networks: Networks) -> Checkpoint:
    """Loads its weights. The recipe's first stages count as done, as far as they are those that made the bundle."""
    refusal = f"{bundle.spec.name} is not a policy of the recipe {recipe.name}: "
    remedy = ". To learn from it, name it as the `teacher` of an imitation stage."
    ours, theirs = _interface(spec), _interface(bundle.spec)
    if different := [key for key in ours if ours[key] != theirs[key]]:
        raise SurefootError(f"{refusal}they differ in {', '.join(different)}{remedy}")
    for name, module in deployed(networks, spec, recipe.policy).items():
        if not (network := getattr(bundle, name)):
            continue
        own = module.state_dict()
        for key, weights in _stored(bundle, name).items():
            if key in own and own[key].shape == weights.shape:
                own[key].copy_(weights)
        inputs = {key: torch.rand(shape) for key, shape in network.inputs.items()}
        with torch.no_grad():
            output = module.eval()(*inputs.values())[0]
        if not np.allclose(output, network({key: value.numpy() for key, value in inputs.items()})[0], atol=1e-3):
            raise SurefootError(f"{refusal}its {name} network has other layers{remedy}")
    networks.train().policy.distribution.log_std_param.data.fill_(np.log(_EXPLORATION))

    made = validate(_Made, bundle.spec.provenance, f"the provenance of {bundle.spec.name}")
    checkpoint = Checkpoint(recipe.model_dump(mode="json"))
    for (name, stage), done in zip(recipe.stages.items(), made.stages, strict=False):
        if name != done:
            break
        checkpoint.iterations[name] = stage.iterations
    checkpoint.origin = {
        "hash": bundle.hash,
        "stages": list(checkpoint.iterations),
        "estimator": bool(bundle.estimator),
    }
    checkpoint.origin |= {"steps": made.steps, "minutes": made.minutes}
    left = [(name, stage) for name, stage in recipe.stages.items() if name not in checkpoint.iterations]
    if not left:
        raise SurefootError(f"{bundle.spec.name} has been through every stage of {recipe.name}. Add one.")
    for name, stage in left:
        if stage.learn == "imitation" and not stage.teacher:
            raise SurefootError(
                f"stage {name} imitates the run's own teacher, which a bundle does not keep. Name a `teacher`, "
                f"or remove the stage with `{name}: null`."
            )
    return checkpoint
