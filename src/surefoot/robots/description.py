"""What the stack knows about a robot, besides the links and inertias in its URDF."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from surefoot.errors import SurefootError
from surefoot.geometry import Array

Vector = tuple[float, float, float]
Part = Literal["leg", "waist", "arm"]


@dataclass(frozen=True)
class Joint:
    name: str
    lower_rad: float
    upper_rad: float
    torque_limit_nm: float
    velocity_limit_rad_s: float
    armature: float
    default_rad: float
    part: Part = "leg"


@dataclass(frozen=True)
class Imu:
    """An IMU whose axes are those of its link."""

    name: str
    topic: str
    frame: str
    link: str
    position_m: Vector


@dataclass(frozen=True)
class CameraMount:
    """The camera's pose on its link, with x forward and z up, and its field of view."""

    link: str
    position_m: Vector
    rpy_rad: Vector
    fov_deg: tuple[float, float]


@dataclass(frozen=True)
class Capsule:
    """A collision shape. Capsules on different sides collide with each other, and all with the ground."""

    link: str
    start_m: Vector
    end_m: Vector
    radius_m: float
    side: int = 0


@dataclass(frozen=True)
class Foot:
    """A flat, rectangular sole in its link's frame."""

    link: str
    center_m: Vector
    half_size_m: tuple[float, float]

    def points(self, along: int, across: int) -> Array:
        """A grid over the sole: (along * across, 3)."""
        x, y = np.meshgrid(np.linspace(-1, 1, along), np.linspace(-1, 1, across), indexing="ij")
        return np.stack([x, y, 0 * x], -1).reshape(-1, 3) * [*self.half_size_m, 0] + self.center_m


@dataclass(frozen=True)
class Posture:
    """How the robot is moved without a policy. Each tuple has a value for every joint."""

    kp: tuple[float, ...]
    kd: tuple[float, ...]
    lowered_rad: tuple[float, ...]  # sitting or lying, from where it is safe to damp
    lowering_s: float
    stands_unaided: bool  # on fixed targets, with no hoist


@dataclass(frozen=True)
class Sdk:
    """How unitree_sdk2 reaches the robot."""

    family: Literal["hg", "go"]  # of its messages
    factory_mode: str  # the factory controller that it starts with


@dataclass(frozen=True, eq=False)
class Robot:
    name: str
    urdf: str  # under example-robot-data's robots/ folder
    base_link: str
    joints: tuple[Joint, ...]  # in the vendor SDK's motor order, which every array follows
    imus: tuple[Imu, ...]  # the first is on the base link
    camera: CameraMount
    capsules: tuple[Capsule, ...]
    feet: tuple[Foot, ...]
    collapsed_height_m: float  # a base this close to the ground has fallen
    max_tilt_rad: float  # and so has one that leans further
    damping_kd: float
    posture: Posture
    default_policy: str | None
    fallback_policy: str | None
    speed_m_s: float  # towards a goal, unless another is asked for
    demo_course: str
    sdk: Sdk | None = None  # with none, it runs in simulation only

    def require_sdk(self) -> Sdk:
        if not self.sdk:
            raise SurefootError(f"the {self.name} does not speak unitree_sdk2, so it runs in simulation only")
        return self.sdk

    @property
    def is_biped(self) -> bool:
        return len(self.feet) == 2

    @cached_property
    def joint_names(self) -> list[str]:
        return [joint.name for joint in self.joints]

    def joint_indices(self, names: Iterable[str]) -> Array:
        return np.array([self.joint_names.index(name) for name in names], dtype=np.intp)

    def joint_values(self, field: str) -> Array:
        """One field of every joint: (joints,)."""
        return np.array([getattr(joint, field) for joint in self.joints])

    def joints_in(self, *parts: Part) -> Array:
        """A mask: (joints,)."""
        return np.isin(self.joint_values("part"), parts)

    def imu_index(self, name: str) -> int:
        return [imu.name for imu in self.imus].index(name)
