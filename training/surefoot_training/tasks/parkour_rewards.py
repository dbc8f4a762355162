"""Extreme Parkour's reward terms, which REAL adopts. The others that it uses are in `rewards`."""

import torch
from torch import Tensor

from surefoot.sim.contacts import EDGE_M, NEAR_EDGE_M
from surefoot_training.tasks.step import Step, reward

_EDGES_FROM = 0.4  # the difficulty of level 4 of 10


@reward
def goal_velocity(step: Step) -> Tensor:
    commands = step.commands
    towards = (step.now.velocity[:, :2] * torch.stack([commands.bearing.cos(), commands.bearing.sin()], 1)).sum(1)
    return (towards / commands.speed).clamp(max=1) * step.follows_goal


@reward
def goal_heading(step: Step) -> Tensor:
    return torch.exp(-step.commands.bearing.abs()) * step.follows_goal


@reward
def joystick(step: Step) -> Tensor:
    """Ours. It takes the place of the two above while a robot has no goal."""
    error = (step.command - step.mean_velocity).abs()
    return (torch.exp(-error[:, :2].norm(dim=1) / 0.25) + torch.exp(-error[:, 2] / 0.4)) / 2 * ~step.follows_goal


@reward
def feet_up(step: Step) -> Tensor:
    """Ours, for a robot that should stand. Exploration noise saturates `fidget`, and leaves this a slope."""
    return (~step.now.contact).sum(1) * ~step.walking * 1.0


@reward
def vertical_velocity(step: Step) -> Tensor:
    state = step.now.state
    return (state.velocity_world * state.rotation[..., 2]).sum(1).square() * (0.5 + 0.5 * step.now.ground.is_flat)


@reward
def tilt_on_flat(step: Step) -> Tensor:
    return step.now.gravity[:, :2].square().sum(1) * step.now.ground.is_flat


@reward
def collisions(step: Step) -> Tensor:
    return step.now.state.other_contacts


@reward
def action_change(step: Step) -> Tensor:
    return (step.actions[0] - step.actions[1]).norm(dim=1)


@reward
def torque_change(step: Step) -> Tensor:
    return (step.now.state.joint_torque - step.before.state.joint_torque).square().sum(1)


@reward
def joint_deviation(step: Step) -> Tensor:
    return (step.now.state.joint_position - step.joints.default).square().sum(1)


@reward
def any_stumble(step: Step) -> Tensor:
    force = step.now.state.foot_force
    return (force[..., :2].norm(dim=-1) > 4 * force[..., 2].abs()).any(1).float()


@reward
def feet_on_edges(step: Step) -> Tensor:
    ground, feet = step.now.ground, step.now.state.foot_position
    x, y = NEAR_EDGE_M * feet.new_tensor([[1, -1, 0, 0], [0, 0, 1, -1]])
    heights = ground.height((feet[..., :1] + x).flatten(1), (feet[..., 1:2] + y).flatten(1)).unflatten(1, (-1, 4))
    on_edges = (heights.amax(2) - heights.amin(2) > EDGE_M) & step.now.contact
    return on_edges.sum(1) * (ground.difficulty[ground.tile] >= _EDGES_FROM).float()
