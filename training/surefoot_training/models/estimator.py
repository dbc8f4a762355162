"""The REAL paper's velocity network (section III-B)."""

import torch
from torch import Tensor, nn

from surefoot.policy.spec import PolicySpec
from surefoot_training.models.precision import MixedSequential

HUBER_DELTA_M_S = 0.1
LIKELIHOOD_WEIGHT = 0.01
_LOG_STD = (-4.6, 1.0)


class _Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv1d(channels, channels, 3, padding=1), nn.ELU(), nn.Conv1d(channels, channels, 3, padding=1)
        )

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.elu(x + self.layers(x))


class VelocityNetwork(nn.Module):
    """A 1-D ResNet over the last frames, or an MLP over one. Gives the base's own velocity, and its variance."""

    def __init__(self, spec: PolicySpec, channels: int = 48) -> None:
        super().__init__()
        assert spec.estimator is not None
        terms = spec.estimator.observations
        self.frames = terms[0].history
        self.widths = [spec.width(term) for term in terms]
        if self.frames > 1:
            front = nn.Conv1d(sum(self.widths), channels, 2, stride=2), nn.ELU(), _Block(channels), _Block(channels)
            layers = [*front, nn.Flatten(), nn.Linear(channels * (self.frames // 2), 128)]
        else:
            layers = [nn.Flatten(), nn.Linear(sum(self.widths), 256), nn.ELU(), nn.Linear(256, 128)]
        self.layers = MixedSequential(
            *layers,
            nn.ELU(),
            nn.Linear(128, 6),
        )

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        blocks = observation.split([width * self.frames for width in self.widths], 1)
        series = torch.cat([block.reshape(-1, self.frames, w) for block, w in zip(blocks, self.widths, strict=True)], 2)
        mean, log_std = self.layers(series.transpose(1, 2)).split(3, 1)
        return mean, torch.exp(2 * (_LOG_STD[0] + (_LOG_STD[1] - _LOG_STD[0]) * log_std.sigmoid()))


def huber_gaussian_loss(mean: Tensor, variance: Tensor, truth: Tensor) -> Tensor:
    """REAL, equations 4 and 5."""
    huber = nn.functional.huber_loss(mean, truth, delta=HUBER_DELTA_M_S)
    return huber + LIKELIHOOD_WEIGHT * nn.functional.gaussian_nll_loss(mean, truth, variance)
