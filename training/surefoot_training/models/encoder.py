"""What turns a stack of depth frames into features."""

import torch
from torch import Tensor, nn

from surefoot.geometry import from_rpy, rotation
from surefoot.perception.depth import policy_intrinsics
from surefoot.policy.spec import PolicySpec
from surefoot_training.config import PolicyConfig
from surefoot_training.tasks.physique import PHYSIQUES


class Encoder(nn.Module):
    """`forward` takes (n, frames, height, width), oldest first, and gives (n, features)."""

    features: int

    def __init__(self, spec: PolicySpec, config: PolicyConfig) -> None:
        super().__init__()
        assert spec.camera is not None
        self.camera = spec.camera

    def own_loss(self, depth: Tensor) -> Tensor:
        """What it learns from besides cloning, in an imitation stage."""
        return depth.new_zeros((), dtype=torch.float32)


class HeightEncoder(Encoder):
    """Sees each frame as height over level ground, which is easier to learn from."""

    gain: Tensor
    offset: Tensor

    def __init__(self, spec: PolicySpec, config: PolicyConfig) -> None:
        super().__init__(spec, config)
        camera = self.camera
        slopes = -(policy_intrinsics(camera).rays() @ rotation(from_rpy(*camera.rpy_rad)).T)[:, 2]
        down = torch.tensor(slopes, dtype=torch.float32).reshape(camera.shape)
        (near, far), (low, high) = camera.range_m, camera.output_range
        metres = (far - near) / (high - low)
        self.register_buffer("gain", -3 * down * metres)
        self.register_buffer("offset", 3 * (PHYSIQUES[spec.robot].camera_height_m - down * (near - low * metres)))

    def heights(self, depth: Tensor) -> Tensor:
        return torch.addcmul(self.offset, depth.float(), self.gain)
