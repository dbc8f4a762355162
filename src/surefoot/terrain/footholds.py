"""The four terrains of the Neural Volumetric Memory paper, at our sizes for an A1."""

from typing import ClassVar

import numpy as np
from numpy.random import Generator
from pydantic import Field

from surefoot.terrain.benchmark import PIT_DEPTH_M, WIDTH, Design, straight
from surefoot.terrain.course import Course
from surefoot.terrain.geometry import Box, block

_LENGTH_M = 3.0
_HALF_WIDTH_M = 1.1
_BEYOND_M = 0.7
_JITTER = 0.2  # of each foothold's length, so that no fixed stride fits them

Stretch = tuple[list[Box], float]  # and the x where it ends


class Footholds(Design):
    """About 3 m of obstacles, on the ground or over a pit."""

    def stretch(self, x: float, rng: Generator) -> Stretch:
        raise NotImplementedError

    def lay_out(self, x: float, rng: Generator) -> Course:
        return _in_a_row([self], x, rng)


class OverAPit(Footholds):
    # The easiest pits are shallow. If every misstep were a fall, robots would learn never to step out.
    curriculum: ClassVar = {"depth": (0.01, 0.8)}
    depth: float = Field(PIT_DEPTH_M, gt=0, le=1)


def _in_a_row(designs: list[Footholds], x: float, rng: Generator) -> Course:
    levels, boxes, spans = [], [], []
    for design in designs:
        more, end = design.stretch(x, rng)
        levels += [(x, -design.depth), (end, 0.0)] if isinstance(design, OverAPit) else []
        boxes += more
        spans.append((x, end))
        x = end + 2 * _BEYOND_M
    return straight(levels, x - _BEYOND_M, spans, boxes)


def _row(x: tuple[float, float], width: float, aisle: float, shift: float, top: float) -> list[Box]:
    """Footholds side by side. `shift` is a share of one and its aisle."""
    pitch = width + aisle
    across = max(0, round(_HALF_WIDTH_M / pitch - 0.5))
    middles = pitch * (np.arange(-across, across + 1) + shift)
    return [block(x, (middle - width / 2, middle + width / 2), top) for middle in middles]


class Stages(OverAPit):
    """Rows of platforms, each row at its own height, with gaps all round."""

    curriculum: ClassVar = {"gap": (0.15, 0.33), "height": (0.03, 0.08), "width": (0.48, 0.34), "aisle": (0.1, 0.17)}
    gap: float = Field(0.25, gt=0, le=1)  # between rows
    height: float = Field(0.06, ge=0, le=0.5)  # of the highest
    width: float = Field(0.4, ge=0.2, le=2 * _HALF_WIDTH_M)
    aisle: float = Field(0.14, gt=0, le=1)  # between the platforms of a row
    stagger: float = Field(0.1, ge=0, le=1)

    def stretch(self, x: float, rng: Generator) -> Stretch:
        boxes = []
        for _ in range(3):
            near = x + self.gap
            x = near + 0.75 * (1 + rng.uniform(-_JITTER, _JITTER))
            top, shift = rng.uniform(0, self.height), self.stagger and self.stagger * rng.uniform(-0.5, 0.5)
            boxes += _row((near, x), self.width, self.aisle, shift, top)
        return boxes, x + self.gap


class Gaps(Stages):
    """One platform to a row. A robot can feel its way over these."""

    curriculum: ClassVar = OverAPit.curriculum | {"gap": (0.07, 0.27), "height": (0.01, 0.08)}
    width: float = Field(2 * _HALF_WIDTH_M, ge=0.2, le=2 * _HALF_WIDTH_M)
    stagger: float = Field(0.0, ge=0, le=1)


class Leaps(Gaps):
    curriculum: ClassVar = {"gap": (0.2, 0.5), "height": (0.05, 0.13)}
    gap: float = Field(0.35, gt=0, le=1)
    height: float = Field(0.09, ge=0, le=0.5)


class Stairs(Footholds):
    """Five steps up, a landing, and five down."""

    curriculum: ClassVar = {"rise": (0.02, 0.12)}
    rise: float = Field(0.1, gt=0, le=0.5)
    tread: float = Field(0.3, ge=0.1, le=1)

    def stretch(self, x: float, rng: Generator) -> Stretch:
        end = x + 8 * self.tread + 0.6
        insets = self.tread * np.arange(5)
        return [block((x + inset, end - inset), WIDTH, self.rise * (n + 1)) for n, inset in enumerate(insets)], end


class Stones(OverAPit):
    """Rows of stones, each row of its own length and shifted sideways."""

    curriculum: ClassVar = OverAPit.curriculum | {"gap": (0.06, 0.17), "size": (0.44, 0.34)}
    size: float = Field(0.36, ge=0.1, le=1)
    gap: float = Field(0.13, gt=0, le=0.5)
    stagger: float = Field(0.1, ge=0, le=1)  # the spread of the shifts, as a share of a stone and its gap

    def stretch(self, x: float, rng: Generator) -> Stretch:
        pitch, boxes = self.size + self.gap, []
        for _ in range(max(1, int(_LENGTH_M / pitch))):
            near = x + self.gap
            x = near + self.size * (1 + rng.uniform(-_JITTER, _JITTER))
            boxes += _row((near, x), self.size, self.gap, self.stagger * rng.uniform(-0.5, 0.5), 0.0)
        return boxes, x + self.gap


class ScatteredStones(Stones):
    stagger: float = Field(1.0, ge=0, le=1)


class Obstacles(Footholds):
    """Blocks on the ground, one in each cell of a grid, so that no lane is clear."""

    curriculum: ClassVar = {"height": (0.02, 0.14)}
    height: float = Field(0.1, gt=0, le=0.5)  # of the highest; the lowest has half of it

    def stretch(self, x: float, rng: Generator) -> Stretch:
        cell, boxes = 0.6, []
        for near in x + np.arange(0, _LENGTH_M - cell / 2, cell):
            for right in cell * (np.arange(-2, 2) + rng.uniform(-0.5, 0.5)):
                sides = rng.uniform(0.15, 0.4, 2)
                low_x, low_y = np.array([near, right]) + rng.uniform(0, cell - sides)
                top = self.height * rng.uniform(0.5, 1)
                boxes.append(block((low_x, low_x + sides[0]), (low_y, low_y + sides[1]), top, -0.1))
        return boxes, x + _LENGTH_M


class Tour(Design):
    """The demo."""

    def lay_out(self, x: float, rng: Generator) -> Course:
        return _in_a_row([kind.graded(0.5) for kind in (Stairs, Stages, Obstacles)], x, rng)  # type: ignore[misc]


FOOTHOLDS: dict[str, type[Design]] = {
    "a1_stages": Stages,
    "a1_gaps": Gaps,
    "a1_leaps": Leaps,
    "a1_stairs": Stairs,
    "a1_stones": Stones,
    "a1_scattered": ScatteredStones,
    "a1_obstacles": Obstacles,
    "a1_tour": Tour,
}
