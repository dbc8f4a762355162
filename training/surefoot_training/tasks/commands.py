"""Velocity commands from goals (Hiking, section III-D), with pauses to stand and to turn on the spot."""

import math

import torch
from torch import Tensor

from surefoot.control.goal import ARRIVAL_RADIUS_M, GAIN
from surefoot.control.guard import look_ahead_m
from surefoot.control.ramp import ACCELERATION
from surefoot.policy.observation import MOVING_COMMAND
from surefoot.policy.spec import CLOCK_TERMS, GaitClock, PolicySpec
from surefoot.robots.state import TICK_S
from surefoot.terrain.course import AIM_BEYOND_M
from surefoot_training.config import CommandConfig
from surefoot_training.tasks.ground import PATCHES, Ground
from surefoot_training.tasks.random import chance, spread, uniform
from surefoot_training.tasks.routes import Routes

SLOWEST_M_S = 0.25
_HORIZON_M = 100.0


class Commands:
    def __init__(self, config: CommandConfig, spec: PolicySpec, ground: Ground) -> None:
        self._config, self._ranges, self._ground = config, spec.commands, ground
        zeros = torch.zeros_like(ground.level, dtype=torch.float32)
        self.value = zeros.new_zeros(len(zeros), 3)
        self.goal = zeros.new_zeros(len(zeros), 2)
        self.distance, self.bearing = zeros.clone(), zeros.clone()
        self._routes = Routes(ground)
        self.wanders = zeros.bool()
        self.paused = zeros.bool()  # following `_manual` and not the goal
        self.stops_soon_s = zeros.clone()  # the time until a stand that is already drawn; inf if none is
        self._manual = self.value.clone()
        self._next_manual = self.value.clone()
        self._pauses_next = zeros.bool()
        self.speed = zeros.clone()
        self._switch_s = zeros.clone()
        speeds = [config.speed_on.get(kind, config.speed) for kind in ground.kinds]
        self._slowest, self._fastest = zeros.new_tensor(speeds)[ground.kind].T
        self._step = zeros.new_tensor(ACCELERATION) * TICK_S

    def reset(self, ids: Tensor) -> None:
        config = self._config
        whole_range = uniform(ids, SLOWEST_M_S, self._ranges.forward[1])
        takes_any, usual = (
            chance(ids, config.any_speed),
            self._slowest[ids].lerp(self._fastest[ids], uniform(ids, 0, 1)),
        )
        self.speed[ids] = torch.where(takes_any, whole_range, usual)
        self._routes.reset(ids)
        self.wanders[ids] = chance(ids, config.wander) & ~self._routes.followed[ids]
        self.value[ids] = 0
        self._new_goal(ids)
        self.paused[ids] = False
        self._plan(ids)
        self._switch(ids)
        if config.flying_start:
            self.value[ids, 0] = self.speed[ids] * ~self.paused[ids]

    def _new_goal(self, ids: Tensor) -> None:
        ground, patch = self._ground, torch.randint_like(ids, PATCHES)
        tile = ground.tile[ids]
        self.goal[ids] = torch.where(
            self.wanders[ids, None], ground.any_goals[tile, patch], ground.far_goals[tile, patch]
        )
        if self._config.uniform:
            heading = spread(ids, math.pi)
            self.goal[ids] = _HORIZON_M * torch.stack([heading.cos(), heading.sin()], 1)

    def _plan(self, ids: Tensor) -> None:
        """Draws what follows the present stretch."""
        free = ~self._ground.has_goals[ids]
        self._pauses_next[ids] = free | (~self.paused[ids] & chance(ids, self._config.pause))
        walks = free & chance(ids, 0.4)
        turns = chance(ids, self._config.turn)
        self._next_manual[ids, 0] = walks * uniform(ids, 0.1, self._ranges.forward[1])
        self._next_manual[ids, 2] = turns * uniform(ids, *self._ranges.yaw)

    def _switch(self, ids: Tensor) -> None:
        self.paused[ids] = self._pauses_next[ids]
        self._manual[ids] = self._next_manual[ids]
        long_stand = ~self._ground.has_goals[ids] & chance(ids, 0.15)
        self._switch_s[ids] = uniform(ids, *self._config.stretch_s) + 4 * long_stand
        self._plan(ids)

    @property
    def stands(self) -> Tensor:
        return self.paused & (self._manual == 0).all(1)

    @property
    def escorted(self) -> Tensor:
        return self._ground.has_goals & ~self.stands & self._config.escort

    def update(self, position: Tensor, yaw: Tensor) -> Tensor:
        """Advances one tick. Returns who has crossed their tile."""
        self._switch_s -= TICK_S
        self._switch((self._switch_s <= 0).nonzero()[:, 0])
        will_stand = self._pauses_next & (self._next_manual == 0).all(1)
        self.stops_soon_s = torch.where(will_stand, self._switch_s, math.inf)

        routes, on_route, beyond_m = self._routes, self._routes.followed, 0 * yaw
        if routes.exist:
            waypoint, beyond_m = routes.advance(position[:, :2])
            self.goal = torch.where(on_route[:, None], waypoint, self.goal)
        dx, dy = (self.goal - position[:, :2]).unbind(1)
        x, y = yaw.cos() * dx + yaw.sin() * dy, yaw.cos() * dy - yaw.sin() * dx
        self.distance, self.bearing = torch.hypot(dx, dy) + beyond_m, torch.atan2(y, x)
        x = torch.where(on_route, self.bearing.cos() * torch.hypot(dx, dy).clamp(min=AIM_BEYOND_M), x)
        forward = torch.minimum((GAIN * x).clamp(min=0), self.speed)  # equation 8
        turn = (GAIN * self.bearing).clamp(*self._ranges.yaw)  # equation 9
        wanted = torch.where(self.paused[:, None], self._manual, torch.stack([forward, 0 * x, turn], 1))
        if self._ground.config.barriers:
            # A little later than the guard would, as it takes a few frames to be sure.
            look_m = (look_ahead_m(wanted[:, 0]) - 0.1) * yaw.cos() + 0.2 * yaw.sin().abs()
            wanted[:, 0] *= self._ground.barrier_x[self._ground.tile] - position[:, 0] > look_m
        self.value = self.value + (wanted - self.value).clamp(-self._step, self._step)
        if self._config.handover:
            self.value[self.stands] = 0

        ground, there = self._ground, self.distance < ARRIVAL_RADIUS_M
        if self._config.uniform:
            there = position[:, 0] > ground.goal_x[ground.tile]
        arrived = torch.where(on_route, routes.finished, there) & ground.has_goals
        self._new_goal((arrived & self.wanders).nonzero()[:, 0])
        return arrived & ~self.wanders


class BatchGait:
    """The runtime's gait clock, over a batch. Without one, its terms are empty."""

    def __init__(self, clock: GaitClock | None, envs: int, device: torch.device) -> None:
        self._clock = clock
        self._offsets = torch.tensor(clock.offsets if clock else (), device=device)
        self._ticks = torch.zeros(envs, dtype=torch.long, device=device)
        self.running = self._ticks.bool()
        self.phase = self._ticks.float()

    def reset(self, ids: Tensor) -> None:
        self._ticks[ids] = 0

    def advance(self, command: Tensor) -> dict[str, Tensor]:
        self.running = command.abs().amax(1) > MOVING_COMMAND
        if not (clock := self._clock):
            return dict.fromkeys(CLOCK_TERMS, command[:, :0])
        mid_step = (self._ticks % clock.step_ticks != 0) & (clock.stops == "after_step")
        self.running |= mid_step | (clock.stops == "never")
        self.phase = self._ticks * (TICK_S / clock.period_s) % 1
        self._ticks = (self._ticks + 1) * self.running
        angle, running = math.tau * (self.phase[:, None] + self._offsets), self.running[:, None]
        return {
            "gait_sin": torch.where(running, angle.sin(), clock.standing[0]),
            "gait_cos": torch.where(running, angle.cos(), clock.standing[1]),
        }
