"""Users' own courses."""

import math
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.random import Generator
from pydantic import AfterValidator, Field, model_validator

from surefoot.errors import SurefootError
from surefoot.settings import Settings, read_yaml, validate
from surefoot.terrain.course import Course, Point
from surefoot.terrain.geometry import BASE_THICKNESS_M, Terrain, block
from surefoot.terrain.mesh import SUFFIXES, mesh_terrain, read_mesh

MAX_BOXES = 2000
MIN_LEG_M = 0.5
_EDGE_M = 0.03  # a change in height that counts as an obstacle
_SAMPLE_M = 0.05
_MARGIN_M = 1.0

Metres = Annotated[float, Field(ge=-1000, le=1000)]


def _spans(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[1] - pair[0] < 0.001:
        raise ValueError(f"must run from a lower to a higher bound, but is {list(pair)}")
    return pair


Span = Annotated[tuple[Metres, Metres], AfterValidator(_spans)]


class SolidBox(Settings):
    x: Span
    y: Span
    top: Metres


class MeshFile(Settings):
    file: Path  # from the course file's folder
    scale: float = Field(1.0, gt=0, le=1000)  # metres in each of its units
    up: Literal["y", "z"] = "z"


class _Layout(Settings):
    boxes: tuple[SolidBox, ...] = Field((), max_length=MAX_BOXES)
    mesh: MeshFile | None = None
    start: tuple[Metres, Metres, float] = (0.0, 0.0, 0.0)
    goals: tuple[tuple[Metres, Metres], ...] = Field(min_length=1, max_length=1000)

    @model_validator(mode="after")
    def _has_ground(self) -> "_Layout":
        if bool(self.boxes) == bool(self.mesh):
            raise ValueError("a course has either boxes or a mesh")
        return self


class CourseFile:
    """A YAML file, or a bare mesh, which is crossed along x through its middle."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() in SUFFIXES:
            mesh = read_mesh(path)
            (near, right, _), (far, left, _) = mesh[0].min(axis=0), mesh[0].max(axis=0)
            terrain, middle = mesh_terrain(mesh), (left + right) / 2
            start = (near + _MARGIN_M, middle, 0.0)
            goals: tuple[Point, ...] = ((max(far - _MARGIN_M, start[0]), middle),)
        else:
            layout = validate(_Layout, read_yaml(path), path)
            terrain, start, goals = _terrain(layout, path.parent), layout.start, layout.goals
        course = Course(terrain, goals, start, _lowest(terrain))
        _check_route(course, path)
        self._course = replace(course, obstacles=_obstacles(course))

    def build(self, rng: Generator, run_up_m: float) -> Course:
        """A file is laid out as it is written, with no run-up added."""
        return self._course


def _terrain(layout: _Layout, folder: Path) -> Terrain:
    if mesh := layout.mesh:
        return mesh_terrain(read_mesh(folder / mesh.file.expanduser(), mesh.scale, mesh.up))
    bottom = min(box.top for box in layout.boxes) - BASE_THICKNESS_M
    return Terrain(tuple(block(box.x, box.y, box.top, bottom) for box in layout.boxes))


def _lowest(terrain: Terrain) -> float:
    lowest_top = min(box.center_m[2] + box.half_size_m[2] for box in terrain.boxes)
    if not terrain.field:
        return lowest_top
    heights = terrain.field.heights_m  # the one box is the floor of the pits
    return float(heights.min(where=heights > lowest_top + _EDGE_M, initial=math.inf))


def _check_route(course: Course, path: Path) -> None:
    names, part = ["start", *(f"goals[{index}]" for index in range(len(course.goals)))], "box"
    hint = "There is no floor but the boxes."
    if course.terrain.shown:
        part, hint = "ground", "A course file can set the route, and the mesh's `scale` and `up`."
    for name, (x, y) in zip(names, course.route, strict=True):
        if course.terrain.height_at(np.array([x, y])) < course.lowest_z - _EDGE_M:
            raise SurefootError(f"{path}: {name} at ({x:g}, {y:g}) has no {part} under it. {hint}")
    for name, leg in zip(names[1:], pairwise(course.route), strict=True):
        if math.dist(*leg) < MIN_LEG_M:
            raise SurefootError(f"{path}: {name} is less than {MIN_LEG_M} m from the point before it")


def _obstacles(course: Course) -> tuple[tuple[float, float], ...]:
    """Edges along the route. Those within a metre of each other make one obstacle."""
    route, terrain = np.array(course.route), course.terrain
    marks = np.cumsum([0, *np.linalg.norm(np.diff(route, axis=0), axis=1)])
    along = np.arange(0, marks[-1], _SAMPLE_M)
    points = np.stack([np.interp(along, marks, axis) for axis in route.T], -1)
    heights = np.concatenate([terrain.height_at(part) for part in np.array_split(points, len(points) // 200 + 1)])
    edges = along[1:][np.abs(np.diff(heights.clip(course.lowest_z - 1))) > _EDGE_M]
    groups = np.split(edges, np.flatnonzero(np.diff(edges) > 1) + 1)
    return tuple((float(group[0]), float(group[-1])) for group in groups if len(group))
