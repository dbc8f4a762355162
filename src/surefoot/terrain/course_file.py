"""Users' own courses, as YAML."""

import math
from itertools import pairwise
from typing import Annotated

import numpy as np
from numpy.random import Generator
from pydantic import AfterValidator, Field, model_validator

from surefoot.settings import Settings
from surefoot.terrain.course import Course
from surefoot.terrain.geometry import BASE_THICKNESS_M, Terrain, block

MAX_BOXES = 2000
MIN_LEG_M = 0.5
_EDGE_M = 0.03  # a change in height that counts as an obstacle
_SAMPLE_M = 0.05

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


class CourseFile(Settings):
    boxes: tuple[SolidBox, ...] = Field(min_length=1, max_length=MAX_BOXES)
    start: tuple[Metres, Metres, float] = (0.0, 0.0, 0.0)
    goals: tuple[tuple[Metres, Metres], ...] = Field(min_length=1, max_length=1000)

    @model_validator(mode="after")
    def _walkable(self) -> "CourseFile":
        route = [self.start[:2], *self.goals]
        names = ["start", *(f"goals[{index}]" for index in range(len(self.goals)))]
        for name, (x, y) in zip(names, route, strict=True):
            if not any(box.x[0] <= x <= box.x[1] and box.y[0] <= y <= box.y[1] for box in self.boxes):
                raise ValueError(f"{name} at ({x:g}, {y:g}) has no box under it. There is no floor but the boxes.")
        for name, leg in zip(names[1:], pairwise(route), strict=True):
            if math.dist(*leg) < MIN_LEG_M:
                raise ValueError(f"{name} is less than {MIN_LEG_M} m from the point before it")
        return self

    def build(self, rng: Generator, run_up_m: float) -> Course:
        """A file is laid out as it is written, with no run-up added."""
        lowest = min(box.top for box in self.boxes)
        terrain = Terrain(tuple(block(box.x, box.y, box.top, lowest - BASE_THICKNESS_M) for box in self.boxes))
        return Course(terrain, self.goals, self.start, lowest, self._obstacles(terrain, lowest))

    def _obstacles(self, terrain: Terrain, lowest: float) -> tuple[tuple[float, float], ...]:
        """Edges along the route. Those within a metre of each other make one obstacle."""
        route = np.array([self.start[:2], *self.goals])
        marks = np.cumsum([0, *np.linalg.norm(np.diff(route, axis=0), axis=1)])
        along = np.arange(0, marks[-1], _SAMPLE_M)
        points = np.stack([np.interp(along, marks, axis) for axis in route.T], -1)
        heights = np.concatenate([terrain.height_at(part) for part in np.array_split(points, len(points) // 200 + 1)])
        edges = along[1:][np.abs(np.diff(heights.clip(lowest - 1))) > _EDGE_M]
        groups = np.split(edges, np.flatnonzero(np.diff(edges) > 1) + 1)
        return tuple((float(group[0]), float(group[-1])) for group in groups if len(group))
