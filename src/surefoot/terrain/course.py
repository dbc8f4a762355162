"""A course: terrain, a start, and goals to visit in order."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from surefoot.control.goal import ARRIVAL_RADIUS_M, slows_within_m
from surefoot.robots.state import TICK_S
from surefoot.terrain.geometry import Terrain

Point = tuple[float, float]

SHORT_COURSE_M = 6.0
SHORT_COURSE_S = 18.0
FINISH_HALF_WIDTH_M = 1.0
AIM_BEYOND_M = 0.6
# Extreme Parkour's rules, at 1 m/s.
WAYPOINT_RADIUS_M, WAYPOINT_TICKS, WAYPOINTS_S = 0.2, round(0.1 / TICK_S), 30.0


@dataclass(frozen=True)
class Course:
    terrain: Terrain
    goals: tuple[Point, ...]
    start: tuple[float, float, float] = (0.0, 0.0, 0.0)  # x, y, yaw
    lowest_z: float = 0.0  # of the ground that is meant to be walked on
    obstacles: tuple[tuple[float, float], ...] = ()  # where each begins and ends, as distance along the route
    run_up_m: float = 0.0
    waypoints: bool = False  # every goal must be met closely, and not just passed

    @property
    def route(self) -> list[Point]:
        return [self.start[:2], *self.goals]

    @property
    def length_m(self) -> float:
        return sum(math.dist(*leg) for leg in pairwise(self.route))

    def time_limit_s(self, speed_m_s: float) -> float:
        if self.waypoints:
            return WAYPOINTS_S / min(speed_m_s, 1.0)
        if self.length_m <= SHORT_COURSE_M:
            return SHORT_COURSE_S
        return 2 * self.length_m / speed_m_s


class Progress:
    """Follows a robot along a course. It finishes by crossing the last goal, at speed, and so aims beyond."""

    def __init__(self, course: Course, speed_m_s: float) -> None:
        self._beyond_m = max(AIM_BEYOND_M, slows_within_m(speed_m_s))
        self._route = np.array(course.route, float)
        self._waypoints = course.waypoints
        self._leg = self._near_ticks = 0
        self._behind_m = 0.0
        self.distance_m = 0.0  # along the route
        self.finished = False

    def aim(self, position: Point) -> Point:
        """Takes the robot's position at each tick, and returns the point to steer to."""
        start, goal = self._route[self._leg : self._leg + 2]
        length = math.dist(start, goal)
        direction = (goal - start) / length
        along = float((position - start) @ direction)
        self.distance_m = self._behind_m + along
        is_last = self._leg == len(self._route) - 2
        if self._waypoints:
            distance = max(math.dist(position, goal), 1e-6)
            self._near_ticks += distance < WAYPOINT_RADIUS_M
            if self._near_ticks > WAYPOINT_TICKS and not is_last:
                self._leg, self._behind_m, self._near_ticks = self._leg + 1, self._behind_m + length, 0
                return self.aim(position)
            self.finished = self._near_ticks > WAYPOINT_TICKS
            x, y = position + (goal - position) * max(1.0, self._beyond_m / distance)
            return x, y
        if not is_last:
            # A little early, so that the commander never takes the goal for reached, and stops.
            if math.dist(position, goal) < ARRIVAL_RADIUS_M + 0.1:
                self._leg, self._behind_m = self._leg + 1, self._behind_m + length
                return self.aim(position)
            return goal[0], goal[1]
        if along >= length and math.dist(position, start + along * direction) <= FINISH_HALF_WIDTH_M:
            self.finished = True
        x, y = goal + self._beyond_m * direction
        return x, y
