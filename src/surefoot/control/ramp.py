"""Limits how fast the velocity command changes."""

import numpy as np

from surefoot.geometry import Array
from surefoot.robots.state import TICK_S

ACCELERATION = (2.0, 2.0, 6.0)  # forward and lateral in m/s^2, yaw in rad/s^2
_STEP = np.array(ACCELERATION) * TICK_S


def ramp(command: Array, wanted: Array) -> Array:
    """The next tick's command."""
    return np.minimum(np.maximum(wanted, command - _STEP), command + _STEP)
