"""The encoders that a recipe can name, and the two whose frames are channels."""

import math

from torch import Tensor, nn

from surefoot.policy.spec import PolicySpec
from surefoot_training.config import PolicyConfig
from surefoot_training.models.encoder import Encoder, HeightEncoder
from surefoot_training.models.precision import MixedSequential
from surefoot_training.models.volume import VolumetricEncoder


class StridedEncoder(HeightEncoder):
    features = 192

    def __init__(self, spec: PolicySpec, config: PolicyConfig) -> None:
        super().__init__(spec, config)
        cells = math.prod(math.ceil(size // 2 / 2) for size in self.camera.shape)
        self.layers = MixedSequential(
            *(nn.Conv2d(self.camera.frames, 16, 4, stride=2, padding=1), nn.ReLU()),
            *(nn.Conv2d(16, 32, 3, stride=2, padding=1), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(32 * cells, self.features), nn.SiLU()),
        )

    def forward(self, depth: Tensor) -> Tensor:
        return self.layers(self.heights(depth))


class PooledEncoder(Encoder):
    """The Hiking paper's (Table V)."""

    features = 128

    def __init__(self, spec: PolicySpec, config: PolicyConfig) -> None:
        super().__init__(spec, config)
        channels, (height, width) = 4, self.camera.shape
        self.layers = MixedSequential(
            *(nn.Conv2d(self.camera.frames, channels, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()),
            *(nn.Linear(channels * (height // 2) * (width // 2), 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU()),
            *(nn.Linear(256, self.features), nn.ReLU()),
        )

    def forward(self, depth: Tensor) -> Tensor:
        return self.layers(depth.float())


ENCODERS: dict[str, type[Encoder]] = {
    "strided": StridedEncoder,
    "pooled": PooledEncoder,
    "volumetric": VolumetricEncoder,
}
