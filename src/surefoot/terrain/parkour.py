"""Extreme Parkour's courses for a quadruped. `eval` and training lay out the same ones."""

import math
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from pydantic import Field

from surefoot.geometry import from_rpy, rotation
from surefoot.terrain.benchmark import Design
from surefoot.terrain.course import Course, Point
from surefoot.terrain.geometry import Box, HeightField, Terrain, block

OBSTACLES = 6
ROUGHNESS_M = (0.02, 0.06)
_WIDTH = (-2.0, 2.0)
_BEFORE_M, _AFTER_M = 3.0, 3.0
_BOTTOM = -2.0
_APPROACH_M = 0.8  # from a waypoint to an obstacle that would otherwise begin there
_CELL_M, _BUMPY_Y, _EDGE_M = 0.1, 1.5, 0.13


class Lane:
    """Grows along x. At least `clear_m` of ground lies between two obstacles."""

    def __init__(self, x: float, difficulty: float, clear_m: float, rng: Generator) -> None:
        self._x, self._d, self._clear_m, self._rng = x, difficulty, clear_m, rng
        self._ground_from, self._lowest_z = -_BEFORE_M, 0.0
        self._boxes: list[Box] = []
        self._goals: list[Point] = [(x, 0.0)]
        self._spans: list[tuple[float, float]] = []

    def _stretch(self, shortest: float, longest: float) -> float:
        return max(self._rng.uniform(shortest, longest), self._clear_m)

    def _across(self, narrowest: float, widest: float) -> tuple[float, tuple[float, float]]:
        y, half = self._rng.uniform(-0.4, 0.4), self._rng.uniform(narrowest, widest)
        return y, (y - half, y + half)

    def _end_ground(self, x: float) -> None:
        self._boxes.append(block((self._ground_from, x), _WIDTH, 0.0, _BOTTOM))

    def _pit(self, start: float) -> None:
        """From there to here."""
        self._end_ground(start)
        self._boxes.append(block((start, self._x), _WIDTH, -self._rng.uniform(0.2, 1.0), _BOTTOM))
        self._ground_from = self._x

    def flat(self, count: int) -> None:
        for _ in range(count):
            self._x += self._rng.uniform(1.2, 2.2)
            self._goals.append((self._x, self._rng.uniform(-0.4, 0.4)))

    def hurdles(self, count: int) -> None:
        thickness = 0.1 + 0.3 * self._d
        for _ in range(count):
            near, (y, sides) = self._x + self._stretch(1.2 - thickness, 2.2 - thickness), self._across(0.4, 0.8)
            self._goals.append(((self._x + near) / 2, y))
            self._x = near + thickness
            self._spans.append((near, self._x))
            height = self._rng.uniform(0.1 + 0.1 * self._d, 0.15 + 0.25 * self._d)
            self._boxes.append(block((near, self._x), sides, height, -0.1))

    def steps(self, count: int) -> None:
        """Up for the first half, and down again."""
        self._x += _APPROACH_M
        for index in range(count):
            far, (y, sides) = self._x + self._stretch(0.3, 1.5), self._across(0.5, 1.0)
            self._boxes.append(block((self._x, far), sides, min(index + 1, count - index) * (0.1 + 0.35 * self._d)))
            self._goals.append(((self._x + far) / 2, y))
            self._spans += [(self._x, self._x)] * (2 * index != count)
            self._x = far
        self._spans.append((self._x, self._x))

    def gaps(self, count: int) -> None:
        start = self._x
        for _ in range(count):
            edge, (y, sides) = self._x + self._stretch(0.8, 1.5), self._across(0.6, 1.2)
            self._boxes.append(block((self._x, edge), sides, 0.0, _BOTTOM))
            self._goals.append(((self._x + edge) / 2, y))
            self._x = edge + 0.1 + 0.7 * self._d
            self._spans.append((edge, self._x))
        self._pit(start)

    def ramps(self, count: int) -> None:
        """To the left and the right in turn, each banked towards the middle."""
        self._x += _APPROACH_M
        d, rng, start, side = self._d, self._rng, self._x, self._rng.choice([-1, 1])
        length = rng.uniform(0.9 - 0.3 * d, 1 - 0.2 * d)
        for index in range(count):
            if self._clear_m and index:
                self._boxes.append(block((self._x, self._x + self._clear_m), _WIDTH, 0.0, _BOTTOM))
                self._x += self._clear_m
            edge, near = self._x, self._x + rng.uniform(-0.1, 0.1 + 0.3 * d)
            incline = 0.25 * d + (0.1 - 0.1 * d) * (index == count - 1)
            side, self._x, self._lowest_z = -side, near + length, min(self._lowest_z, -incline)
            top, roll = (near + length / 2, side * rng.uniform(0.2, 0.3 + 0.1 * d), 0), side * math.atan(2 * incline)
            center = top - 0.2 * rotation(from_rpy(roll, 0, 0))[:, 2]
            self._boxes.append(Box(tuple(center), (length / 2, math.hypot(0.5, incline), 0.2), (roll, 0, 0)))
            self._goals.append(top[:2])
            self._spans.append((edge, self._x))
        self._x += 0.05
        self._pit(start)

    @property
    def spans(self) -> tuple[tuple[float, float], ...]:
        """Where each obstacle begins and ends in x."""
        return tuple(self._spans)

    def finish(self, roughness_m: float) -> Course:
        self._goals.append((self._x + self._rng.uniform(1.0, 1.5), 0.0))
        self._end_ground(self._goals[-1][0] + _AFTER_M)
        terrain = Terrain(tuple(self._boxes))
        if roughness_m:
            terrain = Terrain(terrain.boxes, _bumps(terrain, self._goals[-1][0], roughness_m, self._rng))
        route = np.array([(0.0, 0.0), *self._goals])
        marks = np.cumsum([0, *np.linalg.norm(np.diff(route, axis=0), axis=1)])
        spans = np.interp(np.array(self._spans), route[:, 0], marks).tolist()
        goals, obstacles = tuple(self._goals), tuple(map(tuple, spans))
        return Course(terrain, goals, lowest_z=self._lowest_z, obstacles=obstacles, waypoints=True)


def _bumps(terrain: Terrain, end_x: float, height_m: float, rng: Generator) -> HeightField:
    """On top of the boxes. Near their edges it sinks into them, so that those stay sharp."""
    corner = (0.5, -_BUMPY_Y)
    y, x = np.mgrid[corner[1] : _BUMPY_Y + 1e-6 : _CELL_M, corner[0] : end_x : _CELL_M]
    tops = terrain.height_at(np.stack([x, y], -1))
    around = sliding_window_view(np.pad(tops, 1, "edge"), (3, 3))
    lowest = around.min(axis=(2, 3))
    inland = np.pad((around.max(axis=(2, 3)) - lowest < _EDGE_M)[1:-1, 1:-1], 1)
    return HeightField(corner, _CELL_M, np.where(inland, tops + rng.uniform(0, height_m, x.shape), lowest - 0.01))


class Parkour(Design):
    sections: ClassVar[tuple[tuple[Callable[[Lane, int], None], int], ...]]
    difficulty: float | None = Field(None, ge=0, le=1)  # drawn for each trial if it is not given
    roughness: float | None = Field(None, ge=0, le=0.1)  # likewise
    clear: float = Field(0.0, ge=0, le=3)

    def lay_out(self, x: float, rng: Generator) -> Course:
        lane = Lane(x, rng.random() if self.difficulty is None else self.difficulty, self.clear, rng)
        for add, count in self.sections:
            add(lane, count)
        return lane.finish(rng.uniform(*ROUGHNESS_M) if self.roughness is None else self.roughness)


class Waypoints(Parkour):
    sections = ((Lane.flat, OBSTACLES),)


class Hurdles(Parkour):
    sections = ((Lane.hurdles, OBSTACLES),)


class Steps(Parkour):
    sections = ((Lane.steps, OBSTACLES),)


class Gaps(Parkour):
    sections = ((Lane.gaps, OBSTACLES),)


class Ramps(Parkour):
    sections = ((Lane.ramps, OBSTACLES),)


class Medley(Parkour):
    """The demo."""

    sections = ((Lane.hurdles, 2), (Lane.flat, 1), (Lane.steps, 3), (Lane.flat, 1), (Lane.gaps, 2))
    difficulty: float | None = Field(0.5, ge=0, le=1)


PARKOUR: dict[str, type[Parkour]] = {
    "waypoints": Waypoints,
    "hurdles": Hurdles,
    "steps": Steps,
    "gaps": Gaps,
    "ramps": Ramps,
    "parkour": Medley,
}
