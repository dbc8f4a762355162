"""The REAL paper's teacher, whose proprioception attends over scan dots (section III-A)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from surefoot_training.config import Attention, PolicyConfig
from surefoot_training.models.policy import Model
from surefoot_training.models.precision import mixed
from surefoot_training.tasks.physique import Physique


class AttentiveTeacher(Model):
    """Only attention sees the dots. Each head's key and value projections are folded into its query and into the
    next layer, which is the same function and spares two products for each token."""

    def __init__(self, size: int, actions: int, physique: Physique, config: PolicyConfig, attention: Attention) -> None:
        dots, feet = len(physique.dots), len(physique.foot_scan) * len(physique.feet_m)
        heads, width = attention.heads, attention.width
        super().__init__({"teacher": size - dots + heads * width}, actions, config.teacher_layers, config)
        self._parts, self._heads = [size - dots - feet, dots, feet], heads
        per_token = len(physique.dots_y) if attention.tokens == "rows" else 1
        self.embed = nn.Linear(per_token, width, bias=False)
        self.place = nn.Parameter(0.7 * torch.randn(1, dots // per_token, width))
        self.query = nn.Linear(size - dots, heads * width)
        # From the start, each head looks at its own stretch of the ground.
        self.query.weight.data *= 0.5
        stretches = self.place.data[0].tensor_split(heads)
        self.query.bias.data = torch.cat([stretch.sum(0) for stretch in stretches]) * len(self.place[0]) ** -0.25

    def get_latent(self, obs: Any, masks: Tensor | None = None, hidden_state: object = None) -> Tensor:
        proprioception, dots, under_feet = obs["teacher"].split(self._parts, 1)
        body = torch.cat([proprioception, under_feet], 1)
        with mixed(self, body):
            queries = self.query(body).unflatten(1, (self._heads, -1)).float()
        tokens = functional.silu(self.embed(dots.reshape(len(body), -1, self.embed.in_features)) + self.place)
        weights = (queries @ tokens.mT * tokens.shape[2] ** -0.5).softmax(-1)  # equation 1
        return torch.cat([body, (weights @ tokens).flatten(1)], 1)
