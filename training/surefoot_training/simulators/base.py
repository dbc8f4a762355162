"""What the task needs from a simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

import torch
from torch import Tensor

from surefoot.policy.spec import PolicySpec
from surefoot.terrain.geometry import Terrain
from surefoot_training.config import Body


def rotations(quaternion: Tensor) -> Tensor:
    """(..., 4) unit quaternions, w first, as (..., 3, 3)."""
    w, axis = quaternion[..., :1, None], quaternion[..., None, 1:]
    identity = torch.eye(3, device=quaternion.device)
    cross = torch.linalg.cross(identity.expand(*quaternion.shape[:-1], 3, 3), axis)
    return (2 * w * w - 1) * identity + 2 * (axis.mT * axis + w * cross)


@dataclass
class BatchState:
    """The first dimension is the environment. Positions are in its tile's frame; joints are the driven ones."""

    position: Tensor  # (3,) of the base
    rotation: Tensor  # (3, 3) base to world
    velocity_world: Tensor  # (3,)
    angular_velocity_body: Tensor  # (3,)
    joint_position: Tensor
    joint_velocity: Tensor
    joint_torque: Tensor
    foot_position: Tensor  # (feet, 3) the centre of each sole
    foot_rotation: Tensor  # (feet, 3, 3)
    foot_force: Tensor  # (feet, 3) on each foot, in the world frame
    trunk_rotation: Tensor  # (3, 3) of the link that carries the camera
    trunk_force: Tensor  # (3,) of contact
    other_contacts: Tensor  # () how many contacts are on other links


@dataclass
class View:
    """What the camera needs, for some of the environments."""

    position: Tensor  # (3,)
    rotation: Tensor  # (3, 3) with x forward and z up
    limb_ends: Tensor  # (limbs, 2, 3)
    limb_radius: Tensor  # (limbs,) with no environment dimension


@dataclass(frozen=True)
class Dynamics:
    """One draw of the robot's physical parameters."""

    friction: float
    payload_kg: float
    center_of_mass_shift_m: tuple[float, ...]
    kp_factor: tuple[float, ...]  # for every joint of the robot
    kd_factor: tuple[float, ...]


class Simulator(Protocol):
    """Built from a spec, the tiles, and one `Dynamics` for each tile."""

    device: ClassVar[torch.device]

    def __init__(
        self, spec: PolicySpec, terrains: Sequence[Terrain], dynamics: Sequence[Dynamics], envs: int, kind: Body
    ) -> None: ...

    def reset(self, ids: Tensor, tile: Tensor, position: Tensor, yaw: Tensor, joint_position: Tensor) -> None:
        """Puts robots at rest on tiles."""

    def step(self, targets: Tensor, delay_s: Tensor) -> None:
        """One tick. Each robot keeps its previous targets until its delay has passed."""

    def push(self, velocity_world: Tensor) -> None:
        """Adds (envs, 2) to the bases' horizontal velocity."""

    def state(self) -> BatchState:
        """A robot whose physics diverged has NaN in its position."""

    def view(self, ids: Tensor) -> View: ...
