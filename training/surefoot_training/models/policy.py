"""The teacher, the critics and the policy that ships, as rsl_rl models."""

import math
from collections.abc import Mapping
from typing import Any

import torch
from rsl_rl.models import MLPModel
from rsl_rl.modules import MLP
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot.geometry import from_rpy, rotation
from surefoot.perception.depth import policy_intrinsics
from surefoot.policy.spec import Camera
from surefoot.robots import ROBOTS
from surefoot_training.config import PolicyConfig
from surefoot_training.models.experts import Experts, PooledEncoder
from surefoot_training.models.precision import MixedSequential
from surefoot_training.tasks.physique import PHYSIQUES

INITIAL_NOISE = 0.6
CAMERA_HEIGHTS_M = {ROBOTS[name].camera.link: physique.camera_height_m for name, physique in PHYSIQUES.items()}


def heights_from_depth(camera: Camera) -> tuple[Tensor, Tensor]:
    """The gain and offset that turn an image into height over level ground, which is easier to learn from."""
    down = -(policy_intrinsics(camera).rays() @ rotation(from_rpy(*camera.rpy_rad)).T)[:, 2]
    down = torch.tensor(down, dtype=torch.float32).reshape(camera.shape)
    (near, far), (low, high) = camera.range_m, camera.output_range
    metres = (far - near) / (high - low)
    height_m = CAMERA_HEIGHTS_M[camera.link]
    return -3 * down * metres, 3 * (height_m - down * (near - low * metres))


class StridedEncoder(nn.Module):
    """Frames are channels."""

    features = 192
    gain: Tensor
    offset: Tensor

    def __init__(self, camera: Camera) -> None:
        super().__init__()
        for name, values in zip(("gain", "offset"), heights_from_depth(camera), strict=True):
            self.register_buffer(name, values)
        cells = math.prod(math.ceil(size // 2 / 2) for size in camera.shape)
        self.layers = MixedSequential(
            nn.Conv2d(camera.frames, 16, 4, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(16, 32, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(32 * cells, self.features),
            nn.SiLU(),
        )

    def forward(self, depth: Tensor) -> Tensor:
        return self.layers(torch.addcmul(self.offset, depth.float(), self.gain))


class Model(MLPModel):
    """Observation groups, joined with depth features where there is a camera. With no `actions` it is a critic."""

    mlp: Any

    def __init__(
        self,
        sizes: Mapping[str, int],
        actions: int | None,
        layers: tuple[int, ...],
        config: PolicyConfig,
        camera: Camera | None = None,
        experts: int = 1,
    ) -> None:
        encoder = {"strided": StridedEncoder, "pooled": PooledEncoder}[config.encoder]
        self._inputs = sum(sizes.values()) + (encoder.features if camera else 0)  # type: ignore[attr-defined]
        obs = TensorDict({group: torch.zeros(1, size) for group, size in sizes.items()}, batch_size=[1])
        noise = {"class_name": "GaussianDistribution", "init_std": INITIAL_NOISE, "std_type": "log"}
        shape = actions or 1, layers, config.activation
        super().__init__(obs, {"all": list(sizes)}, "all", *shape, distribution_cfg=noise if actions else None)
        self.encoder = encoder(camera) if camera else None
        others = (MLP(self._inputs, *shape) for _ in range(experts - 1))
        heads = [MixedSequential(*mlp) for mlp in (self.mlp, *others)]
        for head in heads if actions else ():
            head.get_parameter(f"{len(head) - 1}.weight").data *= 0.1
            head.get_parameter(f"{len(head) - 1}.bias").data.zero_()
        self.mlp = Experts(heads, self._inputs, config.gate_layers, config.activation) if experts > 1 else heads[0]
        self.groups = (*sizes, *(["depth"] if camera else []))
        self.features = "features" if actions else "critic_features"  # the group that holds them, if they are kept

    def _get_latent_dim(self) -> int:
        return self._inputs

    def get_latent(self, obs: Any, masks: Tensor | None = None, hidden_state: object = None) -> Tensor:
        parts = [obs[group] for group in self.obs_groups]
        if self.encoder:
            parts.append(obs[self.features] if self.features in obs else self.encoder(obs["depth"]))
        return torch.cat(parts, 1) if len(parts) > 1 else parts[0]
