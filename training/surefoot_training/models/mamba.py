"""A selective state space layer (REAL, equation 3), in the matrix form of Mamba-2."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from surefoot_training.config import Memory
from surefoot_training.models.precision import mixed

_FORGOTTEN = 25.0  # in units of the logarithm
_STEPS = (0.008, 0.15)  # at first, the heads remember for 125 to 7 ticks


def _rotated(pairs: Tensor, angle: Tensor) -> Tensor:
    (x, y), cos, sin = pairs.chunk(2, -1), angle.cos(), angle.sin()
    return torch.cat([x * cos - y * sin, x * sin + y * cos], -1)


class Mamba(nn.Module):
    """A sequence is a few matrix products, and a tick on the robot is a sequence of one."""

    def __init__(self, config: Memory) -> None:
        super().__init__()
        self._heads, width = config.heads, config.heads * config.head_width
        self._parts = [config.state, config.state, config.heads, config.heads]
        self.norm, self.out_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.mix, self.out = nn.Linear(width, 2 * width), nn.Linear(width, width)
        self.select = nn.Linear(width, sum(self._parts))
        b, c, step, decay = self.select.bias.data.split(self._parts)
        b[: config.state // 2], c[: config.state // 2], decay[:] = 0.6, 0.6, 0.54
        step[:] = torch.linspace(math.log(_STEPS[0]), math.log(_STEPS[1]), config.heads)

    def forward(self, tokens: Tensor, angle: Tensor, first: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The shapes are (n * ticks, width), (n, ticks, state / 2), (n, ticks) and (n, state, width)."""
        shape, normed = first.shape, self.norm(tokens)
        with mixed(self, tokens):
            x, gate = functional.silu(self.mix(normed)).float().chunk(2, 1)
        b, c, step, decay = self.select(normed).unflatten(0, shape).split(self._parts, 2)
        b, c, step = _rotated(b, angle), _rotated(c, angle), functional.softplus(step)
        faded = (step * functional.softplus(decay) + _FORGOTTEN * first[..., None]).cumsum(1)  # -log of A's product
        written = x.reshape(*shape, self._heads, -1) * step[..., None]

        def kept(fading: Tensor) -> Tensor:
            return (-fading).clamp(-_FORGOTTEN, 0.0).exp()

        by_head = faded.mT
        weights = (c @ b.mT).tril()[:, None] * kept(by_head[..., None] - by_head[:, :, None])
        read = (weights @ written.transpose(1, 2)).transpose(1, 2)
        read = read + (c @ state).view_as(written) * kept(faded)[..., None]
        state = (state.unflatten(2, (self._heads, -1)) * kept(faded[:, -1:])[..., None]).flatten(2)
        state = state + b.mT @ (written * kept(faded[:, -1:] - faded)[..., None]).flatten(2)
        with mixed(self, tokens):
            return tokens + self.out(self.out_norm(read.reshape_as(x) + x) * gate), state
