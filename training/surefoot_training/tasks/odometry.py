"""The robot's own velocity filter, over a batch."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from surefoot.estimation.ekf import VelocityFilter
from surefoot.geometry import Array
from surefoot.robots import Robot
from surefoot.robots.state import TICK_S


def _columns(values: Tensor) -> Array:
    return values.T.cpu().numpy()


class BatchOdometry:
    def __init__(self, network: nn.Module, robot: Robot, envs: int, device: torch.device) -> None:
        self._network, self._device = network, device
        self._filter = VelocityFilter(np.repeat(np.c_[list(robot.imus[0].position_m)], envs, 1))

    def velocity(self, fresh: Tensor) -> Tensor:
        self._filter.forget(fresh.cpu().numpy())
        return torch.tensor(self._filter.velocity.T, dtype=torch.float32, device=self._device)

    @torch.no_grad()
    def update(self, sensed: Mapping[str, Tensor], history: Tensor) -> None:
        readings = -sensed["projected_gravity"], sensed["angular_velocity"], sensed["acceleration"]
        self._filter.predict(TICK_S, *map(_columns, readings))
        self._filter.update(*map(_columns, self._network(history)))
