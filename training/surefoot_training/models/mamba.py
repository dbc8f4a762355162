"""A selective state space layer (REAL, equation 3), in the matrix form of Mamba-2."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from surefoot_training.config import Memory
from surefoot_training.models.precision import mixed

_FORGOTTEN = 25.0  # in units of the logarithm
_STEPS = (0.008, 0.15)  # at first, the heads remember for 125 to 7 ticks


def _kept(fading: Tensor) -> Tensor:
    return (-fading).clamp(-_FORGOTTEN, 0.0).exp()


def _tick(b: Tensor, c: Tensor, written: Tensor, fading: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """Equation 3 as it stands."""
    kept = (state.unflatten(2, written.shape[2:]) * (-fading).exp()[..., None]).flatten(2)
    state = kept + b.mT * written.flatten(2)
    return c @ state, state


def _sequence(b: Tensor, c: Tensor, written: Tensor, fading: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """The same over many ticks, as a few matrix products."""
    faded = fading.cumsum(1)  # -log of A's product
    by_head = faded.mT
    weights = (c @ b.mT).tril()[:, None] * _kept(by_head[..., None] - by_head[:, :, None])
    read = (weights @ written.transpose(1, 2)).transpose(1, 2)
    read = read + (c @ state).view_as(written) * _kept(faded)[..., None]
    state = (state.unflatten(2, written.shape[2:]) * _kept(faded[:, -1:])[..., None]).flatten(2)
    return read, state + b.mT @ (written * _kept(faded[:, -1:] - faded)[..., None]).flatten(2)


class Mamba(nn.Module):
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

    def forward(self, tokens: Tensor, turn: Tensor, first: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The shapes are (n * ticks, width), (n, ticks, state, state), (n, ticks) and (n, state, width)."""
        shape, normed = first.shape, self.norm(tokens)
        with mixed(self, tokens):
            x, gate = functional.silu(self.mix(normed)).float().chunk(2, 1)
        pair, rates = self.select(normed).split([sum(self._parts[:2]), sum(self._parts[2:])], 1)
        b, c = (pair.reshape(*shape, 2, -1) @ turn).flatten(2).chunk(2, 2)
        step, decay = functional.softplus(rates).unflatten(0, shape).chunk(2, 2)
        written = x.reshape(*shape, self._heads, -1) * step[..., None]
        fading = step * decay + _FORGOTTEN * first[..., None]
        read, state = (_tick if shape[1] == 1 else _sequence)(b, c, written, fading, state)
        with mixed(self, tokens):
            return tokens + self.out(self.out_norm(read.reshape_as(x) + x) * gate), state


def rotary(angle: Tensor) -> Tensor:
    """The matrices that turn each pair of a row vector's two halves: (..., n) to (..., 2 n, 2 n)."""
    same = torch.eye(angle.shape[-1], device=angle.device)
    both = torch.cat([angle, angle], -1)[..., None]
    straight, across = (torch.kron(same.new_tensor(signs), same) for signs in ([[1, 0], [0, 1]], [[0, 1], [-1, 0]]))
    return both.cos() * straight + both.sin() * across
