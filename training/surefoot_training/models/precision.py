"""Trains hidden layers in bfloat16 where the hardware has it, which makes them about three times faster.

rsl_rl's own switch covers only PPO's update, and rounds the actions too.
"""

from functools import cache

import torch
from torch import Tensor, nn


@cache
def has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def mixed(module: nn.Module, x: Tensor) -> torch.autocast:
    return torch.autocast(x.device.type, torch.bfloat16, module.training and has_bfloat16(x.device.type))


class MixedSequential(nn.Sequential):
    """The last layer is always float32, and so is everything in `eval` mode, which is what is exported."""

    def forward(self, x: Tensor) -> Tensor:
        *hidden, last = self
        with mixed(self, x):
            for layer in hidden:
                x = layer(x)
        return last(x.float())
