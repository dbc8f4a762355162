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


def _sequence(b: Tensor, c: Tensor, written: Tensor, fading: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """Equation 3 over many ticks, as a few matrix products."""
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

    def _inputs(self, tokens: Tensor) -> tuple[Tensor, ...]:
        normed = self.norm(tokens)
        with mixed(self, tokens):
            x, gate = functional.silu(self.mix(normed)).float().chunk(2, 1)
        b, c, step, decay = self.select(normed).split(self._parts, 1)
        step = functional.softplus(step)
        return x, gate, b, c, step, step * functional.softplus(decay)

    def _output(self, tokens: Tensor, read: Tensor, gate: Tensor) -> Tensor:
        with mixed(self, tokens):
            return tokens + self.out(self.out_norm(read) * gate)

    def forward(self, tokens: Tensor, turn: Tensor, first: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The shapes are (n * ticks, width), (n, ticks, state, state), (n, ticks) and (n, state, width)."""
        x, gate, *selected = self._inputs(tokens)
        b, c, step, fading = (part.unflatten(0, first.shape) for part in selected)
        b, c = (torch.stack([b, c], 2) @ turn).unbind(2)
        written = x.reshape(*first.shape, self._heads, -1) * step[..., None]
        read, state = _sequence(b, c, written, fading + _FORGOTTEN * first[..., None], state)
        return self._output(tokens, read.reshape_as(x) + x, gate), state

    def tick(self, token: Tensor, turn: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 3 as it stands, for one robot. All are matrices, as a reshape costs ONNX what a product does."""
        x, gate, b, c, step, fading = self._inputs(token)
        spread = torch.eye(self._heads).repeat_interleave(x.shape[1] // self._heads, 1)
        state = torch.addmm(state * (fading @ -spread).exp(), (b @ turn).view(-1, 1), x * (step @ spread))
        return self._output(token, torch.addmm(x, c @ turn, state), gate), state


class Rotary(nn.Module):
    """The matrices that turn each pair of a row vector's two halves: (..., n) to (..., 2 n, 2 n)."""

    twice: Tensor
    phase: Tensor
    places: Tensor

    def __init__(self, pairs: int) -> None:
        super().__init__()
        each = torch.eye(pairs)
        signs = torch.tensor([[[1.0, 0], [0, 1]], [[0, 1], [-1, 0]]])  # of the cosines, and of the sines
        self.register_buffer("twice", each.repeat(1, 2), persistent=False)
        self.register_buffer("phase", torch.tensor([math.pi / 2, 0]).repeat_interleave(pairs), persistent=False)
        self.register_buffer("places", torch.kron(signs, each.diag_embed()).flatten(1), persistent=False)

    def forward(self, angle: Tensor) -> Tensor:
        return ((angle @ self.twice + self.phase).sin() @ self.places).unflatten(-1, (len(self.places), -1))
