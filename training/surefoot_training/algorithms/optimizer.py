"""Muon for hidden layers and Adam for the rest, behind the few methods that the learners use."""

from typing import Any

import torch
from torch import nn

_MIN_WIDTH = 32  # narrower matrices are output layers


class Optimizer:
    """Muon's steps are scaled to the size of Adam's, so that one learning rate serves both."""

    def __init__(self, networks: list[nn.Module], rate: float, weight_decay: float = 0.0) -> None:
        weights = [weight for network in networks for weight in network.parameters()]
        hidden = {id(weight): weight for weight in weights if weight.dim() == 2 and min(weight.shape) >= _MIN_WIDTH}
        others = [weight for weight in weights if id(weight) not in hidden]
        self._parts: list[torch.optim.Optimizer] = [torch.optim.AdamW(others, rate, weight_decay=0, fused=True)]
        if hidden:
            self._parts.append(
                torch.optim.Muon([*hidden.values()], rate, weight_decay, momentum=0.9, adjust_lr_fn="match_rms_adamw")
            )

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

    def state_dict(self) -> dict[str, Any]:
        return {"parts": [part.state_dict() for part in self._parts]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for part, saved in zip(self._parts, state["parts"], strict=True):
            part.load_state_dict(saved)
