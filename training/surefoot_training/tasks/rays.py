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


@wp.func
@no_type_check
def _box(ray: wp.vec3, center: wp.vec3, half: wp.vec3) -> float:
    """The same for a box that lies along the axes."""
    inverse = wp.cw_div(wp.vec3(1.0), ray + wp.vec3(1.0e-20))
    first, second = wp.cw_mul(center - half, inverse), wp.cw_mul(center + half, inverse)
    near, far = wp.max(wp.min(first, second)), wp.min(wp.max(first, second))
    return wp.where(near > far or far < 0.0, 1.0e6, wp.where(near > 0.0, near, far))


@wp.kernel
@no_type_check
def _depth(
    terrain: wp.array(dtype=wp.int64),
    position: wp.array(dtype=wp.vec3),
    rotation: wp.array(dtype=wp.mat33),
    ends: wp.array3d(dtype=wp.vec3),
    radius: wp.array(dtype=float),
    rays: wp.array2d(dtype=wp.vec3),
    mesh: wp.array(dtype=wp.uint64),
    first_box: wp.array(dtype=int),
    centers: wp.array(dtype=wp.vec3),
    halves: wp.array(dtype=wp.vec3),
    turns: wp.array(dtype=wp.mat33),
    out: wp.array3d(dtype=float),
):
    """A row's rays lie in one plane, so a shape that misses the plane is passed over (Hiking, equations 3 and 4)."""
    env, row = wp.tid()
    tile, columns, to_world = int(terrain[env]), rays.shape[1], rotation[env]
    normal = wp.normalize(wp.cross(rays[row, 0], rays[row, columns - 1]))
    for column in range(columns):
        out[env, row, column] = 100.0
    for limb in range(radius.shape[0]):
        start, end = ends[env, limb, 0] * to_world, ends[env, limb, 1] * to_world
        a, b = wp.dot(normal, start), wp.dot(normal, end)
        if wp.min(a, b) < radius[limb] and wp.max(a, b) > -radius[limb]:
            for column in range(columns):
                distance = _capsule(rays[row, column], start, end, radius[limb])
                out[env, row, column] = wp.min(out[env, row, column], distance)
    for box in range(first_box[tile], first_box[tile + 1]):
        to_box = wp.transpose(turns[box]) * to_world
        center, half = (centers[box] - position[env]) * turns[box], halves[box]
        across = to_box * normal
        if wp.abs(wp.dot(across, center)) <= wp.dot(wp.abs(across), half):
            for column in range(columns):
                out[env, row, column] = wp.min(out[env, row, column], _box(to_box * rays[row, column], center, half))
    for column in range(columns):
        distance = out[env, row, column]
        if first_box[tile] == first_box[tile + 1]:
            hit = wp.mesh_query_ray(mesh[tile], position[env], to_world * rays[row, column], distance)
            if hit.result:
                distance = hit.t
        out[env, row, column] = wp.min(distance * rays[row, column][0], MAX_DEPTH_M)


class RayCaster:
    def __init__(self, terrains: Sequence[Terrain], device: torch.device) -> None:
        self._launch = launch = Launcher(device)
        self._meshes = {}
        for terrain in dict.fromkeys(terrains):
            vertices, faces = terrain.mesh()
            self._meshes[terrain] = wp.Mesh(
                wp.array(vertices, dtype=wp.vec3, device=launch.device),
                wp.array(faces.ravel(), dtype=wp.int32, device=launch.device),
                bvh_leaf_size=2,
            )
        self._ids = torch.from_numpy(np.array([self._meshes[terrain].id for terrain in terrains], np.int64)).to(device)
        # Cameras meet a terrain that is all boxes as boxes, which is faster than its mesh.
        boxes = [() if terrain.field else terrain.boxes for terrain in terrains]
        self._boxes = [torch.tensor(np.cumsum([0, *map(len, boxes)]), dtype=torch.int32, device=device)]
        for name, shape in (("center_m", (3,)), ("half_size_m", (3,)), ("rotation", (3, 3))):
            values = np.array([getattr(box, name) for some in boxes for box in some], np.float32)
            self._boxes.append(torch.as_tensor(values.reshape(-1, *shape), device=device))

    def heights_on(self, terrain: int, points: Tensor) -> Tensor:
        """One terrain's top surface at (n, 2) points."""
        return self._launch(_heights, [self._ids[terrain, None]], [points], len(points))[0]

    def depth(
        self, terrain: Tensor, position: Tensor, rotation: Tensor, ends: Tensor, radius: Tensor, rays: Tensor
    ) -> Tensor:
        """Planar depth, shaped as the rays are, which are unit vectors with x forward. `ends` is (n, limbs, 2, 3)."""
        relative, shared = ends - position[:, None, None], [radius, rays, self._ids, *self._boxes]
        return self._launch(_depth, [terrain, position, rotation, relative], shared, *rays.shape[:2])
