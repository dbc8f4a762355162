"""Rotations. Quaternions are wxyz and turn body vectors into world vectors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

GRAVITY = 9.81


def all_finite(values: Array) -> bool:
    """For a short vector, much faster than numpy."""
    return all(map(math.isfinite, values.tolist()))


def rotation(quaternion: Array) -> Array:
    """(4,) to (3, 3), or (4, n) to (3, 3, n). The quaternion need not have unit length."""
    w, x, y, z = quaternion.tolist() if quaternion.ndim == 1 else quaternion
    s = 2.0 / (w * w + x * x + y * y + z * z)
    return np.array(
        [
            [1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)],
            [s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)],
            [s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)],
        ]
    )


def from_rpy(roll: float, pitch: float, yaw: float) -> Array:
    cr, cp, cy = (math.cos(angle / 2) for angle in (roll, pitch, yaw))
    sr, sp, sy = (math.sin(angle / 2) for angle in (roll, pitch, yaw))
    return np.array(
        [
            cr * cp * cy + sr * sp * sy,
            sr * cp * cy - cr * sp * sy,
            cr * sp * cy + sr * cp * sy,
            cr * cp * sy - sr * sp * cy,
        ]
    )


def multiply(a: Array, b: Array) -> Array:
    w, x, y, z = a.tolist()
    return np.array([[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]]) @ b


def cross(a: Array, b: Array) -> Array:
    """For two (3,) vectors, many times faster than np.cross. It also takes (3, n)."""
    (ax, ay, az), (bx, by, bz) = (a.tolist(), b.tolist()) if a.ndim == 1 else (a, b)
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def yaw_of(quaternion: Array) -> float:
    w, x, y, z = quaternion.tolist()
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def tilt_of(quaternion: Array) -> float:
    """The angle between the body's z axis and the vertical."""
    w, x, y, z = quaternion.tolist()
    return 2 * math.atan2(math.hypot(x, y), math.hypot(w, z))


def angle_between(a: Array, b: Array) -> float:
    return 2 * math.acos(min(1.0, abs(float(a @ b)) / float(np.linalg.norm(a) * np.linalg.norm(b))))


def to_body(point: Sequence[float], pose: Sequence[float]) -> tuple[float, float]:
    """A world point (x, y) as seen from a planar pose (x, y, yaw)."""
    dx, dy, cos, sin = point[0] - pose[0], point[1] - pose[1], math.cos(pose[2]), math.sin(pose[2])
    return cos * dx + sin * dy, cos * dy - sin * dx


def to_world(point: Sequence[float], pose: Sequence[float]) -> tuple[float, float]:
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    return pose[0] + cos * point[0] - sin * point[1], pose[1] + sin * point[0] + cos * point[1]
