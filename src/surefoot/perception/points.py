"""A depth frame as points around the robot."""

from functools import lru_cache

from surefoot.geometry import Array
from surefoot.perception.depth import Intrinsics
from surefoot.robots.kinematics import Layout


@lru_cache(maxsize=8)
def _rays(camera: Intrinsics) -> Array:
    return camera.rays().reshape(camera.height, camera.width, 3)


def to_points(depth_m: Array, camera: Intrinsics, layout: Layout) -> Array:
    """(height, width, 3) in the layout's frame. A hole is NaN."""
    return layout.camera_position + depth_m[..., None] * (_rays(camera) @ layout.camera_rotation.T)
