"""Quantities derived from the simulator's state, which rewards and observations share."""

import math
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from surefoot_training.config import Falls
from surefoot_training.simulators.base import BatchState
from surefoot_training.tasks.ground import Ground
from surefoot_training.tasks.physique import Physique

# In each foot's own heading frame: the sole, a margin around it, then the ground just ahead.
_SOLE = [(-0.085, 0), (-0.03, 0.025), (-0.03, -0.025), (0.03, 0.025), (0.03, -0.025), (0.085, 0)]
_MARGIN = [(-0.12, 0), (0.125, 0), (0, 0.06), (0, -0.06)]
_AHEAD = [(0.17, 0), (0.24, 0)]

CONTACT_N = 10.0


def _around(origin: Tensor, heading: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
    """World x and y of points placed about (envs, k, 2) origins with unit headings: each (envs, k * n)."""
    cos, sin = heading[..., :1], heading[..., 1:]
    x = origin[..., :1] + cos * points[:, 0] - sin * points[:, 1]
    y = origin[..., 1:2] + sin * points[:, 0] + cos * points[:, 1]
    return x.flatten(1), y.flatten(1)


@dataclass
class Motion:
    state: BatchState
    ground: Ground
    physique: Physique

    @cached_property
    def yaw(self) -> Tensor:
        return torch.atan2(self.state.rotation[:, 1, 0], self.state.rotation[:, 0, 0])

    @cached_property
    def heading(self) -> Tensor:
        return torch.stack([self.yaw.cos(), self.yaw.sin()], -1)

    def to_heading(self, vectors: Tensor) -> Tensor:
        """(envs, k, 3) world vectors in the level frame that faces where the base does."""
        cos, sin = self.heading[:, :1], self.heading[:, 1:]
        x, y, z = vectors.unbind(-1)
        return torch.stack([cos * x + sin * y, cos * y - sin * x, z], -1)

    @cached_property
    def gravity(self) -> Tensor:
        return -self.state.rotation[:, 2]

    @cached_property
    def velocity(self) -> Tensor:
        """In the heading frame."""
        return self.to_heading(self.state.velocity_world[:, None])[:, 0]

    @cached_property
    def feet(self) -> Tensor:
        """Relative to the base, in the heading frame."""
        return self.to_heading(self.state.foot_position - self.state.position[:, None])

    @cached_property
    def base_height(self) -> Tensor:
        """Over the lowest foot."""
        return -self.feet[..., 2].amin(1)

    @cached_property
    def contact(self) -> Tensor:
        return self.state.foot_force[..., 2] > CONTACT_N

    @cached_property
    def lowest_z(self) -> Tensor:
        return self.ground.lowest_z[self.ground.tile, None]

    @cached_property
    def pit_z(self) -> Tensor:
        return self.lowest_z - 0.02

    @cached_property
    def below_feet(self) -> Tensor:
        """The ground's height under the centre of each."""
        return self.ground.height(*self.state.foot_position[..., :2].unbind(2))

    @cached_property
    def under_feet(self) -> tuple[Tensor, ...]:
        """Ground heights under the sole, in the margin, and ahead: each (envs, feet, n)."""
        feet = self.state.foot_position
        heading = torch.nn.functional.normalize(self.state.foot_rotation[..., :2, 0], dim=-1)
        heights = self.ground.height(*_around(feet, heading, feet.new_tensor(_SOLE + _MARGIN + _AHEAD)))
        return heights.unflatten(1, (feet.shape[1], -1)).split([len(_SOLE), len(_MARGIN), len(_AHEAD)], -1)

    def has_fallen(self, limits: Falls) -> Tensor:
        feet_z = self.state.foot_position[..., 2]
        # A quadruped can pull a foot out of a pit again.
        in_pit = ((feet_z + 0.2 if feet_z.shape[1] == 2 else self.state.position[:, 2:]) < self.lowest_z).any(1)
        fell = in_pit | (self.gravity[:, 2] > -math.cos(limits.tilt_rad)) | (self.base_height < limits.height_m)
        return fell | (self.state.trunk_force.norm(dim=1) > limits.trunk_n) if limits.trunk_n else fell

    def scan(self, shift: Tensor) -> Tensor:
        """Ground heights about the base and each foot, seen with an (envs, 2) error in position."""
        base, feet, heading = self.state.position[:, None], self.state.foot_position, self.heading[:, None]
        shift, physique = shift[:, None], self.physique
        far = self.ground.height(*_around(base[..., :2] + shift, heading, base.new_tensor(physique.dots)))
        near = self.ground.height(*_around(feet[..., :2] + shift, heading, base.new_tensor(physique.foot_scan)))
        near = near - feet[..., 2].repeat_interleave(len(physique.foot_scan), 1)
        far = (far - base[..., 2] + physique.dots_below_m).clamp(*physique.dots_range_m)
        return torch.cat([far, near.clamp(-0.5, 0.6)], 1)
