"""Ray casting in Warp: terrain heights, and depth images that see the robot's limbs."""

from collections.abc import Sequence
from typing import no_type_check

import numpy as np
import torch
import warp as wp
from torch import Tensor

from surefoot.perception.depth import MAX_DEPTH_M
from surefoot.terrain.geometry import Terrain
from surefoot_training.tasks.kernels import Launcher

wp.set_module_options({"enable_backward": False, "fast_math": True})

VOID_Z = -10.0
_SKY_Z = 20.0


@wp.kernel
@no_type_check
def _heights(mesh: wp.array(dtype=wp.uint64), points: wp.array(dtype=wp.vec2), out: wp.array2d(dtype=float)):
    tile, i = wp.tid()
    origin = wp.vec3(points[i][0], points[i][1], _SKY_Z)
    hit = wp.mesh_query_ray(mesh[tile], origin, wp.vec3(0.0, 0.0, -1.0), _SKY_Z - VOID_Z)
    out[tile, i] = wp.where(hit.result, _SKY_Z - hit.t, VOID_Z)


@wp.func
@no_type_check
def _sphere(ray: wp.vec3, center: wp.vec3, radius: float) -> float:
    along = wp.dot(ray, center)
    inside = along * along - wp.dot(center, center) + radius * radius
    if inside < 0.0 or along < 0.0:
        return 1.0e6
    return along - wp.sqrt(inside)


@wp.func
@no_type_check
def _capsule(ray: wp.vec3, start: wp.vec3, end: wp.vec3, radius: float) -> float:
    """The distance along a unit ray from the origin."""
    axis = end - start
    normal = wp.cross(ray, axis)
    a = wp.dot(normal, normal)
    offset = wp.dot(normal, start)
    if offset * offset > radius * radius * a:
        return 1.0e6
    length2 = wp.dot(axis, axis)
    distance = (wp.dot(wp.cross(start, axis), normal) - wp.sqrt(length2 * (radius * radius * a - offset * offset))) / a
    along = wp.dot(ray * distance - start, axis)
    if along >= 0.0 and along <= length2 and distance > 0.0:
        return distance
    return wp.min(_sphere(ray, start, radius), _sphere(ray, end, radius))


@wp.kernel
@no_type_check
def _depth(
    mesh: wp.array(dtype=wp.uint64),
    position: wp.array(dtype=wp.vec3),
    rotation: wp.array(dtype=wp.mat33),
    ends: wp.array3d(dtype=wp.vec3),
    radius: wp.array(dtype=float),
    rays: wp.array(dtype=wp.vec3),
    out: wp.array2d(dtype=float),
):
    env, pixel = wp.tid()
    ray = rotation[env] * rays[pixel]
    distance = float(100.0)  # noqa: UP018  (Warp needs the call to make a variable)
    for limb in range(radius.shape[0]):
        distance = wp.min(distance, _capsule(ray, ends[env, limb, 0], ends[env, limb, 1], radius[limb]))
    hit = wp.mesh_query_ray(mesh[env], position[env], ray, distance)  # Hiking, equation 3
    if hit.result:
        distance = hit.t
    out[env, pixel] = wp.min(distance * rays[pixel][0], MAX_DEPTH_M)  # equation 4


class RayCaster:
    def __init__(self, terrains: Sequence[Terrain], device: torch.device) -> None:
        self._launch = launch = Launcher(device)
        self._meshes = {}
        for terrain in dict.fromkeys(terrains):
            vertices, faces = terrain.mesh()
            self._meshes[terrain] = wp.Mesh(
                wp.array(vertices, dtype=wp.vec3, device=launch.device),
                wp.array(faces.ravel(), dtype=wp.int32, device=launch.device),
            )
        self._ids = torch.from_numpy(np.array([self._meshes[terrain].id for terrain in terrains], np.int64)).to(device)

    def heights(self, points: Tensor) -> Tensor:
        """The top surface of every terrain at (n, 2) points: (terrains, n)."""
        return self._launch(_heights, [self._ids], [points], len(points))

    def heights_on(self, terrain: int, points: Tensor) -> Tensor:
        """The same on one terrain: (n,)."""
        return self._launch(_heights, [self._ids[terrain, None]], [points], len(points))[0]

    def depth(
        self, terrain: Tensor, position: Tensor, rotation: Tensor, ends: Tensor, radius: Tensor, rays: Tensor
    ) -> Tensor:
        """Planar depth, (cameras, rays). Rays are unit vectors with x forward; `ends` is (cameras, limbs, 2, 3)."""
        relative = ends - position[:, None, None]
        return self._launch(_depth, [self._ids[terrain], position, rotation, relative], [radius, rays], len(rays))
