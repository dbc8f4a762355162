"""Steering to a goal (Hiking, section III-D)."""

import math

import numpy as np

from surefoot.geometry import Array

DEFAULT_SPEED_M_S = 0.6
GAIN = 2.0
ARRIVAL_RADIUS_M = 0.4
MAX_TURN_RAD_S = 1.0


def steer(goal_body: tuple[float, float], speed_m_s: float) -> Array:
    """The command (forward, lateral, yaw) towards a goal in the base's frame. It turns first if it must."""
    x, y = goal_body
    forward = min(max(GAIN * x, 0.0), speed_m_s)  # equation 8
    turn = min(max(GAIN * math.atan2(y, x), -MAX_TURN_RAD_S), MAX_TURN_RAD_S)  # equation 9
    return np.array([forward, 0.0, turn])
