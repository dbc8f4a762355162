"""All the networks of a run, which stages hand on to each other."""

import torch
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot.policy.spec import PolicySpec
from surefoot_training.config import PolicyConfig
from surefoot_training.models.estimator import VelocityNetwork
from surefoot_training.models.policy import Policy, make_critic, make_teacher
from surefoot_training.tasks.commands import Commands
from surefoot_training.tasks.observations import HIDDEN_SIZE
from surefoot_training.tasks.symmetry import Mirror


class Networks(nn.Module):
    def __init__(self, spec: PolicySpec, config: PolicyConfig) -> None:
        super().__init__()
        sizes = {"teacher": Mirror(spec, torch.device("cpu")).size("teacher"), "hidden": HIDDEN_SIZE}
        obs = TensorDict({group: torch.zeros(1, size) for group, size in sizes.items()}, batch_size=[1])
        self.teacher = make_teacher(obs, len(spec.joints), config.teacher_layers)
        self.critic = make_critic(obs, config.critic_layers)
        self.policy = Policy(spec, config.layers)
        self.estimator = VelocityNetwork(spec) if spec.estimator else None

    def escort(self, actions: Tensor, obs: TensorDict, commands: Commands) -> Tensor:
        """Puts the teacher's actions in where it does the walking."""
        escorted = commands.escorted
        return torch.where(escorted[:, None], self.teacher(obs), actions) if escorted.any() else actions
