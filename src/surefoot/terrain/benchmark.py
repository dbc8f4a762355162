"""The benchmark's courses that are laid out for the G1."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.random import Generator
from pydantic import Field

from surefoot.settings import Settings
from surefoot.terrain.course import Course
from surefoot.terrain.geometry import Box, HeightField, Terrain, block, perlin, ramp

WIDTH = (-4.0, 4.0)
FIRST_X = 1.5
PIT_DEPTH_M = 0.5
_BEFORE_M = 3.0
_AFTER_M = 4.0


class Design(Settings):
    """A course's parameters."""

    # Some parameters' easiest and hardest values. A course that has them is also a kind of training terrain.
    curriculum: ClassVar[dict[str, tuple[float, float]]] = {}
    jitter: float = Field(0.0, ge=0, le=1)  # the first obstacle is up to this much nearer or further

    def build(self, rng: Generator, run_up_m: float) -> Course:
        """The course moves, and the start stays at the origin."""
        shift = run_up_m + (rng.uniform(-self.jitter, self.jitter) if self.jitter else 0.0)
        return replace(self.lay_out(FIRST_X + shift, rng), run_up_m=run_up_m)

    def lay_out(self, x: float, rng: Generator) -> Course:
        """With its first obstacle at `x`."""
        raise NotImplementedError

    @classmethod
    def graded(cls, difficulty: float) -> "Design":
        """At a difficulty from 0 to 1."""
        sizes = {name: easy + (hard - easy) * difficulty for name, (easy, hard) in cls.curriculum.items()}
        return cls.model_validate(sizes)


def straight(
    levels: Sequence[tuple[float, float]],
    goal_x: float,
    obstacles: Sequence[tuple[float, float]],
    extra: Sequence[Box] = (),
    lowest_z: float = 0.0,
    field: HeightField | None = None,
) -> Course:
    """Ground at height 0 that changes to each (x, height) in turn."""
    edges = [-_BEFORE_M, *(x for x, _ in levels), goal_x + _AFTER_M]
    tops = [0.0, *(top for _, top in levels)]
    ground = [block((a, b), WIDTH, top, min(tops) - 1) for a, b, top in zip(edges, edges[1:], tops, strict=False)]
    return Course(Terrain((*ground, *extra), field), ((goal_x, 0.0),), lowest_z=lowest_z, obstacles=tuple(obstacles))


class Flat(Design):
    length: float = Field(4.0, ge=2, le=1000)

    def lay_out(self, x: float, rng: Generator) -> Course:
        return straight([], x - FIRST_X + self.length, [])


class StairsUp(Design):
    rise: float = Field(0.15, gt=0, le=0.6)
    tread: float = Field(0.3, ge=0.1, le=3)
    steps: int = Field(8, ge=1, le=200)

    def _stairs(self, x: float, rise: float) -> Course:
        end = x + self.steps * self.tread
        levels = [(x + step * self.tread, (step + 1) * rise) for step in range(self.steps)]
        return straight(levels, end + 0.7, [(x, end - self.tread)], lowest_z=min(0.0, rise * self.steps))

    def lay_out(self, x: float, rng: Generator) -> Course:
        return self._stairs(x, self.rise)


class StairsDown(StairsUp):
    def lay_out(self, x: float, rng: Generator) -> Course:
        return self._stairs(x, -self.rise)


class Platform(Design):
    height: float = Field(0.32, gt=0, le=1.5)

    def lay_out(self, x: float, rng: Generator) -> Course:
        return straight([(x, self.height), (x + 1.5, 0.0)], x + 2.7, [(x, x + 1.5)])


class Gap(Design):
    width: float = Field(0.3, gt=0, le=2)

    def lay_out(self, x: float, rng: Generator) -> Course:
        gaps = [(start, start + self.width) for start in (x, x + self.width + 1.5)]
        levels = [level for start, end in gaps for level in ((start, -PIT_DEPTH_M), (end, 0.0))]
        return straight(levels, x + 2.5 + 2 * self.width, gaps)


def _hill(x: float, y: float, run: float, angle: float, width: float) -> list[Box]:
    top = run * math.tan(angle)
    return [
        ramp((x, y, 0), (x + run, y, top), width),
        block((x + run, x + run + 1), (y - width / 2, y + width / 2), top),
        ramp((x + run + 1, y, top), (x + 2 * run + 1, y, 0), width),
    ]


class Slope(Design):
    angle: float = Field(0.3, gt=0, le=0.8)

    def lay_out(self, x: float, rng: Generator) -> Course:
        return straight([], x + 8, [(x, x + 7)], _hill(x, 0, 3, self.angle, WIDTH[1] - WIDTH[0]))


class Rough(Design):
    def lay_out(self, x: float, rng: Generator) -> Course:
        cell, length = 0.1, 8.0
        heights = 0.1 * perlin((round((WIDTH[1] - WIDTH[0]) / cell) + 1, round(length / cell) + 1), 8, rng)
        heights[:, 0] = heights[:, -1] = 0
        levels = [(x, -0.05), (x + length, 0.0)]
        return straight(levels, x + 6.5, [(x, x + 6.5)], field=HeightField((x, WIDTH[0]), cell, heights))


class SmallBoxes(Design):
    def lay_out(self, x: float, rng: Generator) -> Course:
        # Ten rows of twenty places, six of them filled: 30%. Rows are offset, so boxes line up nowhere.
        size, boxes = 0.4, []
        offsets = rng.uniform(0, size, 10)
        filled = np.zeros((10, 20), bool)
        for column in rng.permutation(np.tile(np.arange(20), 3)):
            free = np.flatnonzero(~filled[:, column])
            filled[rng.choice(free), column] = True  # three in every lane, so that none is clear
        for row, column in np.argwhere(filled):
            near, left = x + row * size, WIDTH[0] + column * size + offsets[row] - size / 2
            boxes.append(block((near, near + size), (left, left + size), rng.uniform(0.1, 0.3), -0.1))
        return straight([], x + 5, [(x, x + 4)], boxes)


class Stones(Design):
    def lay_out(self, x: float, rng: Generator) -> Course:
        size, pitch = 0.4, 0.55
        stones = [
            block((near, near + size), (middle - size / 2, middle + size / 2), 0.0)
            for near in x + 0.15 + pitch * np.arange(7)
            for middle in pitch * np.arange(-7, 8)
        ]
        return straight([(x, -PIT_DEPTH_M), (x + 4, 0.0)], x + 5, [(x, x + 4)], stones)


class Stakes(Design):
    def lay_out(self, x: float, rng: Generator) -> Course:
        # Two crossed boxes make a post that is nearly round.
        posts = [
            Box((near, side * 0.17, -0.5), (0.125, 0.125, 0.5), (0, 0, turn))
            for near in x + 0.2 + 0.36 * np.arange(11)
            for side in (-1, 1)
            for turn in (0, math.pi / 4)
        ]
        return straight([(x, -PIT_DEPTH_M), (x + 4, 0.0)], x + 5, [(x, x + 4)], posts)


class Trail(Design):
    """East over stairs, north over a platform and a gap, then east over a slope."""

    def lay_out(self, x: float, rng: Generator) -> Course:
        lane, corner, north = (-1.5, 1.5), x + 7, 8.0
        side = (corner - 1.5, corner + 1.5)
        stairs = [block((x + 0.3 * step, x + 4.5 - 0.3 * step), lane, 0.17 * (step + 1)) for step in range(6)]
        boxes = [
            block((-_BEFORE_M, side[1]), lane, 0.0),
            *stairs,
            block(side, (1.5, 5.5), 0.0),
            block(side, (2.2, 3.7), 0.32),
            block(side, (5.5, 5.9), -PIT_DEPTH_M),
            block(side, (5.9, north - 1.5), 0.0),
            block((side[0], corner + 11.5), (north - 1.5, north + 1.5), 0.0),
            *_hill(corner + 2, north, 2.25, 0.25, 3),
        ]
        spans = [
            (x, x + 4.5),
            (corner + 2.2, corner + 3.7),
            (corner + 5.5, corner + 5.9),
            (corner + north + 2, corner + north + 7.5),
        ]
        goals = ((corner, 0.0), (corner, north), (corner + 8.5, north))
        return Course(Terrain(tuple(boxes)), goals, obstacles=tuple(spans))


WALKS: dict[str, type[Design]] = {
    "flat": Flat,
    "stairs_up": StairsUp,
    "stairs_down": StairsDown,
    "platform": Platform,
    "gap": Gap,
    "slope": Slope,
    "rough": Rough,
    "small_boxes": SmallBoxes,
    "stones": Stones,
    "stakes": Stakes,
    "trail": Trail,
}
