"""Random draws, shaped like a given tensor and on its device."""

import numpy as np
import torch
from torch import Tensor

from surefoot_training.config import Randomisation
from surefoot_training.simulators.base import Dynamics


def uniform(like: Tensor, low: float, high: float) -> Tensor:
    return torch.empty(like.shape, device=like.device).uniform_(low, high)


def spread(like: Tensor, reach: float) -> Tensor:
    return uniform(like, -reach, reach)


def chance(like: Tensor, probability: float) -> Tensor:
    return uniform(like, 0, 1) < probability


def draw_dynamics(config: Randomisation, min_friction: float, joints: int, rng: np.random.Generator) -> Dynamics:
    def gains() -> tuple[float, ...]:
        # Half the robots are strong or weak all over, as with a full or a flat battery.
        return tuple(np.broadcast_to(rng.uniform(*config.gains, rng.choice([1, joints])), joints))

    low, high = config.friction
    return Dynamics(
        friction=max(min_friction, low + (high - low) * rng.random() ** config.friction_skew),
        payload_kg=rng.uniform(*config.payload_kg),
        center_of_mass_shift_m=tuple(rng.uniform(-1, 1, 3) * config.center_of_mass_m),
        kp_factor=gains(),
        kd_factor=gains(),
    )


def describe_dynamics(dynamics: Dynamics) -> list[float]:
    """As networks are told them, at about unit size."""
    shift = [20 * metres for metres in dynamics.center_of_mass_shift_m]
    gains = [float(np.mean(factors)) for factors in (dynamics.kp_factor, dynamics.kd_factor)]
    return [dynamics.friction, dynamics.payload_kg / 3, *shift, *gains]


CRITIC_DYNAMICS = [0, 1, 5]  # of those: friction, payload and kp
