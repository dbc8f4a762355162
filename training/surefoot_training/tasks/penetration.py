"""How deep the feet's volume points lie in the cylinders around the terrain's edges (Hiking, III-C)."""

from collections.abc import Sequence
from typing import no_type_check

import numpy as np
import torch
import warp as wp
from torch import Tensor

from surefoot.geometry import Array
from surefoot.robots.description import Foot
from surefoot_training.tasks.kernels import Launcher

wp.set_module_options({"enable_backward": False, "fast_math": True})

RADIUS_M = 0.05
SPEED_FLOOR_M_S = 1e-3
_ALONG, _ACROSS, _HEIGHTS_M = 10, 5, (0.0, 0.04)
_POINTS = _ALONG * _ACROSS * len(_HEIGHTS_M)
_Depths = wp.types.vector(_POINTS, float)
_NOWHERE = np.full((1, 2, 3), -1000.0)  # a tree cannot be empty


def volume_points(foot: Foot) -> Array:
    """About the centre of the sole: (points, 3)."""
    sole = foot.points(_ALONG, _ACROSS) - foot.center_m
    return np.vstack([sole + np.array([0, 0, height]) for height in _HEIGHTS_M])


@wp.func
@no_type_check
def _distance(point: wp.vec3, start: wp.vec3, run: wp.vec3) -> float:
    along = wp.clamp(wp.dot(point - start, run) / wp.max(wp.dot(run, run), 1.0e-12), 0.0, 1.0)
    return wp.length(point - start - along * run)


@wp.kernel
@no_type_check
def _penalty(
    tree: wp.array(dtype=wp.uint64),
    first: wp.array(dtype=wp.int32),
    position: wp.array2d(dtype=wp.vec3),
    rotation: wp.array2d(dtype=wp.mat33),
    velocity: wp.array2d(dtype=wp.vec3),
    turning: wp.array2d(dtype=wp.mat33),
    segments: wp.array2d(dtype=wp.vec3),
    points: wp.array(dtype=wp.vec3),
    out: wp.array2d(dtype=float),
):
    env, foot = wp.tid()
    center, inverse = position[env, foot], wp.transpose(rotation[env, foot])
    reach = wp.length(points[_POINTS - 1]) + RADIUS_M  # the last point is a top corner
    query = wp.bvh_query_aabb(tree[env], center - wp.vec3(reach), center + wp.vec3(reach))
    depths, found = _Depths(), int(0)  # noqa: UP018, RUF046  (Warp needs the call to make a variable)
    while wp.bvh_query_next(query, found):
        start = inverse * (segments[first[env] + found, 0] - center)
        run = inverse * (segments[first[env] + found, 1] - center) - start
        if _distance(wp.vec3(0.0), start, run) < reach:
            for i in range(_POINTS):
                depths[i] = wp.max(depths[i], RADIUS_M - _distance(points[i], start, run))
    total = float(0.0)  # noqa: UP018
    for i in range(_POINTS):
        if depths[i] > 0.0:
            speed = wp.length(velocity[env, foot] + turning[env, foot] * points[i])
            total += depths[i] * (speed + SPEED_FLOOR_M_S)  # equation 7
    out[env, foot] = total


class EdgeCylinders:
    """Warp's bounding volume hierarchy stands in for the paper's grid."""

    def __init__(self, tiles: Sequence[Array], foot: Foot, device: torch.device) -> None:
        """Takes each tile's edges."""
        self._launch = launch = Launcher(device)
        tiles = [segments if len(segments) else _NOWHERE for segments in tiles]
        self._trees = [
            wp.Bvh(*(wp.array(bound, wp.vec3, device=launch.device) for bound in (segments.min(1), segments.max(1))))
            for segments in tiles
        ]
        self._ids = torch.from_numpy(np.array([tree.id for tree in self._trees], np.int64)).to(device)
        self._first = torch.tensor(np.cumsum([0, *map(len, tiles)]), dtype=torch.int32, device=device)
        self._shared = [
            torch.tensor(values, dtype=torch.float32, device=device)
            for values in (np.vstack(tiles), volume_points(foot))
        ]

    def penalty(self, tile: Tensor, position: Tensor, rotation: Tensor, velocity: Tensor, turning: Tensor) -> Tensor:
        """(envs, feet), from the soles' poses and the rates at which these change."""
        split = [self._ids[tile], self._first[tile], position, rotation, velocity, turning]
        return self._launch(_penalty, split, self._shared, position.shape[1])
