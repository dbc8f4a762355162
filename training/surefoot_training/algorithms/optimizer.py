"""Muon for hidden layers and Adam for the rest, behind the few methods that the learners use."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from surefoot_training import cluster
from surefoot_training.models.precision import has_bfloat16

_MIN_WIDTH = 32  # narrower matrices are output layers
_MOMENTUM = 0.9
_WIDE = 3  # from this ratio of sides, the steps cost less on the small square. bfloat16 is too coarse for that


def _step(gram: Tensor, x: Tensor) -> Tensor:
    return torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    x = matrix.bfloat16() if has_bfloat16(matrix.device.type) else matrix
    x = x / x.norm().clamp(min=1e-7)
    if x.dtype == torch.float32 and x.shape[1] >= _WIDE * len(x):
        identity = torch.eye(len(x), device=x.device)
        gram, product = x @ x.T, identity
        for _ in range(5):
            factor = _step(gram, identity)
            gram, product = factor @ gram @ factor, factor @ product
        return product @ x
    for _ in range(5):
        x = _step(x @ x.T, x)
    return x


class Muon(torch.optim.Optimizer):
    """torch's own always computes in bfloat16, which takes many times longer on a CPU that lacks it."""

    def __init__(self, weights: list[nn.Parameter], rate: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": rate, "weight_decay": weight_decay})

    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            momentum = self.state[weight].setdefault("momentum_buffer", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - _MOMENTUM)
            direction = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
            weight.data.mul_(1 - group["lr"] * group["weight_decay"])
            weight.data.add_(direction.view_as(weight), alpha=-0.2 * max(direction.shape) ** 0.5 * group["lr"])


class Optimizer:
    """Muon's steps are scaled to the size of Adam's, so that one learning rate serves both."""

    def __init__(
        self,
        networks: Sequence[nn.Module],
        rate: float,
        weight_decay: float = 0.0,
        muon: bool = True,
        kernels: bool = False,
    ) -> None:
        """With `kernels`, Muon also takes those of convolutions."""
        self._networks = nn.ModuleList(networks)
        weights = [weight for network in networks for weight in network.parameters()]
        hidden = {id(w): w for w in weights if muon and w.dim() == 2 and min(w.shape) >= _MIN_WIDTH}
        hidden |= {id(w): w for w in weights if kernels and w.dim() > 2}
        others = [weight for weight in weights if id(weight) not in hidden]
        self._parts: list[torch.optim.Optimizer] = [torch.optim.AdamW(others, rate, weight_decay=0, fused=True)]
        if hidden:
            self._parts.append(Muon([*hidden.values()], rate, weight_decay))
        self._saved = [*self._parts]

    def save_with(self, other: torch.optim.Optimizer) -> None:
        """Its state goes into ours, though it steps by itself."""
        self._saved.append(other)

    @property
    def param_groups(self) -> list[dict[str, Any]]:
        return [group for part in self._parts for group in part.param_groups]

    def set_rate(self, rate: float) -> None:
        for group in self.param_groups:
            group["lr"] = rate

    def zero_grad(self) -> None:
        for part in self._parts:
            part.zero_grad()

    def step(self) -> None:
        for part in self._parts:
            part.step()

    def descend(self, loss: Tensor) -> None:
        """One whole step, on the gradient of all the processes."""
        self.zero_grad()
        loss.backward()
        for network in self._networks:
            cluster.average_gradients(network)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        self.step()

    def state_dict(self) -> dict[str, Any]:
        return {"parts": [part.state_dict() for part in self._saved]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for part, saved in zip(self._saved, state["parts"], strict=True):
            part.load_state_dict(saved)
