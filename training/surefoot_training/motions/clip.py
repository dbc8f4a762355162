"""An unbroken stretch of motion."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation, Slerp

from surefoot.geometry import Array
from surefoot.robots.state import TICK_S


@dataclass(frozen=True)
class Clip:
    """A frame for each tick."""

    position: Array  # (n, 3) of the base
    rotation: Rotation  # base to world
    joints: Array  # (n, joints) in the order of the motors

    @classmethod
    def resampled(cls, hz: float, position: Array, rotation: Rotation, joints: Array) -> "Clip":
        times = np.arange(len(position)) / hz
        ticks = np.arange(0, times[-1] + 1e-9, TICK_S).clip(max=times[-1])
        return cls(
            CubicSpline(times, position)(ticks), Slerp(times, rotation)(ticks), CubicSpline(times, joints)(ticks)
        )

    def states(self) -> dict[str, Array]:
        """Hiking, equation 10, for all frames but the first. As in a simulator, a velocity is what led to its pose."""
        to_body = self.rotation[1:].inv()
        return {
            "linear_velocity": to_body.apply(np.diff(self.position, axis=0) / TICK_S),
            "angular_velocity": (self.rotation[:-1].inv() * self.rotation[1:]).as_rotvec() / TICK_S,
            "projected_gravity": to_body.apply([0, 0, -1]),
            "joint_position": self.joints[1:],
            "joint_velocity": np.diff(self.joints, axis=0) / TICK_S,
        }
