"""What a reward term is given, and the terms by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from surefoot.robots.state import TICK_S
from surefoot_training.tasks.commands import Commands
from surefoot_training.tasks.joints import Joints
from surefoot_training.tasks.motion import Motion
from surefoot_training.tasks.penetration import EdgeCylinders

SWING_SHARE = 0.42, 0.6  # of a stride, in a walk and in a run
RUNS_M_S = 1.1, 2.4  # the commands between which one becomes the other


@dataclass
class Step:
    """One tick of every robot."""

    before: Motion
    now: Motion
    joints: Joints
    commands: Commands
    mean_velocity: Tensor  # (envs, 3) forward, lateral and yaw, over about one step
    walking: Tensor  # the gait clock runs
    phase: Tensor
    actions: Tensor  # (3, envs, joints) newest first
    fell: Tensor
    unchanged_s: Tensor  # (envs, feet) how long each has been on the ground, or off it
    edges: EdgeCylinders | None

    @property
    def command(self) -> Tensor:
        return self.commands.value

    @cached_property
    def follows_goal(self) -> Tensor:
        return ~self.commands.paused

    @cached_property
    def moves(self) -> Tensor:
        return (self.command[:, :2].norm(dim=1) > 0.15) | (self.command[:, 2].abs() > 0.15)

    @cached_property
    def swing_progress(self) -> Tensor:
        """(envs, 2), between 0 and 1 while that foot should be in the air."""
        running = ((self.command[:, :1] - RUNS_M_S[0]) / (RUNS_M_S[1] - RUNS_M_S[0])).clamp(0, 1)
        share = SWING_SHARE[0] + (SWING_SHARE[1] - SWING_SHARE[0]) * running
        # From mid-swing, which is a quarter of a stride in for the left foot.
        since = torch.stack([self.phase + 0.25, self.phase + 0.75], 1) % 1 - 0.5
        return 0.5 + since / share

    @cached_property
    def swinging(self) -> Tensor:
        return (self.swing_progress > 0) & (self.swing_progress < 1) & self.walking[:, None]

    @cached_property
    def foot_velocity(self) -> Tensor:
        return (self.now.state.foot_position - self.before.state.foot_position) / TICK_S


REWARDS: dict[str, Callable[[Step], Tensor]] = {}


def reward(function: Callable[[Step], Tensor]) -> Callable[[Step], Tensor]:
    REWARDS[function.__name__] = function
    return function
