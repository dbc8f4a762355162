"""Random draws, shaped like a given tensor and on its device."""

import torch
from torch import Tensor


def uniform(like: Tensor, low: float, high: float) -> Tensor:
    return torch.empty(like.shape, device=like.device).uniform_(low, high)


def spread(like: Tensor, reach: float) -> Tensor:
    return uniform(like, -reach, reach)


def chance(like: Tensor, probability: float) -> Tensor:
    return uniform(like, 0, 1) < probability
