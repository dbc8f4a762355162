"""The Hiking paper's mixture of experts (Table V)."""

import torch
from rsl_rl.modules import MLP
from torch import Tensor, nn

from surefoot_training.models.precision import MixedSequential


class Experts(nn.Module):
    """A gate weighs the outputs of all of them."""

    def __init__(self, experts: list[MixedSequential], inputs: int, gate: tuple[int, ...], activation: str) -> None:
        super().__init__()
        self.experts = nn.ModuleList(experts)
        self.gate = MixedSequential(*MLP(inputs, len(experts), gate, activation))

    def forward(self, x: Tensor) -> Tensor:
        outputs = torch.stack([expert(x) for expert in self.experts], -1)
        return (outputs * self.gate(x).softmax(-1)[:, None]).sum(-1)
