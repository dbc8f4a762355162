"""What the task needs to know of each robot's size, and where its teacher feels the ground."""

from dataclasses import dataclass
from itertools import product

from surefoot.robots.description import Vector

Points = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Physique:
    """Points are in the base's heading frame, and symmetric in y. Feet come in pairs."""

    spawn_height_m: float
    footprint: Points  # the ground that a new robot must clear
    feet_m: tuple[Vector, ...]  # about where they stand
    camera_height_m: float
    dots_x: tuple[float, ...]
    dots_y: tuple[float, ...]
    dots_below_m: float  # the ground reads zero this far under the base
    dots_range_m: tuple[float, float]  # cut off below, since a camera cannot always tell how deep a pit is
    foot_scan: Points

    @property
    def dots(self) -> Points:
        return tuple(product(self.dots_x, self.dots_y))


PHYSIQUES = {
    "g1": Physique(
        spawn_height_m=0.78,
        footprint=tuple(product((-0.1, 0.15), (-0.15, 0.15))),
        feet_m=((0, 0.11, -0.7), (0, -0.11, -0.7)),
        camera_height_m=1.2,
        dots_x=(-0.1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.05, 1.2),
        dots_y=(-0.32, -0.16, 0, 0.16, 0.32),
        dots_below_m=0.74,
        dots_range_m=(-0.55, 0.8),
        foot_scan=(
            *product((-0.13, -0.08, 0, 0.08, 0.13, 0.19, 0.26, 0.34, 0.43, 0.53, 0.64), (0,)),
            *product((0, 0.18), (-0.1, 0.1)),
        ),
    ),
    "go2": Physique(
        spawn_height_m=0.35,
        footprint=tuple(product((-0.25, 0.25), (-0.2, 0.2))),
        feet_m=tuple(product((0.18, -0.25), (-0.16, 0.16), (-0.28,))),
        camera_height_m=0.37,
        # Extreme Parkour's 132 dots.
        dots_x=tuple(0.15 * step for step in range(-3, 9)),
        dots_y=tuple(0.15 * step for step in range(-5, 6)),
        dots_below_m=0.3,
        dots_range_m=(-0.55, 0.7),
        foot_scan=tuple(product((-0.1, -0.04, 0, 0.04, 0.09, 0.15, 0.22, 0.3, 0.39, 0.5, 0.62, 0.75, 0.9), (0,))),
    ),
    "a1": Physique(
        spawn_height_m=0.29,
        footprint=tuple(product((-0.2, 0.2), (-0.15, 0.15))),
        feet_m=tuple(product((0.18, -0.18), (-0.13, 0.13), (-0.26,))),
        camera_height_m=0.3,
        dots_x=(-0.2, 0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7),
        dots_y=(-0.15, 0, 0.15),
        dots_below_m=0.265,
        dots_range_m=(-0.35, 0.5),
        foot_scan=(
            *product((-0.08, -0.04, 0, 0.035, 0.07, 0.11, 0.15, 0.2, 0.25, 0.31), (0,)),
            *product((0, 0.1, 0.2), (-0.1, -0.05, 0.05, 0.1)),
        ),
    ),
}
