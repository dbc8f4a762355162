"""The Hiking paper's depth encoder and mixture of experts (Table V)."""

import torch
from rsl_rl.modules import MLP
from torch import Tensor, nn

from surefoot.policy.spec import Camera
from surefoot_training.models.precision import MixedSequential


class PooledEncoder(nn.Module):
    """Frames are channels."""

    features = 128

    def __init__(self, camera: Camera) -> None:
        super().__init__()
        channels, (height, width) = 4, camera.shape
        self.layers = MixedSequential(
            *(nn.Conv2d(camera.frames, channels, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()),
            *(nn.Linear(channels * (height // 2) * (width // 2), 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU()),
            *(nn.Linear(256, self.features), nn.ReLU()),
        )

    def forward(self, depth: Tensor) -> Tensor:
        return self.layers(depth.float())


class Experts(nn.Module):
    """A gate weighs the outputs of all of them."""

    def __init__(self, experts: list[MixedSequential], inputs: int, gate: tuple[int, ...], activation: str) -> None:
        super().__init__()
        self.experts = nn.ModuleList(experts)
        self.gate = MixedSequential(*MLP(inputs, len(experts), gate, activation))

    def forward(self, x: Tensor) -> Tensor:
        outputs = torch.stack([expert(x) for expert in self.experts], -1)
        return (outputs * self.gate(x).softmax(-1)[:, None]).sum(-1)
