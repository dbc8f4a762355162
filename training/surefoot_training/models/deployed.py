"""The policy as it is exported: plain tensors in, with the mirroring that it was trained with."""

import torch
from torch import Tensor, nn

from surefoot.policy.spec import PolicySpec
from surefoot_training.config import PolicyConfig
from surefoot_training.models.networks import Networks
from surefoot_training.models.policy import Model
from surefoot_training.models.student import Student
from surefoot_training.tasks.symmetry import Mirror, in_second_step


class DeployedPolicy(nn.Module):
    def __init__(self, policy: Model, spec: PolicySpec, mirror_by_phase: bool) -> None:
        super().__init__()
        self.policy = policy
        self._mirror = Mirror(spec, torch.device("cpu")) if mirror_by_phase else None
        # Where each term's newest frame starts.
        self._newest = {
            term.term: spec.size(spec.observations[: index + 1]) - spec.width(term)
            for index, term in enumerate(spec.observations)
        }

    def forward(self, observation: Tensor, depth: Tensor | None = None) -> tuple[Tensor]:
        groups = {"policy": observation} | ({} if depth is None else {"depth": depth})
        if self._mirror is None:
            return (self.policy(groups),)
        rows = in_second_step(observation[:, self._newest["gait_sin"]], observation[:, self._newest["gait_cos"]])
        action = self.policy({name: self._mirror.flip_rows(name, values, rows) for name, values in groups.items()})
        return (self._mirror.flip_rows("action", action, rows),)


class DeployedStudent(nn.Module):
    """One tick, with its state passed in and out."""

    def __init__(self, policy: Student) -> None:
        super().__init__()
        self.policy = policy

    def forward(self, observation: Tensor, depth: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        seen = self.policy.encoder(depth)
        if state:
            return self.policy.tick(observation, seen, *state)
        return (self.policy.think(observation, seen, torch.zeros(1, 1), ())[0][:, 0],)


def deployed(networks: Networks, spec: PolicySpec, config: PolicyConfig) -> dict[str, nn.Module]:
    """By the names that they have in a bundle."""
    policy, mirrors = networks.policy, config.symmetry == "phase"
    modules: dict[str, nn.Module] = {
        "policy": DeployedStudent(policy) if isinstance(policy, Student) else DeployedPolicy(policy, spec, mirrors)
    }
    return modules | ({"estimator": networks.estimator} if networks.estimator else {})
