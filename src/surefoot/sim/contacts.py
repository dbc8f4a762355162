"""What a robot touches in a trial, and where."""

from collections import Counter

import numpy as np

from surefoot.sim.world import World

NEAR_EDGE_M = 0.05
EDGE_M = 0.1  # a change in height; bumps are lower
_SETTLED_TICKS = 3
_SUPPORT_M = 0.05
_ANGLES = np.arange(8) * np.pi / 4
_RING = NEAR_EDGE_M * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)


class Contacts:
    def __init__(self, world: World) -> None:
        self.landings: list[float] = []  # the share of a sole that has ground under it (Hiking, Table II)
        self.collisions = 0  # ticks in which the trunk touches the ground
        self._world, self._trunk = world, world.model.body(world.robot.camera.link).id
        self._feet = np.array([world.model.body(foot.link).id for foot in world.robot.feet])
        self._soles = np.array([world.model.site(foot.link).id for foot in world.robot.feet])
        self._down_ticks = np.full(len(self._feet), _SETTLED_TICKS)
        self._stood_cm: Counter[tuple[float, ...]] = Counter()

    def update(self) -> None:
        world = self._world
        contact = world.data.contact
        bodies = world.model.geom_bodyid[contact.geom]
        link, with_ground = bodies.max(axis=1), bodies.min(axis=1) == 0
        self.collisions += self._trunk in link[with_ground]
        on_ground = with_ground & (np.abs(contact.frame[:, 2]) > 0.5)
        down = (link[on_ground, None] == self._feet).any(axis=0)
        self._down_ticks = (self._down_ticks + 1) * down
        self._stood_cm.update(map(tuple, np.rint(100 * world.data.site_xpos[self._soles[down], :2]).tolist()))
        for foot in np.flatnonzero(self._down_ticks == _SETTLED_TICKS):
            # Seen from above, so that a foot that lands on its heel still counts as whole.
            sole = world.sole_points()[foot]
            ground = world.course.terrain.height_at(sole[:, :2])
            touches = contact.pos[on_ground & (link == self._feet[foot])]
            level = np.minimum(np.abs(ground - touches[:, 2].min()), np.abs(ground - sole[:, 2]))
            self.landings.append(float((level < _SUPPORT_M).mean()))

    def edge_violations(self) -> int:
        """Feet that stood near an edge, summed over the ticks."""
        places, ticks = np.reshape(list(self._stood_cm), (-1, 1, 2)) / 100, np.array([*self._stood_cm.values()])
        course = self._world.course
        heights = [course.terrain.height_at(part + _RING) for part in np.array_split(places, len(places) // 50 + 1)]
        return int(ticks[np.ptp(np.concatenate(heights).clip(course.lowest_z - 1), axis=1) > EDGE_M].sum())
