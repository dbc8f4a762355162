"""What a robot reports, and what its motors are told. Arrays follow the robot's joint and IMU order."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from surefoot.geometry import Array, all_finite
from surefoot.robots.description import Robot

TICK_S = 0.02


def within_torque(target: Any, position: Any, velocity: Any, kp: Any, kd: Any, limit_nm: Any) -> Any:
    """Draws a target towards the joint until its torque is within the limit, and never past the joint.

    Of arrays, or of the trainer's tensors.
    """
    damping, kp = kd * velocity, kp + 1e-9
    low, high = (damping - limit_nm).clip(max=0) / kp, (damping + limit_nm).clip(min=0) / kp
    return position + (target - position).clip(low, high)


@dataclass(frozen=True)
class RobotState:
    time_s: float  # on the injected clock
    joint_position: Array  # (joints,) rad
    joint_velocity: Array  # (joints,) rad/s
    orientation: Array  # (imus, 4) wxyz
    angular_velocity: Array  # (imus, 3) rad/s, in each IMU's frame
    acceleration: Array  # (imus, 3) m/s^2, specific force: it points up at rest

    def flat(self) -> Array:
        imus = (self.orientation, self.angular_velocity, self.acceleration)
        return np.concatenate([self.joint_position, self.joint_velocity, *(part.ravel() for part in imus)])

    @classmethod
    def from_flat(cls, time_s: float, values: Array, joints: int) -> "RobotState":
        imus = values[2 * joints :]
        count = len(imus) // 10
        return cls(
            time_s,
            values[:joints],
            values[joints : 2 * joints],
            imus[: 4 * count].reshape(count, 4),
            imus[4 * count : 7 * count].reshape(count, 3),
            imus[7 * count :].reshape(count, 3),
        )

    def is_valid(self) -> bool:
        """False if it holds NaN, or a quaternion that is no rotation."""
        turns = all(0.9 < math.hypot(*quaternion) < 1.1 for quaternion in self.orientation.tolist())
        return turns and all_finite(self.flat())


@dataclass(frozen=True)
class JointTargets:
    """The motors' torque is kp (position - q) - kd dq. Each array is (joints,)."""

    position: Array
    kp: Array
    kd: Array

    @classmethod
    def damping(cls, robot: Robot) -> "JointTargets":
        zeros = np.zeros(len(robot.joints))
        return cls(zeros, zeros, zeros + robot.damping_kd)

    def is_finite(self) -> bool:
        return all_finite(self.position + self.kp + self.kd)

    def blend(self, other: "JointTargets", share: float) -> "JointTargets":
        """Targets whose torque is `share` of the other's plus the rest of this one's."""
        mine, theirs = (1 - share) * self.kp, share * other.kp
        weight = np.divide(theirs, mine + theirs, out=np.full(len(mine), share), where=mine + theirs > 0)
        position = self.position + weight * (other.position - self.position)
        return JointTargets(position, mine + theirs, self.kd + share * (other.kd - self.kd))


@dataclass(frozen=True)
class MotorCommand:
    """The policy's whole answer to one state."""

    state_time_s: float
    bundle_hash: str
    targets: JointTargets
    objection: str = ""  # why the robot should not walk now, if there is a reason
