"""Reward terms. Each is a rate, which a recipe weights; penalties are positive, with negative weights."""

import math

import torch
from torch import Tensor

from surefoot.robots.state import TICK_S
from surefoot_training.tasks import nvm_rewards, parkour_rewards
from surefoot_training.tasks.step import REWARDS, Step, reward

__all__ = ["NEED_A_BIPED", "NEED_A_CLOCK", "REWARDS", "nvm_rewards", "parkour_rewards"]

SWING_HEIGHT_M = 0.1
STANDING_HEIGHT_M = 0.7
NEED_A_CLOCK = ("swing", "stance", "low_swing", "over_pit")
NEED_A_BIPED = (
    *NEED_A_CLOCK,
    *("air_time", "edge", "edge_penetration", "foot_height", "foot_tilt", "toe_drop", "feet_close", "feet_distance"),
    *("stagger", "crouch"),
)


@reward
def alive(step: Step) -> Tensor:
    return (~step.fell).float()


@reward
def fall(step: Step) -> Tensor:
    """Its weight is the cost of one fall."""
    return step.fell / TICK_S


@reward
def velocity(step: Step) -> Tensor:
    return torch.exp(-(step.command[:, :2] - step.now.velocity[:, :2]).square().sum(1) / 0.25)


@reward
def mean_velocity(step: Step) -> Tensor:
    """Sharper than `velocity`, which has to allow for the sway within a step."""
    return torch.exp(-(step.command - step.mean_velocity)[:, :2].square().sum(1) / 0.04)


@reward
def tracking_error(step: Step) -> Tensor:
    """Keeps its slope near zero, where the others let the robot settle for a speed that it prefers."""
    return (step.command - step.mean_velocity).abs() @ step.command.new_tensor([1.0, 0.3, 0.4])


@reward
def turn_rate(step: Step) -> Tensor:
    return torch.exp(-(step.command[:, 2] - step.now.state.angular_velocity_body[:, 2]).square() / 0.25)


@reward
def heading_error(step: Step) -> Tensor:
    return step.command[:, 2].abs() * step.follows_goal


@reward
def waiting(step: Step) -> Tensor:
    return (step.command[:, 0] > 0.3) * (1 - step.mean_velocity[:, 0] / 0.25).clamp(0, 2)


@reward
def dont_wait(step: Step) -> Tensor:
    return (step.command[:, 0] > 0.3) * (step.now.velocity[:, :1] < step.command.new_tensor([0.15, 0, -0.15])).sum(1)


@reward
def air_time(step: Step) -> Tensor:
    """How long the robot has been on one foot."""
    return step.unchanged_s.amin(1) * (step.now.contact.sum(1) == 1) * step.moves


@reward
def swing(step: Step) -> Tensor:
    return (step.swinging & ~step.now.contact).sum(1).float()


@reward
def stance(step: Step) -> Tensor:
    return (step.swinging | step.now.contact).all(1).float()


@reward
def low_swing(step: Step) -> Tensor:
    """How far a swinging foot is below an arc over the highest ground under and just ahead of it."""
    sole, _, ahead = step.now.under_feet
    under = torch.maximum(sole.amax(-1), step.now.lowest_z)
    arc = torch.sin(math.pi * step.swing_progress.clamp(0, 1))
    rise = (ahead.amax(-1) - under).clamp(0, 0.5)
    wanted = under + SWING_HEIGHT_M * arc + rise * (1.3 * arc).clamp(max=1)
    return ((wanted - step.now.state.foot_position[..., 2]).clamp(0, 0.3) * step.swinging).sum(1)


@reward
def over_pit(step: Step) -> Tensor:
    """A foot that is about to land, or should be standing, over a pit."""
    missing = (step.now.under_feet[0] < step.now.pit_z[..., None]).float().mean(-1)
    return (missing * torch.where(step.swinging, step.swing_progress**4, 1.0)).sum(1)


@reward
def edge(step: Step) -> Tensor:
    """The share of a standing foot, and of a margin around it, that is not on the same surface."""
    sole, margin, _ = step.now.under_feet
    uneven = (torch.cat([sole, margin], -1) - step.now.state.foot_position[..., 2:]).abs() > 0.065
    return (uneven.float().mean(-1) * step.now.contact).sum(1)


@reward
def edge_penetration(step: Step) -> Tensor:
    """Hiking, equation 7."""
    assert step.edges is not None
    now, tile = step.now.state, step.now.ground.tile
    turning = (now.foot_rotation - step.before.state.foot_rotation) / TICK_S
    return step.edges.penalty(tile, now.foot_position, now.foot_rotation, step.foot_velocity, turning).sum(1)


@reward
def foot_height(step: Step) -> Tensor:
    """The air under the heel and the toes of a standing foot."""
    air = step.now.state.foot_position[..., 2:] - step.now.under_feet[0][..., [0, -1]]
    return (air.clamp(0, 0.3).sum(2) * step.now.contact).sum(1)


@reward
def slide(step: Step) -> Tensor:
    return (step.foot_velocity[..., :2].norm(dim=-1) * (step.now.contact & step.before.contact)).sum(1)


@reward
def stumble(step: Step) -> Tensor:
    force = step.now.state.foot_force
    return (force[..., :2].norm(dim=-1) > 2 * force[..., 2].abs() + 20).sum(1).float()


@reward
def hard_landing(step: Step) -> Tensor:
    return (step.foot_velocity[..., 2].clamp(max=0).square() * step.now.contact).sum(1)


@reward
def foot_tilt(step: Step) -> Tensor:
    return (step.now.state.foot_rotation[..., 2, :2].norm(dim=-1) * step.now.contact).sum(1)


@reward
def toe_drop(step: Step) -> Tensor:
    """A foot that hangs toes down catches on edges. Lifting the knee keeps it level."""
    return (-step.now.state.foot_rotation[..., 2, 0] - 0.1).clamp(min=0).square().sum(1)


def _closer_than(step: Step, apart_m: float) -> Tensor:
    return 1 - torch.exp(-(apart_m - step.now.feet[:, 0, 1] + step.now.feet[:, 1, 1]).clamp(min=0) / 0.05)


@reward
def feet_close(step: Step) -> Tensor:
    return _closer_than(step, 0.14)


@reward
def feet_distance(step: Step) -> Tensor:
    """With the Hiking paper's margin."""
    return _closer_than(step, 0.12)


@reward
def collision(step: Step) -> Tensor:
    return (step.now.state.other_contacts > 0).float()


@reward
def fidget(step: Step) -> Tensor:
    """Feet or base that move when the robot should stand."""
    speeds = step.foot_velocity.norm(dim=-1).sum(1) + step.now.velocity.norm(dim=-1)
    return speeds.clamp(max=1.0) * ~step.walking


@reward
def standing_pose(step: Step) -> Tensor:
    return (step.now.state.joint_position - step.joints.default).abs().sum(1) * ~step.walking


@reward
def stagger(step: Step) -> Tensor:
    """A robot cannot sit down with one foot ahead of the other."""
    return (step.now.feet[:, 0, 0] - step.now.feet[:, 1, 0]).abs() * ~step.walking


@reward
def stand_still(step: Step) -> Tensor:
    """Less 4 rad, so that a robot near its default pose earns by standing."""
    return ((step.now.state.joint_position - step.joints.default).abs().sum(1) - 4) * ~step.moves


@reward
def upper_body(step: Step) -> Tensor:
    return (step.now.state.joint_position - step.joints.default).abs() @ (1 - step.joints.legs)


@reward
def trunk_tilt(step: Step) -> Tensor:
    return step.now.state.trunk_rotation[:, 2, :2].square().sum(1)


@reward
def tilt(step: Step) -> Tensor:
    return step.now.gravity[:, :2].square().sum(1)


@reward
def sway(step: Step) -> Tensor:
    return step.now.state.angular_velocity_body[:, :2].square().sum(1)


@reward
def crouch(step: Step) -> Tensor:
    return (STANDING_HEIGHT_M - step.now.base_height).clamp(min=0)


@reward
def hip_deviation(step: Step) -> Tensor:
    return ((step.now.state.joint_position - step.joints.default).square() * step.joints.sideways_hips).sum(1)


@reward
def joint_limits(step: Step) -> Tensor:
    joints = step.joints
    return ((step.now.state.joint_position - joints.middle).abs() - 0.9 * joints.half_range).clamp(min=0).sum(1)


@reward
def joint_velocity(step: Step) -> Tensor:
    return step.now.state.joint_velocity.square().sum(1)


@reward
def velocity_limits(step: Step) -> Tensor:
    return (step.now.state.joint_velocity.abs() - 0.9 * step.joints.velocity_limit).clamp(0, 1).sum(1)


@reward
def joint_acceleration(step: Step) -> Tensor:
    return ((step.now.state.joint_velocity - step.before.state.joint_velocity) / TICK_S).square().sum(1)


@reward
def torque(step: Step) -> Tensor:
    return step.now.state.joint_torque.square().sum(1)


@reward
def leg_torque(step: Step) -> Tensor:
    return step.now.state.joint_torque.square() @ step.joints.legs


@reward
def torque_limits(step: Step) -> Tensor:
    return (step.now.state.joint_torque.abs() - 0.8 * step.joints.torque_limit).clamp(min=0).square().sum(1)


@reward
def energy(step: Step) -> Tensor:
    state = step.now.state
    return (state.joint_torque * state.joint_velocity / step.joints.kp).square() @ step.joints.legs


@reward
def action_rate(step: Step) -> Tensor:
    return (step.actions[0] - step.actions[1]).square().sum(1)


@reward
def action_jerk(step: Step) -> Tensor:
    return (step.actions[0] - 2 * step.actions[1] + step.actions[2]).square().sum(1)
