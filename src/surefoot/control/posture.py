"""Slow moves that need no policy: standing up, and sitting or lying down."""

import math
from dataclasses import replace

import numpy as np

from surefoot.geometry import GRAVITY, Array
from surefoot.robots import Robot
from surefoot.robots.kinematics import Kinematics
from surefoot.robots.state import JointTargets, RobotState

STAND_UP_S = 2.0
_TUCK_S = 1.0
_SETTLE_S = 0.3
_STILL_FOR_S = 1.0
_STILL_RAD = 0.08  # no joint moves further than this
_LEVEL_M = 0.04
_SLOPE_RAD = 0.12
_STAGGER_M = 0.18
_ANTICIPATION_S = 0.15
_PRESSURE_GAIN = 2.5  # metres that the centre of pressure moves, for each that the centre of mass does
_STRETCH_RAD_M = 2.0


class Move:
    """From the pose that the robot is in through (targets, seconds), easing into and out of each."""

    def __init__(self, now_s: float, start: Array, legs: list[tuple[JointTargets, float]]) -> None:
        self._start, self._legs, self._started_s = start, legs, now_s

    def end_at(self, targets: JointTargets) -> None:
        self._legs[-1] = targets, self._legs[-1][1]

    def is_over(self, now_s: float) -> bool:
        return now_s - self._started_s > sum(seconds for _, seconds in self._legs) - 1e-6

    def targets(self, now_s: float) -> JointTargets:
        targets, elapsed_s = replace(self._legs[0][0], position=self._start), now_s - self._started_s
        for goal, seconds in self._legs:
            share = min(max(elapsed_s / seconds, 0.0), 1.0)
            targets, elapsed_s = targets.blend(goal, share * share * (3 - 2 * share)), elapsed_s - seconds
        return targets


class Postures:
    def __init__(self, robot: Robot) -> None:
        self._posture, self._kinematics = robot.posture, Kinematics(robot)
        gains = np.array(self._posture.kp), np.array(self._posture.kd)
        self._standing = JointTargets(robot.joint_values("default_rad"), *gains)
        self._lowered = JointTargets(np.array(self._posture.lowered_rad), *gains)
        names = robot.joint_names
        self._sole, self._ankles = robot.feet[0], np.array(["ankle_pitch" in name for name in names])
        # Lengthens the left leg, and shortens the right.
        self._stretch = np.array(
            [(0.5 * ("hip_pitch" in name) - ("knee" in name)) * (1 if "left" in name else -1) for name in names]
        )
        self._still_at, self._still_since_s = self._standing.position, math.inf

    def stand_up(self, now_s: float, state: RobotState) -> Move:
        """A robot that gets up by itself first draws its feet in under its body."""
        tuck = [(self._lowered, _TUCK_S)] if self._posture.stands_unaided else []
        return Move(now_s, state.joint_position, [*tuck, (self._standing, STAND_UP_S)])

    def settle(self, now_s: float, state: RobotState) -> Move:
        """Out of a stride, for a robot that stands unaided."""
        return Move(now_s, state.joint_position, [(self._standing, _SETTLE_S)])

    def lower(self, now_s: float, state: RobotState, applied: JointTargets) -> Move:
        """It begins with the torque that holds the robot up now."""
        start = state.joint_position + applied.kp * (applied.position - state.joint_position) / self._lowered.kp
        return Move(now_s, start, [(self._lowered, self._posture.lowering_s), (self._lowered, _SETTLE_S)])

    def balance(self, targets: JointTargets, state: RobotState) -> JointTargets:
        """A biped's ankles give up their angles, and put the pressure where it brings the robot over its feet."""
        if self._posture.stands_unaided:
            return targets
        layout = self._kinematics(state)
        error = layout.center_of_mass - layout.sole_position.mean(axis=0)
        ahead, left, _ = error + _ANTICIPATION_S * self._kinematics.sway(state)
        half_length = self._sole.half_size_m[0]
        pressure_m = self._sole.center_m[0] + np.clip(_PRESSURE_GAIN * ahead, -0.8 * half_length, 0.8 * half_length)
        position = targets.position + left * _STRETCH_RAD_M * self._stretch
        torque = pressure_m * self._kinematics.mass_kg * GRAVITY / 2
        return JointTargets(
            np.where(self._ankles, state.joint_position + torque / targets.kp, position), targets.kp, targets.kd
        )

    def watch(self, state: RobotState) -> None:
        if state.time_s < self._still_since_s or np.abs(state.joint_position - self._still_at).max() > _STILL_RAD:
            self._still_at, self._still_since_s = state.joint_position, state.time_s

    def is_still(self, now_s: float) -> bool:
        return now_s - self._still_since_s >= _STILL_FOR_S

    def why_not_lower(self, state: RobotState) -> str:
        layout = self._kinematics(state)
        stagger, _, height = np.ptp(layout.sole_position, axis=0)
        if self._posture.stands_unaided:
            return "the ground is not level" if height > 3 * _LEVEL_M else ""
        # A slope tilts both soles one way. In a wide stance they may tilt against each other.
        slope = np.linalg.norm(layout.sole_rotation[:, :2, 2].mean(axis=0))
        if height > _LEVEL_M or slope > math.sin(_SLOPE_RAD):
            return "the ground is not level"
        return "one foot is ahead of the other" if stagger > _STAGGER_M else ""
