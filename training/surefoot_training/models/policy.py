"""The teacher, the critic and the policy that ships, as rsl_rl models."""

import math
from typing import Any

import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot.geometry import from_rpy, rotation
from surefoot.perception.depth import policy_intrinsics
from surefoot.policy.spec import Camera, PolicySpec
from surefoot_training.models.precision import MixedSequential

ACTIVATION = "swish"  # learns as ELU does, and is faster on a CPU
INITIAL_NOISE = 0.6
DEPTH_FEATURES = 192
_CAMERA_HEIGHT_M = 1.2


def _noise() -> dict[str, Any]:
    return {"class_name": "GaussianDistribution", "init_std": INITIAL_NOISE, "std_type": "log"}


def _mixed(model: MLPModel) -> MLPModel:
    model.mlp = MixedSequential(*model.mlp)
    return model


def _start_small(model: MLPModel) -> MLPModel:
    last = [layer for layer in model.mlp if isinstance(layer, nn.Linear)][-1]
    with torch.no_grad():
        last.weight *= 0.1
        last.bias.zero_()
    return _mixed(model)


def make_teacher(obs: TensorDict, actions: int, layers: tuple[int, ...]) -> MLPModel:
    return _start_small(
        MLPModel(obs, {"actor": ["teacher"]}, "actor", actions, layers, ACTIVATION, distribution_cfg=_noise())
    )


def make_critic(obs: TensorDict, layers: tuple[int, ...]) -> MLPModel:
    return _mixed(MLPModel(obs, {"critic": ["teacher", "hidden"]}, "critic", 1, layers, ACTIVATION))


class DepthEncoder(nn.Module):
    """Frames are channels. Depth is first turned into height over level ground, which is easier to learn from."""

    gain: Tensor
    offset: Tensor

    def __init__(self, camera: Camera) -> None:
        super().__init__()
        down = -(policy_intrinsics(camera).rays() @ rotation(from_rpy(*camera.rpy_rad)).T)[:, 2]
        down = torch.tensor(down, dtype=torch.float32).reshape(camera.shape)
        (near, far), (low, high) = camera.range_m, camera.output_range
        metres = (far - near) / (high - low)
        self.register_buffer("gain", -3 * down * metres)
        self.register_buffer("offset", 3 * (_CAMERA_HEIGHT_M - down * (near - low * metres)))
        cells = math.prod(math.ceil(size // 2 / 2) for size in camera.shape)
        self.layers = MixedSequential(
            nn.Conv2d(camera.frames, 16, 4, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(16, 32, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(32 * cells, DEPTH_FEATURES),
            nn.SiLU(),
        )

    def forward(self, depth: Tensor) -> Tensor:
        return self.layers(torch.addcmul(self.offset, depth.float(), self.gain))


class Policy(MLPModel):
    """Proprioception, joined with depth features where there is a camera."""

    def __init__(self, spec: PolicySpec, layers: tuple[int, ...]) -> None:
        self._extra = DEPTH_FEATURES if spec.camera else 0
        obs = TensorDict({"policy": torch.zeros(1, spec.size(spec.observations))}, batch_size=[1])
        super().__init__(
            obs, {"actor": ["policy"]}, "actor", len(spec.joints), layers, ACTIVATION, distribution_cfg=_noise()
        )
        self.encoder = DepthEncoder(spec.camera) if spec.camera else None
        _start_small(self)

    def _get_latent_dim(self) -> int:
        return int(self.obs_dim) + self._extra

    def get_latent(self, obs: Any, masks: Tensor | None = None, hidden_state: object = None) -> Tensor:
        if self.encoder is None:
            return obs["policy"]
        return torch.cat([obs["policy"], obs["features"] if "features" in obs else self.encoder(obs["depth"])], 1)
