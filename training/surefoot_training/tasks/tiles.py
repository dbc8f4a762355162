"""The terrains of Hiking (Table VI and Figure 11) and of REAL. A robot starts near the origin and crosses along x."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from surefoot.sim.conditions import CONDITIONS, SIGHT_M
from surefoot.terrain.benchmark import Design
from surefoot.terrain.catalog import DESIGNS
from surefoot.terrain.course import Point
from surefoot.terrain.geometry import Box, HeightField, Terrain, block, perlin, ramp
from surefoot.terrain.parkour import ROUGHNESS_M, Lane
from surefoot_training.config import Lanes

X_RANGE = (-2.0, 8.0)
Y_RANGE = (-3.0, 3.0)
FIRST_OBSTACLE_X = 1.2
TRACK_X = (X_RANGE[0], 22.0)  # long enough to reach a running speed, and hold it
_TRACK_GOAL_X = 20.5
_BOTTOM = -4.0
_BLIND_M = CONDITIONS["blind"].blind_before_m


@dataclass(frozen=True)
class Tile:
    terrain: Terrain
    goal_x: float  # the obstacles end before it
    half_width: float = 1.6  # starts and goals lie within it
    lowest_z: float = 0.0  # ground below it is a pit
    min_friction: float = 0.0
    barrier_x: float = math.inf
    end_x: float = X_RANGE[1]
    route: tuple[Point, ...] = ()  # waypoints, in the place of a goal
    hidden: tuple[tuple[float, float], ...] = ()  # stretches of x where the camera sees nothing


def _lerp(low: float, high: float, difficulty: float) -> float:
    return low + (high - low) * difficulty


def _ground(top: float = 0.0, x: tuple[float, float] = X_RANGE) -> Box:
    return block(x, Y_RANGE, top, _BOTTOM)


def _steps(rises: list[float], treads: list[float], y: tuple[float, float]) -> tuple[list[Box], float]:
    edges = FIRST_OBSTACLE_X + np.cumsum([0, *treads[:-1]])
    starts, ends = [X_RANGE[0], *edges], [*edges, X_RANGE[1]]
    tops = np.cumsum([0, *rises])
    return [block(x, y, top, _BOTTOM) for *x, top in zip(starts, ends, tops, strict=True)], edges[-1]  # type: ignore[arg-type]


def _open_ground(x: tuple[float, float], roughness_m: float, rng: Generator) -> Terrain:
    if rng.random() < 0.4:
        return Terrain((_ground(0.0, x),))
    cell = 0.2
    shape = (round(np.ptp(Y_RANGE) / cell) + 1, round(np.ptp(x) / cell) + 1)
    heights = roughness_m * perlin(shape, rng.uniform(2.5, 6), rng)
    return Terrain((_ground(-0.5, x),), HeightField((x[0], Y_RANGE[0]), cell, heights))


def rough(difficulty: float, rng: Generator) -> Tile:
    return Tile(_open_ground(X_RANGE, _lerp(0.02, 0.15, difficulty), rng), 5.0)


def stairs(direction: int, difficulty: float, rng: Generator) -> Tile:
    count = int(rng.integers(6, 11))
    tread = rng.uniform(0.27, 0.32) if rng.random() < 0.6 else rng.uniform(0.25, 0.42)
    rise = direction * _lerp(0.05, 0.25, difficulty)
    half = rng.uniform(0.5, 0.9) if rng.random() < 0.2 else Y_RANGE[1]
    boxes, end = _steps([rise] * count, [tread] * count, (-half, half))
    lowest = min(0.0, rise * count)
    floor = _ground(lowest - (0.5 if half < Y_RANGE[1] else 1.0))
    return Tile(Terrain((floor, *boxes)), end + 0.9, min(1.6, half - 0.4), lowest)


def platforms(direction: int, difficulty: float, rng: Generator) -> Tile:
    rise = direction * _lerp(0.05, 0.49, difficulty)
    rises = [rise, rise * rng.uniform(0.7, 1.0), rise * rng.choice([-1, 1])]
    boxes, end = _steps(rises, rng.uniform(1.0, 1.6, 3).tolist(), Y_RANGE)
    return Tile(Terrain(tuple(boxes)), end + 1.1, 1.2, min(0.0, *np.cumsum(rises)))


def _pit(difficulty: float, rng: Generator) -> Box:
    # The easiest are shallow. If every misstep were a fall, robots would learn never to step out.
    depth = rng.uniform(0.4, 0.6) if rng.random() < 0.75 else rng.uniform(0.6, 2.0)
    return _ground(-(depth if difficulty > 0.2 else 0.03 + 5 * difficulty**2))


def gaps(difficulty: float, rng: Generator) -> Tile:
    boxes = [_pit(difficulty, rng)]
    start, edge = X_RANGE[0], FIRST_OBSTACLE_X
    for share in rng.permutation([1.0, rng.uniform(0.8, 1.0), rng.uniform(0.35, 1.0)]):
        boxes.append(block((start, edge), Y_RANGE, 0.0, _BOTTOM))
        start = edge + _lerp(0.12, 0.75, difficulty) * share
        edge = start + rng.uniform(0.8, 1.5)
    boxes.append(block((start, X_RANGE[1]), Y_RANGE, 0.0, _BOTTOM))
    return Tile(Terrain(tuple(boxes)), start + 0.9, 0.7)


def _over_a_pit(pit: Box, footholds: list[Box], end: float, half_width: float) -> Tile:
    banks = (block(x, Y_RANGE, 0.0, _BOTTOM) for x in ((X_RANGE[0], FIRST_OBSTACLE_X), (end, X_RANGE[1])))
    return Tile(Terrain((pit, *banks, *footholds)), end + 0.9, half_width)


def stones(difficulty: float, rng: Generator) -> Tile:
    size, gap = _lerp(0.55, 0.37, difficulty) * rng.uniform(0.92, 1.08), _lerp(0.04, 0.18, difficulty)
    # A row leads roughly to the goal. Where it does not, nearly every robot falls at once, and learns nothing.
    pitch, shift = size + gap, rng.uniform(-0.15, 0.15)
    boxes = [
        block((near, near + size), (middle - size / 2, middle + size / 2), 0.0, _BOTTOM)
        for near in FIRST_OBSTACLE_X + gap + pitch * np.arange(6)
        for middle in pitch * (np.arange(-2, 3) + shift)
    ]
    return _over_a_pit(_pit(difficulty, rng), boxes, FIRST_OBSTACLE_X + gap + 6 * pitch, 0.08)


def stakes(difficulty: float, rng: Generator) -> Tile:
    half, gap = _lerp(0.17, 0.115, difficulty), _lerp(0.02, 0.14, difficulty)
    pitch, apart = 2 * half + gap, rng.uniform(0.15, 0.19)
    boxes = [
        Box((x, side * apart, _BOTTOM / 2), (half, half, -_BOTTOM / 2), (0, 0, turn))
        for x in FIRST_OBSTACLE_X + gap + half + pitch * np.arange(7)
        for side in (-1, 1)
        for turn in (0, math.pi / 4)
    ]
    return _over_a_pit(_pit(difficulty, rng), boxes, FIRST_OBSTACLE_X + gap + 7 * pitch, 0.1)


def large_boxes(difficulty: float, rng: Generator) -> Tile:
    boxes = [_ground()]
    for _ in range(7):
        height = _lerp(0.05, 0.45, difficulty) * rng.uniform(0.4, 1.0)
        center = (rng.uniform(2.0, 4.2), rng.uniform(-1.8, 1.8), height / 2)
        half_x, half_y = rng.uniform(0.4, 0.75, 2)
        boxes.append(Box(center, (half_x, half_y, height / 2), (0, 0, rng.uniform(0, math.pi))))
    return Tile(Terrain(tuple(boxes)), 5.6, 1.2)


def small_boxes(difficulty: float, rng: Generator) -> Tile:
    boxes = [_ground()]
    turned = rng.random() < 0.3
    for _ in range(int(rng.integers(18, 29))):
        height = _lerp(0.05, 0.33, difficulty) * rng.uniform(0.3, 1.0)
        center = (FIRST_OBSTACLE_X + rng.uniform(0.2, 3.0), rng.uniform(-1.5, 1.5), height / 2)
        half = rng.uniform(0.17, 0.23)
        boxes.append(Box(center, (half, half, height / 2), (0, 0, turned * rng.uniform(0, math.pi))))
    return Tile(Terrain(tuple(boxes)), 5.0, 0.8)


def _hill(x: float, angle: float, run: float, level: float) -> tuple[list[Box], float]:
    top, width = run * math.tan(angle), float(np.ptp(Y_RANGE))
    a, b, c, d = x + np.cumsum([0, run, level, run])
    return [ramp((a, 0, 0), (b, 0, top), width), block((b, c), Y_RANGE, top), ramp((c, 0, top), (d, 0, 0), width)], d


def slope(difficulty: float, rng: Generator) -> Tile:
    angle = _lerp(0.05, 0.45, difficulty)
    hill, end = _hill(FIRST_OBSTACLE_X, angle, rng.uniform(1.3, 1.9), rng.uniform(0.4, 1.0))
    return Tile(Terrain((_ground(), *hill)), end + 0.7, min_friction=math.tan(angle) + 0.15)


def track(difficulty: float, rng: Generator) -> Tile:
    return Tile(_open_ground(TRACK_X, _lerp(0.01, 0.08, difficulty), rng), _TRACK_GOAL_X, end_x=TRACK_X[1])


def track_platforms(difficulty: float, rng: Generator) -> Tile:
    boxes, x = [_ground(0.0, TRACK_X)], rng.uniform(2.0, 4.0)
    while (end := x + rng.uniform(1.1, 2.4)) < _TRACK_GOAL_X - 1:
        boxes.append(block((x, end), Y_RANGE, _lerp(0.04, 0.26, difficulty) * rng.uniform(0.8, 1.0)))
        x = end + rng.uniform(1.8, 3.2)
    return Tile(Terrain(tuple(boxes)), _TRACK_GOAL_X, end_x=TRACK_X[1])


def track_slopes(difficulty: float, rng: Generator) -> Tile:
    boxes, x, angle = [_ground(0.0, TRACK_X)], 1.0, _lerp(0.04, 0.22, difficulty)
    for _ in range(2):
        hill, x = _hill(x + rng.uniform(1.0, 2.0), angle, rng.uniform(2.0, 3.1), rng.uniform(0.5, 1.3))
        boxes += hill
    return Tile(Terrain(tuple(boxes)), _TRACK_GOAL_X, min_friction=math.tan(angle) + 0.35, end_x=TRACK_X[1])


def dead_end(rng: Generator) -> Tile:
    x, height = rng.uniform(3.8, 4.4), rng.choice([-1, 1]) * (0.55 + 1.5 * rng.random() ** 2)
    boxes = block((X_RANGE[0], x), Y_RANGE, 0.0, _BOTTOM), block((x, X_RANGE[1]), Y_RANGE, height, _BOTTOM)
    return Tile(Terrain(boxes), x, barrier_x=x)


def parkour(kind: str, difficulty: float, config: Lanes, rng: Generator) -> Tile:
    blind = kind != "waypoints" and rng.random() < config.blind
    lane = Lane(FIRST_OBSTACLE_X, difficulty, (SIGHT_M + _BLIND_M) * blind, rng)
    LANES[kind](lane, config.obstacles)
    course = lane.finish(rng.uniform(*ROUGHNESS_M) * (rng.random() < config.rough))
    goal_x, hidden = course.goals[-1][0], tuple((near - _BLIND_M, far) for near, far in lane.spans if blind)
    return Tile(course.terrain, goal_x, 0.3, course.lowest_z, end_x=goal_x + 1.5, route=course.goals, hidden=hidden)


def graded(design: type[Design], difficulty: float, rng: Generator) -> Tile:
    course = design.graded(difficulty).lay_out(FIRST_OBSTACLE_X, rng)
    goal_x = course.goals[-1][0]
    return Tile(course.terrain, goal_x, 0.35, course.lowest_z, end_x=goal_x + 1.5)


LANES = {"waypoints": Lane.flat, "hurdles": Lane.hurdles, "steps": Lane.steps, "leaps": Lane.gaps, "ramps": Lane.ramps}
STANDING_KIND = "rough_stand"  # no goals here: robots stand, turn on the spot, and follow a joystick
FLAT_KINDS = ("rough", STANDING_KIND, "track", "waypoints")
KINDS: dict[str, Callable[[float, Generator], Tile]] = {
    "rough": rough,
    STANDING_KIND: rough,
    "gaps": gaps,
    "stairs_down": partial(stairs, -1),
    "stairs_up": partial(stairs, 1),
    "platform_down": partial(platforms, -1),
    "platform_up": partial(platforms, 1),
    "large_boxes": large_boxes,
    "small_boxes": small_boxes,
    "slope": slope,
    "stones": stones,
    "stakes": stakes,
    "track": track,
    "track_platforms": track_platforms,
    "track_slopes": track_slopes,
    **{name: partial(graded, design) for name, design in DESIGNS.items() if design.curriculum},
}


def make_tile(kind: str, difficulty: float, wall_probability: float, rng: Generator, barriers: float = 0.0) -> Tile:
    if kind == STANDING_KIND and barriers and rng.random() < barriers:
        return dead_end(rng)
    tile = KINDS[kind](difficulty, rng)
    if kind == STANDING_KIND:
        return tile
    distance = min(tile.half_width + 0.5, rng.uniform(0.7, 2.5))
    sides = [side for side in (-1, 1) if rng.random() < wall_probability]
    half = (tile.end_x - X_RANGE[0]) / 2
    walls = [Box((X_RANGE[0] + half, side * (distance + 0.05), 0.5), (half, 0.05, 4.5)) for side in sides]
    if not walls:
        return tile
    terrain = Terrain((*tile.terrain.boxes, *walls), tile.terrain.field)
    return replace(tile, terrain=terrain, half_width=distance - 0.5)
