"""Terrain as boxes and an optional height field."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import mujoco
import numpy as np

from surefoot.geometry import Array, from_rpy, rotation
from surefoot.robots.description import Vector
from surefoot.robots.model import GROUND

BASE_THICKNESS_M = 1.0

Mesh = tuple[Array, Array]  # vertices (n, 3) and triangles (m, 3)


@dataclass(frozen=True)
class Box:
    center_m: Vector
    half_size_m: Vector
    rpy_rad: Vector = (0.0, 0.0, 0.0)

    @cached_property
    def quaternion(self) -> Array:
        return from_rpy(*self.rpy_rad)

    @cached_property
    def rotation(self) -> Array:
        return rotation(self.quaternion)


def block(x: tuple[float, float], y: tuple[float, float], top: float, bottom: float = -BASE_THICKNESS_M) -> Box:
    """An upright box, by its bounds."""
    center = (x[0] + x[1]) / 2, (y[0] + y[1]) / 2, (bottom + top) / 2
    return Box(center, (x[1] - center[0], y[1] - center[1], top - center[2]))


def ramp(start: Vector, end: Vector, width_m: float) -> Box:
    """A slab whose top face has the line from `start` to `end` as its centre line."""
    run = np.subtract(end, start)
    rpy = (0.0, -math.atan2(run[2], math.hypot(run[0], run[1])), math.atan2(run[1], run[0]))
    half_thickness = 0.1
    center = np.add(start, end) / 2 - rotation(from_rpy(*rpy))[:, 2] * half_thickness
    return Box(tuple(center), (float(np.linalg.norm(run)) / 2, width_m / 2, half_thickness), rpy)


@dataclass(frozen=True, eq=False)
class HeightField:
    """Heights on a square grid, indexed [y, x], with the first at `corner_m`."""

    corner_m: tuple[float, float]
    cell_m: float
    heights_m: Array

    def height_at(self, points: Array) -> Array:
        """Follows MuJoCo's triangles. (..., 2) to (...), -inf outside."""
        return self.height_over(points[..., 0], points[..., 1])

    def height_over(self, x: Array, y: Array) -> Array:
        """The same, of coordinates that broadcast."""
        (j, u, inside_x), (i, v, inside_y) = self._cells(x, 0), self._cells(y, 1)
        columns = self.heights_m.shape[1]
        first, take = i * columns + j, self.heights_m.take
        near, side, far = take(first), take(first + np.where(u > v, 1, columns)), take(first + (columns + 1))
        height = near + np.maximum(u, v) * (side - near) + np.minimum(u, v) * (far - side)
        return np.where(inside_x & inside_y, height, -np.inf)

    def _cells(self, along: Array, axis: int) -> tuple[Array, Array, Array]:
        """Each one's cell, how far into it it lies, and whether it is on the grid."""
        cells, last = (along - self.corner_m[axis]) / self.cell_m, self.heights_m.shape[1 - axis] - 1
        index = np.clip(np.floor(cells), 0, last - 1).astype(np.intp)
        return index, cells - index, (cells >= 0) & (cells <= last)

    def mesh(self) -> Mesh:
        rows, columns = self.heights_m.shape
        x, y = np.meshgrid(np.arange(columns) * self.cell_m, np.arange(rows) * self.cell_m)
        vertices = np.stack([x + self.corner_m[0], y + self.corner_m[1], self.heights_m], -1).reshape(-1, 3)
        first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
        return vertices, (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)


def join_meshes(meshes: Sequence[Mesh], places: Array) -> Mesh:
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    return (
        np.vstack([vertices + place for (vertices, _), place in zip(meshes, places, strict=True)]),
        np.vstack([faces + start for (_, faces), start in zip(meshes, starts, strict=False)]),
    )


_CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


@dataclass(frozen=True, eq=False)
class Terrain:
    boxes: tuple[Box, ...]
    field: HeightField | None = None
    shown: Mesh | None = None  # what cameras see, where the field only stands in for it

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Array]:
        return (
            np.array([box.center_m for box in self.boxes]),
            np.array([box.half_size_m for box in self.boxes]),
            np.array([box.rotation for box in self.boxes]),
        )

    def height_at(self, points: Array) -> Array:
        """The highest surface over each point. (..., 2) to (...), -inf where there is no ground."""
        centers, half_sizes, rotations = self._arrays
        # A vertical line through the point, in each box's frame, against each pair of faces.
        offsets = np.concatenate([points, np.zeros_like(points[..., :1])], -1)[..., None, :] - centers
        origin = np.einsum("...bi,bij->...bj", offsets, rotations)
        up = np.where(np.abs(rotations[:, 2]) < 1e-9, 1e-12, rotations[:, 2])
        middle, reach = -origin / up, (half_sizes + 1e-9) / np.abs(up)
        top, bottom = (middle + reach).min(axis=-1), (middle - reach).max(axis=-1)
        height = np.where(top >= bottom, top, -np.inf).max(axis=-1)
        return height if self.field is None else np.maximum(height, self.field.height_at(points))

    def height_map(self, x: Array, y: Array) -> Array:
        """`height_at` over the grid of these rising coordinates, much faster. It is indexed [x, y]."""
        heights = np.full((len(x), len(y)), -np.inf, np.float32)
        if self.field:
            heights[:] = self.field.height_over(x[:, None], y)
        centers, half_sizes, rotations = self._arrays
        reach = np.einsum("bij,bj->bi", np.abs(rotations), half_sizes)
        low, high = centers - reach, centers + reach
        windows = (
            map(slice, along.searchsorted(low[:, axis]), along.searchsorted(high[:, axis], "right"))
            for axis, along in enumerate((x, y))
        )
        for box, top, rows, columns in zip(self.boxes, high[:, 2].tolist(), *windows, strict=True):
            if any(box.rpy_rad):
                top = Terrain((box,)).height_at(np.stack(np.meshgrid(x[rows], y[columns], indexing="ij"), -1))
            np.maximum(heights[rows, columns], top, out=heights[rows, columns])
        return heights

    def mesh(self) -> Mesh:
        if self.shown:
            return self.shown
        centers, half_sizes, rotations = self._arrays
        corners = np.einsum("bij,bcj->bci", rotations, _CORNERS * half_sizes[:, None]) + centers[:, None]
        vertices = corners.reshape(-1, 3)
        faces = (_SIDES[:, [0, 1, 2, 0, 2, 3]] + 8 * np.arange(len(centers))[:, None, None]).reshape(-1, 3)
        if self.field is None:
            return vertices, faces
        return join_meshes([(vertices, faces), self.field.mesh()], np.zeros((2, 3)))

    def add_to(self, spec: mujoco.MjSpec) -> None:
        for box in self.boxes:
            spec.worldbody.add_geom(
                type=mujoco.mjtGeom.mjGEOM_BOX,
                pos=box.center_m,
                size=box.half_size_m,
                quat=box.quaternion,
                contype=GROUND,
                conaffinity=0,
            )
        if self.field is not None:
            heights = self.field.heights_m
            half = (np.array(heights.shape[::-1]) - 1) * self.field.cell_m / 2
            spec.add_hfield(
                name="ground",
                nrow=heights.shape[0],
                ncol=heights.shape[1],
                size=(*half, max(float(np.ptp(heights)), 1e-6), BASE_THICKNESS_M),
                userdata=heights.ravel(),
            )
            spec.worldbody.add_geom(
                type=mujoco.mjtGeom.mjGEOM_HFIELD,
                hfieldname="ground",
                pos=(*(half + self.field.corner_m), heights.min()),
                contype=GROUND,
                conaffinity=0,
                rgba=(0.5, 0.5, 0.5, not self.shown),  # rays pass through what is transparent
            )
        if self.shown:
            vertices, faces = (values.ravel() for values in self.shown)
            shell = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL  # it need not enclose a volume
            spec.add_mesh(name="shown", uservert=vertices, userface=faces, inertia=shell)
            spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname="shown", contype=0, conaffinity=0)


def perlin(shape: tuple[int, int], cells_per_wave: float, rng: np.random.Generator) -> Array:
    """Two octaves of Perlin noise, scaled to span 0 to 1."""
    total = np.zeros(shape)
    for octave in (1, 2):
        y, x = np.indices(shape) * (octave / cells_per_wave)
        i, j = y.astype(int), x.astype(int)
        angles = rng.uniform(0, 2 * np.pi, (i.max() + 2, j.max() + 2))
        for di, dj in ((0, 0), (0, 1), (1, 0), (1, 1)):
            dy, dx, angle = y - i - di, x - j - dj, angles[i + di, j + dj]
            total += _fade(dx) * _fade(dy) * (dx * np.cos(angle) + dy * np.sin(angle)) / octave
    return (total - total.min()) / np.ptp(total)


def _fade(distance: Array) -> Array:
    t = 1 - np.abs(distance)
    return t**3 * (t * (6 * t - 15) + 10)
