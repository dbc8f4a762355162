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
        self._feet = [(world.model.body(foot.link).id, world.model.site(foot.link).id) for foot in world.robot.feet]
        self._down_ticks = [_SETTLED_TICKS] * len(self._feet)
        self._stood_cm: Counter[tuple[int, int]] = Counter()

    def update(self) -> None:
        world = self._world
        contact, lowest, struck = world.data.contact, dict[int, float](), False
        # Plain lists, as there are only a few contacts.
        pairs = world.model.geom_bodyid[contact.geom].tolist()
        for pair, up, z in zip(pairs, contact.frame[:, 2].tolist(), contact.pos[:, 2].tolist(), strict=True):
            if 0 in pair:
                link = max(pair)
                struck |= link == self._trunk
                if abs(up) > 0.5:
                    lowest[link] = min(z, lowest.get(link, z))
        self.collisions += struck
        for foot, (link, site) in enumerate(self._feet):
            self._down_ticks[foot] = self._down_ticks[foot] + 1 if link in lowest else 0
            if link in lowest:
                x, y, _ = world.data.site_xpos[site].tolist()
                self._stood_cm[round(100 * x), round(100 * y)] += 1
            if self._down_ticks[foot] == _SETTLED_TICKS:
                # Seen from above, so that a foot that lands on its heel still counts as whole.
                sole = world.sole_points()[foot]
                ground = world.course.terrain.height_at(sole[:, :2])
                level = np.minimum(np.abs(ground - lowest[link]), np.abs(ground - sole[:, 2]))
                self.landings.append(float((level < _SUPPORT_M).mean()))

    def edge_violations(self) -> int:
        """Feet that stood near an edge, summed over the ticks."""
        places, ticks = np.reshape(list(self._stood_cm), (-1, 1, 2)) / 100, np.array([*self._stood_cm.values()])
        course = self._world.course
        heights = [course.terrain.height_at(part + _RING) for part in np.array_split(places, len(places) // 50 + 1)]
        return int(ticks[np.ptp(np.concatenate(heights).clip(course.lowest_z - 1), axis=1) > EDGE_M].sum())
