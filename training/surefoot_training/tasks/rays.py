"""Ray casting in Warp: terrain heights, and depth images that see the robot's limbs."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, no_type_check

import numpy as np
import torch
import warp as wp
from torch import Tensor

from surefoot.perception.depth import MAX_DEPTH_M
from surefoot.terrain.geometry import Terrain

wp.config.log_level = wp.LOG_ERROR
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
        wp.init()
        self._device = str(device)
        self._meshes = [
            wp.Mesh(
                wp.array(vertices, dtype=wp.vec3, device=self._device),
                wp.array(faces.ravel(), dtype=wp.int32, device=self._device),
            )
            for vertices, faces in (terrain.mesh() for terrain in terrains)
        ]
        self._ids = torch.from_numpy(np.array([mesh.id for mesh in self._meshes], np.int64)).to(device)
        # On a CPU a launch uses one core, and lets go of the GIL.
        self._parts = torch.get_num_threads() if device.type == "cpu" else 1
        self._pool = ThreadPoolExecutor(self._parts)

    def _launch(self, kernel: Any, split: list[Tensor], shared: list[Tensor], columns: int) -> Tensor:
        out = torch.empty(len(split[0]), columns, device=self._device)
        types = [argument.type.dtype for argument in kernel.adj.args]
        launches = []
        for *rows, result in zip(*(tensor.chunk(self._parts) for tensor in (*split, out)), strict=True):
            tensors = zip((*rows, *shared, result), types, strict=True)
            inputs = [wp.from_torch(tensor.contiguous(), dtype=kind) for tensor, kind in tensors]
            launches.append(wp.launch(kernel, tuple(result.shape), inputs, device=self._device, record_cmd=True))
        if out.is_cuda:
            launches[0].launch(stream=wp.stream_from_torch(out.device))
        else:
            list(self._pool.map(lambda launch: launch.launch(), launches))
        return out

    def heights(self, points: Tensor) -> Tensor:
        """The top surface of every terrain at (n, 2) points: (terrains, n)."""
        return self._launch(_heights, [self._ids], [points], len(points))

    def depth(
        self, terrain: Tensor, position: Tensor, rotation: Tensor, ends: Tensor, radius: Tensor, rays: Tensor
    ) -> Tensor:
        """Planar depth, (cameras, rays). Rays are unit vectors with x forward; `ends` is (cameras, limbs, 2, 3)."""
        relative = ends - position[:, None, None]
        return self._launch(_depth, [self._ids[terrain], position, rotation, relative], [radius, rays], len(rays))
