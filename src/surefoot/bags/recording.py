"""A run as tables, with a row for each state of the robot. What was not recorded is NaN."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from surefoot.control.status import Mode, Status
from surefoot.geometry import Array
from surefoot.perception.depth import DepthFrame
from surefoot.policy.bundle import Bundle
from surefoot.robots import Robot
from surefoot.robots.state import RobotState


@dataclass(frozen=True)
class Policy:
    name: str
    hash: str
    bundle: Bundle | None  # if it could be found


@dataclass(frozen=True)
class Picture:
    row: int  # nearest to its capture
    policy: str  # the hash of the bundle that it was prepared for, if that is known
    frame: DepthFrame


@dataclass
class Recording:
    name: str
    robot: Robot
    topics: set[str]
    simulated: bool
    keys: Array  # of the stamps
    time_s: Array  # from the first row
    states: Array  # as `RobotState.flat` has them
    torque: Array
    command: Array
    velocity: Array  # the estimator's
    pose: Array  # position and quaternion, in odom
    asked: Array  # (rows, 3, joints): the policy's answer to this state, as targets, kp and kd
    held: Array  # the same for what the motors had been told when the state was measured
    latency_s: Array  # from the state to its answer, on the wall clock
    depth_age_s: Array  # of the newest usable frame
    frame_rows: Array  # for each depth frame, the first row that could use it
    frame_validity: Array
    pictures: list[Picture]  # a sample
    observations: list[tuple[int, str, Array]]  # a sample: the row, the policy's hash, and the network's input
    statuses: list[tuple[int, Status]]  # each change, and the row from which it holds
    policies: list[tuple[int, Policy]]
    notices: list[tuple[int, str, str]]  # the row, who gave it, and the text
    figures: dict[str, tuple[Array, Array]]  # from the diagnostics: rows and values
    camera_rpy_error_rad: tuple[float, float, float]
    is_dry: bool

    def __len__(self) -> int:
        return len(self.keys)

    def state(self, row: int) -> RobotState:
        return RobotState.from_flat(float(self.time_s[row]), self.states[row], len(self.robot.joints))

    @property
    def position(self) -> Array:
        return self.states[:, : len(self.robot.joints)]

    @property
    def speed(self) -> Array:
        return self.states[:, len(self.robot.joints) : 2 * len(self.robot.joints)]

    def imu(self, index: int) -> tuple[Array, Array, Array]:
        """Orientation, angular velocity and acceleration."""
        count = len(self.robot.imus)
        parts = np.split(self.states[:, 2 * len(self.robot.joints) :], [4 * count, 7 * count], axis=1)
        orientation, rate, force = (part.reshape(len(self), count, -1)[:, index] for part in parts)
        return orientation, rate, force

    @cached_property
    def status(self) -> list[Status]:
        """For each row. Without the supervisor's topic, a policy is taken to drive throughout."""
        changes = [Status() if self.statuses else Status(Mode.RUNNING), *(status for _, status in self.statuses)]
        which = np.searchsorted([row for row, _ in self.statuses], np.arange(len(self)), "right")
        return [changes[index] for index in which.tolist()]

    @cached_property
    def upright(self) -> Array:
        return np.array([status.upright for status in self.status])

    def policy_at(self, row: int) -> Policy | None:
        begun = [policy for since, policy in self.policies if since <= row]
        return begun[-1] if begun else self.policies[0][1] if self.policies else None

    def bundle(self, wanted: str) -> Bundle | None:
        return next((policy.bundle for _, policy in self.policies if policy.hash == wanted), None)
