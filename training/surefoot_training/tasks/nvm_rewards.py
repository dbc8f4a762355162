"""The terms of the Neural Volumetric Memory appendix. Its fourth is the motion prior."""

from torch import Tensor

from surefoot_training.tasks.step import Step, reward

TARGET_M_S = 0.4
_STEP_S, _LIFT_M = 0.3, 0.08


@reward
def forward(step: Step) -> Tensor:
    """As printed it has a plus, and grows with the error. The command takes the place of the fixed target."""
    return 1 - (step.now.velocity[:, 0] - step.command[:, 0]).abs() / TARGET_M_S


@reward
def power(step: Step) -> Tensor:
    return (step.now.state.joint_torque * step.now.state.joint_velocity).abs().sum(1)


@reward
def height_error(step: Step) -> Tensor:
    """Over the ground under the feet, where a pit does not count."""
    now = step.now
    ground = now.below_feet.maximum(now.lowest_z).mean(1)
    return (now.state.position[:, 2] - ground - now.physique.dots_below_m).abs()


@reward
def foot_in_pit(step: Step) -> Tensor:
    """Ours. It tells which step was the wrong one, long before the fall."""
    now = step.now
    rim = now.under_feet[0].amax(-1).maximum(now.lowest_z)
    return ((now.below_feet < now.pit_z) & (now.state.foot_position[..., 2] < rim + 0.015)).sum(1).float()


@reward
def trot(step: Step) -> Tensor:
    """Ours. One diagonal pair is lifted, for no longer than a step. Without it, a short run settles for a shuffle."""
    now = step.now
    ground = now.below_feet.maximum(now.lowest_z)
    lift = ((now.state.foot_position[..., 2] - ground) / _LIFT_M).clamp(0, 1) * ~now.contact
    lift = lift * (step.unchanged_s < _STEP_S)
    diagonals = lift.new_tensor([0.5, -0.5, -0.5, 0.5][: lift.shape[1]])
    return (lift @ diagonals).abs() * step.walking * (step.unchanged_s.amax(1) < 3 * _STEP_S)
