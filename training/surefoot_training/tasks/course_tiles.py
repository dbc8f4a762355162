"""Cuts tiles out of a user's course, along its route."""

import math
from itertools import pairwise

import numpy as np

from surefoot.errors import SurefootError
from surefoot.geometry import Array, from_rpy, rotation
from surefoot.terrain.catalog import plan_course
from surefoot.terrain.course_file import CourseFile
from surefoot.terrain.geometry import Box, Terrain
from surefoot.terrain.mesh import mesh_terrain
from surefoot_training.tasks.tiles import X_RANGE, Y_RANGE, Tile

MAX_BOXES = 100  # every tile's model has room for as many as the fullest
MAX_TILES = 24
_SPACING_M, _SHORTEST_M, _LONGEST_M = 1.0, 1.5, 6.0
_LEVEL_M = 0.15
_HALF_WIDTH_M = 0.2
_WINDOW = np.array([X_RANGE, Y_RANGE]).T
_START = np.mgrid[-0.55:0.8:0.1, -0.35:0.4:0.1].reshape(2, -1).T  # all the ground that a new robot may stand on


def _in_window(shapes: Array) -> Array:
    """Which of (n, corners, 3) may reach into the tile."""
    return ((shapes[..., :2].max(axis=1) > _WINDOW[0]) & (shapes[..., :2].min(axis=1) < _WINDOW[1])).all(axis=1)


def _seen_from(terrain: Terrain, origin: Array, yaw: float) -> Terrain:
    turn = rotation(from_rpy(0, 0, yaw))
    vertices, faces = terrain.mesh()
    vertices = (vertices - origin) @ turn
    if terrain.shown:
        used, faces = np.unique(faces[_in_window(vertices[faces])], return_inverse=True)
        return mesh_terrain((vertices[used], faces), _WINDOW)
    near = zip(terrain.boxes, _in_window(vertices.reshape(-1, 8, 3)), strict=True)
    return Terrain(
        tuple(Box(tuple((box.center_m - origin) @ turn), box.half_size_m, (0, 0, -yaw)) for box, kept in near if kept)
    )


def course_tiles(path: str) -> list[Tile]:
    """One for each metre of the route where a robot can start on level ground, or as many as MAX_TILES."""
    if not isinstance(plan := plan_course(path), CourseFile):
        raise SurefootError(f"terrain.courses takes course files and meshes, and {path} is a course's name")
    course, starts = plan.build(np.random.default_rng(0), 0.0), []
    for start, goal in pairwise(np.array(course.route)):
        length, yaw = math.dist(start, goal), math.atan2(*(goal - start)[::-1])
        for along in np.arange(0, length - _SHORTEST_M + 1e-6, _SPACING_M):
            place = start + (goal - start) * along / length
            ground = course.terrain.height_at(place + _START @ rotation(from_rpy(0, 0, yaw))[:2, :2].T)
            if ground.min() >= course.lowest_z - 1e-6 and np.ptp(ground) < _LEVEL_M:
                starts.append((np.array([*place, ground.max()]), yaw, min(length - along, _LONGEST_M)))
    if not starts:
        raise SurefootError(
            f"{path}: robots start on 1.4 by 0.8 m of level ground, at least {_SHORTEST_M} m before a goal, "
            "and this route has none"
        )
    tiles = [
        Tile(_seen_from(course.terrain, origin, yaw), goal_x, _HALF_WIDTH_M, course.lowest_z - origin[2])
        for origin, yaw, goal_x in starts[:: math.ceil(len(starts) / MAX_TILES)]
    ]
    if (most := max(len(tile.terrain.boxes) for tile in tiles)) > MAX_BOXES:
        raise SurefootError(f"{path} has {most} boxes within one tile, and training takes {MAX_BOXES}. Use a mesh.")
    return tiles
