"""Checks the camera's pose against the level floor that the robot stands on."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.perception.depth import Intrinsics
from surefoot.perception.points import to_points
from surefoot.robots.kinematics import Layout

MAX_ANGLE_RAD = math.radians(3.5)  # what policies are trained to bear
MAX_HEIGHT_M = 0.06
_REACH_M = 1.3
_ON_PLANE_M = 0.03
_MIN_SHARE = 0.6
_CANDIDATES = 60


@dataclass(frozen=True)
class CameraError:
    """The camera as it is, less the camera as the robot's description has it. Pitch is positive downward."""

    roll_rad: float
    pitch_rad: float
    height_m: float

    def __str__(self) -> str:
        return (
            f"pitch {math.degrees(self.pitch_rad):+.1f} degrees, roll {math.degrees(self.roll_rad):+.1f} degrees, "
            f"height {self.height_m:+.3f} m"
        )

    @property
    def is_turned(self) -> bool:
        return max(abs(self.roll_rad), abs(self.pitch_rad)) > MAX_ANGLE_RAD


def _fit_plane(points: Array) -> tuple[Array, Array]:
    """An upward normal and a point. RANSAC, since limbs and steps are in view too."""
    corners = points[np.random.default_rng(0).integers(len(points), size=(3, _CANDIDATES))]
    normals = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    distances = np.abs(points @ normals.T - (corners[0] * normals).sum(axis=1))
    near = distances < _ON_PLANE_M * np.linalg.norm(normals, axis=1)
    floor = points[near[:, near.sum(axis=0).argmax()]]
    if len(floor) < _MIN_SHARE * len(points):
        raise SurefootError("the camera sees no flat floor. Clear a metre of level floor in front of the robot.")
    normal = np.linalg.svd(floor - floor.mean(axis=0), full_matrices=False)[2][2]
    return normal * np.sign(normal[2]), floor.mean(axis=0)


def measure_camera(depth_m: Array, camera: Intrinsics, layout: Layout) -> CameraError:
    points = to_points(depth_m, camera, layout).reshape(-1, 3) - layout.camera_position
    points = points[np.hypot(points[:, 0], points[:, 1]) < _REACH_M]
    if len(points) < 0.2 * depth_m.size:
        raise SurefootError("the camera sees no floor near the robot. Uncover it, and check where it points.")
    normal, point = _fit_plane(points)
    # Up, in the camera's own frame: as the floor shows it, and as the IMU and the joints do.
    seen, expected = normal @ layout.camera_rotation, layout.camera_rotation[2]
    pitch = math.atan2(-seen[0], seen[2]) - math.atan2(-expected[0], expected[2])
    roll = (seen[1] - expected[1]) / seen[2]
    height_m = layout.camera_position[2] - layout.sole_position[:, 2].min()
    return CameraError(float(roll), pitch, float(-normal @ point - height_m))
