"""The adversarial motion prior (Hiking, III-E)."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from surefoot.errors import SurefootError
from surefoot.policy.spec import PolicySpec
from surefoot.robots.state import TICK_S
from surefoot.settings import unknown
from surefoot_training import cluster
from surefoot_training.config import Style
from surefoot_training.motions.files import MAX_SECONDS, read_clips
from surefoot_training.motions.gaits import gaits_of
from surefoot_training.motions.planner import planned
from surefoot_training.tasks.observations import STYLE_FRAMES, STYLE_TERMS, BatchHistory
from surefoot_training.tasks.random import chance
from surefoot_training.tasks.symmetry import Mirror


def reference_windows(motion: str, spec: PolicySpec) -> Tensor:
    """Every run of STYLE_FRAMES states in a planned gait or a file, laid out as the task's `style` group."""
    robot, path = spec.description, Path(motion).expanduser()
    if motion in gaits_of(robot):
        clips = list(planned(spec.robot, motion))
    elif path.exists() or path.suffix or "/" in motion:
        clips = read_clips(path, robot)
    else:
        raise SurefootError(unknown("motion", motion, gaits_of(robot)))
    takes = [clip.states() for clip in clips if len(clip.joints) > STYLE_FRAMES]
    if not 0 < sum(len(clip.joints) for clip in clips) * TICK_S * bool(takes) <= MAX_SECONDS:
        raise SurefootError(
            f"{motion} must hold from {STYLE_FRAMES * TICK_S:g} s of unbroken motion to {MAX_SECONDS} s"
        )
    states = {name: np.vstack([take[name] for take in takes]) for name in takes[0]}
    motors = robot.joint_indices(joint.name for joint in spec.joints)
    states["joint_position"] = states["joint_position"][:, motors] - [joint.default for joint in spec.joints]
    states["joint_velocity"] = states["joint_velocity"][:, motors]
    whole = np.concatenate([np.arange(len(take["joint_position"]))[::-1] >= STYLE_FRAMES - 1 for take in takes])
    starts = np.flatnonzero(whole)
    history, none = BatchHistory(spec, STYLE_TERMS, len(starts), torch.device("cpu")), torch.arange(0)
    for frame in range(STYLE_FRAMES):
        windows = history.push(
            {name: torch.tensor(rows[starts + frame]).float() for name, rows in states.items()}, none
        )
    return windows


class MotionPrior:
    """Rewards what the discriminator takes for the reference, and trains it on what the robots did."""

    def __init__(self, config: Style, discriminator: nn.Module, spec: PolicySpec, envs: int) -> None:
        self._config, self._discriminator = config, discriminator
        device = next(discriminator.parameters()).device
        motions = {motion: share for motion, share in config.motions.items() if share}
        parts = [reference_windows(motion, spec) for motion in motions]
        self._reference, self._mirror = torch.cat(parts).to(device), Mirror(spec, device)
        shares = [
            torch.full((len(part),), share / len(part)) for part, share in zip(parts, motions.values(), strict=True)
        ]
        self._shares = torch.cat(shares).to(device)
        self._ticks = torch.zeros(envs, dtype=torch.long, device=device)
        self._seen: list[Tensor] = []
        self._rewards: list[Tensor] = []
        self.optimizer = torch.optim.AdamW(discriminator.parameters(), config.learning_rate, weight_decay=0, fused=True)

    def reward(self, windows: Tensor, done: Tensor) -> Tensor:
        """For one tick. The window of a robot that is done is already its successor's, and earns nothing."""
        self._ticks = (self._ticks + 1) * ~done
        self._seen.append(windows[self._ticks >= STYLE_FRAMES])  # younger ones are padded
        likeness = (1 - 0.25 * (self._discriminator(windows)[:, 0] - 1).square()).clamp(min=0)  # equation 12
        self._rewards.append(self._config.weight * (likeness * ~done).mean())
        return self._config.weight * TICK_S * likeness * ~done

    def _loss(self, own: Tensor) -> tuple[Tensor, Tensor]:
        config, network = self._config, self._discriminator
        rows = torch.multinomial(self._shares, config.batch, replacement=True)
        reference = self._mirror.flip_rows("style", self._reference[rows], chance(rows, 0.5)).requires_grad_()
        real, fake = network(reference), network(own)
        (slope,) = torch.autograd.grad(real.sum(), reference, create_graph=True)
        weights = [layer.weight.square().sum() for layer in network.modules() if isinstance(layer, nn.Linear)]
        decay = config.weight_decay * sum(weights) + config.output_decay * weights[-1]
        errors = ((real - 1).square().mean() + (fake + 1).square().mean()) / 2  # equation 11
        loss = errors + config.gradient_penalty * slope.square().sum(1).mean() + decay
        return loss, torch.stack([errors, real.mean(), fake.mean()]).detach()

    def update(self) -> dict[str, float]:
        seen, rewards, self._seen, self._rewards = torch.cat(self._seen), torch.stack(self._rewards), [], []
        figures = {"reward/style": float(rewards.mean())}
        if not cluster.everywhere(len(seen) > 0):
            return figures
        for _ in range(self._config.batches):
            loss, last = self._loss(seen[torch.randint(len(seen), (self._config.batch,), device=seen.device)])
            self.optimizer.zero_grad()
            loss.backward()
            cluster.average_gradients(self._discriminator)
            self.optimizer.step()
        return figures | dict(zip(("loss/discriminator", "style/reference", "style/own"), last.tolist(), strict=True))
