"""One description per robot."""

from surefoot.errors import SurefootError
from surefoot.robots.a1 import A1
from surefoot.robots.description import Robot
from surefoot.robots.g1 import G1
from surefoot.robots.go2 import GO2
from surefoot.settings import unknown

ROBOTS = {robot.name: robot for robot in (G1, GO2, A1)}


def get_robot(name: str) -> Robot:
    if name.lower() not in ROBOTS:
        raise SurefootError(unknown("robot", name, ROBOTS))
    return ROBOTS[name.lower()]
