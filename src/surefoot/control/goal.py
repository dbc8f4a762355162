"""Steering to a goal (Hiking, section III-D)."""

import math

import numpy as np

from surefoot.control.ramp import ACCELERATION
from surefoot.geometry import Array

GAIN = 2.0
ARRIVAL_RADIUS_M = 0.4


def slows_within_m(speed_m_s: float) -> float:
    """How near a goal `steer` begins to slow down."""
    return max(speed_m_s / GAIN, speed_m_s**2 / (2 * ACCELERATION[0]))


def steer(goal_body: tuple[float, float], speed_m_s: float, turn_rad_s: tuple[float, float] = (-1.0, 1.0)) -> Array:
    """The command (forward, lateral, yaw) towards a goal in the base's frame. It turns first if it must."""
    x, y = goal_body
    ahead = max(x, 0.0)
    # Equation 8, and no faster than the ramp can stop from, or a runner would overshoot.
    forward = min(GAIN * ahead, speed_m_s, math.sqrt(2 * ACCELERATION[0] * ahead))
    turn = min(max(GAIN * math.atan2(y, x), turn_rad_s[0]), turn_rad_s[1])  # equation 9
    return np.array([forward, 0.0, turn])
