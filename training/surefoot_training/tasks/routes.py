"""Extreme Parkour's waypoints over a batch, by the rules that `eval` follows."""

import torch
from torch import Tensor

from surefoot.terrain.course import WAYPOINT_RADIUS_M, WAYPOINT_TICKS
from surefoot_training.tasks.ground import Ground


class Routes:
    """A tile without waypoints has a route of none."""

    def __init__(self, ground: Ground) -> None:
        self._ground, routes = ground, [tile.route for tile in ground.tiles]
        self.exist, longest = any(routes), max(map(len, routes)) + 1
        padded = [[*route, *(route[-1:] or [(0, 0)]) * (longest - len(route))] for route in routes]
        self._points = ground.goal_x.new_tensor(padded)
        self._beyond_m = self._points.diff(dim=1, append=self._points[:, -1:]).norm(dim=2).flip(1).cumsum(1).flip(1)
        self._counts = ground.tile.new_tensor([len(route) for route in routes])
        self._leg, self._near_ticks = torch.zeros_like(ground.tile), torch.zeros_like(ground.tile)

    def reset(self, ids: Tensor) -> None:
        self._leg[ids], self._near_ticks[ids] = 0, 0

    @property
    def followed(self) -> Tensor:
        return self._counts[self._ground.tile] > 0

    @property
    def finished(self) -> Tensor:
        return self._leg == self._counts[self._ground.tile]

    def advance(self, position: Tensor) -> tuple[Tensor, Tensor]:
        """One tick. Returns each robot's waypoint, and the length of the route beyond it."""
        tile = self._ground.tile
        self._near_ticks += (self._points[tile, self._leg] - position).norm(dim=1) < WAYPOINT_RADIUS_M
        reached = (self._near_ticks > WAYPOINT_TICKS) & ~self.finished
        self._leg += reached
        self._near_ticks *= ~reached
        return self._points[tile, self._leg], self._beyond_m[tile, self._leg]
