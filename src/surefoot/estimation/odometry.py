"""The filter, its measurement, and dead reckoning."""

import math

import numpy as np

from surefoot.estimation.ekf import MAX_STEP_S, VelocityFilter
from surefoot.estimation.learned import LearnedVelocity
from surefoot.estimation.legs import LegKinematics
from surefoot.geometry import GRAVITY, from_rpy, multiply, rotation, yaw_of
from surefoot.robots import Robot
from surefoot.robots.state import RobotState

_CORRELATION_S = 1.0  # velocity errors last for about a stride, which sets how fast position drifts
_CALM_RAD_S, _CALM_S = 2.0, 0.2


class Odometer:
    """The odom frame starts at the base's first position and heading."""

    def __init__(self, robot: Robot, learned: LearnedVelocity | None = None) -> None:
        self.learned = learned
        self.filter = VelocityFilter(np.array(robot.imus[0].position_m))
        self.measured = np.zeros(3)  # the velocity before the filter
        self.position, self.position_variance = np.zeros(3), np.zeros(3)
        self.orientation = from_rpy(0, 0, 0)
        self._legs = LegKinematics(robot)
        self._to_odom = self.orientation
        self._time_s = self._lively_s = -math.inf

    def _is_lively(self, state: RobotState) -> bool:
        """The network has never seen a robot lie or get up, and takes its tucked legs for a leap."""
        if np.abs(state.joint_velocity).max() > _CALM_RAD_S or math.hypot(*state.acceleration[0]) < GRAVITY / 2:
            self._lively_s = state.time_s
        return state.time_s - self._lively_s < _CALM_S

    def update(self, state: RobotState) -> None:
        if not state.is_valid():
            return
        if self._time_s == -math.inf:
            self._to_odom = from_rpy(0, 0, -yaw_of(state.orientation[0]))
        step_s, self._time_s = state.time_s - self._time_s, state.time_s
        self.filter.predict(step_s, rotation(state.orientation[0])[2], state.angular_velocity[0], state.acceleration[0])
        if self.learned:
            self.learned.observe(state)
        if self.learned and self._is_lively(state):
            self.measured, variance = self.learned.measure()
        else:
            self.measured, variance = self._legs.measure(state, self.filter.velocity)
        self.filter.update(self.measured, variance)
        self.orientation = multiply(self._to_odom, state.orientation[0])
        if 0 < step_s <= MAX_STEP_S:
            to_odom = rotation(self.orientation)
            self.position = self.position + step_s * to_odom @ self.filter.velocity
            self.position_variance = (
                self.position_variance + step_s * _CORRELATION_S * to_odom**2 @ self.filter.variance
            )
