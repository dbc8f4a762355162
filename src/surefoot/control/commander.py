"""Chooses the velocity command: the joystick first, then cmd_vel, then a goal."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.control.goal import ARRIVAL_RADIUS_M, steer
from surefoot.control.joystick import JoystickMap
from surefoot.errors import SurefootError
from surefoot.geometry import Array, all_finite, to_body, to_world
from surefoot.policy.spec import CommandRanges

INPUT_TIMEOUT_S = 0.5
ODOMETRY_TIMEOUT_S = 0.25


class Commander:
    """Nothing resumes by itself: a goal that is overridden, or caught by a stop, is dropped."""

    def __init__(self, joystick: JoystickMap, goal_speed_m_s: float) -> None:
        self.goal_speed_m_s = goal_speed_m_s
        self.ranges: CommandRanges | None = None
        self.source = "none"
        self.goal: tuple[float, float] | None = None  # in the odom frame
        self.goal_outcome = ""
        self._joystick = joystick
        self._sticks: Array | None = None
        self._twist, self._pose = np.zeros(3), (0.0, 0.0, 0.0)
        self._sticks_s = self._twist_s = self._pose_s = -math.inf
        self._overridden = False

    def set_joy(self, now_s: float, axes: Sequence[float], buttons: Sequence[int]) -> None:
        self._sticks = None  # a message that cannot be read lets go of the deadman
        self._sticks, self._sticks_s = self._joystick.read(axes, buttons), now_s
        if self._sticks is not None:
            self.drop_goal("the joystick took over")
            self._overridden = self._overridden or self._twist_is_live(now_s)

    def set_twist(self, now_s: float, twist: Array) -> None:
        if not self._twist_is_live(now_s) or not twist.any():
            self._overridden = False
        self._twist, self._twist_s = np.zeros(3), now_s
        if not all_finite(twist):
            raise SurefootError("cmd_vel holds NaN or infinity, and counts as zero")
        self._twist = twist
        if twist.any():
            self.drop_goal("cmd_vel took over")

    def _twist_is_live(self, now_s: float) -> bool:
        return now_s - self._twist_s <= INPUT_TIMEOUT_S and bool(self._twist.any())

    def set_pose(self, now_s: float, pose: tuple[float, float, float]) -> None:
        self._pose, self._pose_s = pose, now_s

    def set_goal(self, now_s: float, point: tuple[float, float], in_base_frame: bool) -> None:
        if not all(map(math.isfinite, point)):
            raise SurefootError("the goal holds NaN or infinity")
        if now_s - self._pose_s > ODOMETRY_TIMEOUT_S:
            raise SurefootError("a goal needs odometry, and there is none")
        if self._joystick_is_live(now_s) or (self._twist_is_live(now_s) and not self._overridden):
            raise SurefootError("the goal is ignored while the joystick or cmd_vel drives")
        self.goal, self.goal_outcome = to_world(point, self._pose) if in_base_frame else point, ""

    def drop_goal(self, outcome: str) -> None:
        if self.goal:
            self.goal, self.goal_outcome = None, outcome

    def _joystick_is_live(self, now_s: float) -> bool:
        return self._sticks is not None and now_s - self._sticks_s <= INPUT_TIMEOUT_S

    def command(self, now_s: float) -> Array:
        """(forward, lateral, yaw)."""
        if self._sticks is not None and self._joystick_is_live(now_s):
            self.source = "joystick"
            low, high = np.array(self.ranges.bounds).T if self.ranges else np.zeros((2, 3))
            return np.abs(self._sticks) * np.where(self._sticks > 0, high, low)
        if self._twist_is_live(now_s) and not self._overridden:
            self.source = "cmd_vel"
            return self._twist
        if now_s - self._pose_s > ODOMETRY_TIMEOUT_S:
            self.drop_goal("odometry was lost")
        if self.goal and math.dist(self.goal, self._pose[:2]) < ARRIVAL_RADIUS_M:
            self.drop_goal("reached")
        self.source = "goal" if self.goal else "none"
        if not (self.goal and self.ranges):
            return np.zeros(3)
        return steer(to_body(self.goal, self._pose), self.goal_speed_m_s, self.ranges.yaw)
