"""All the networks of a run, which stages hand on to each other."""

import torch
from rsl_rl.modules import MLP
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot.policy.spec import PolicySpec
from surefoot_training.config import PpoStage, Recipe, ReplayStage
from surefoot_training.models.attention import AttentiveTeacher
from surefoot_training.models.estimator import VelocityNetwork
from surefoot_training.models.policy import Model
from surefoot_training.models.precision import MixedSequential
from surefoot_training.models.student import Student
from surefoot_training.tasks.commands import Commands
from surefoot_training.tasks.observations import HIDDEN_SIZE
from surefoot_training.tasks.physique import PHYSIQUES
from surefoot_training.tasks.symmetry import Mirror


class Networks(nn.Module):
    def __init__(self, spec: PolicySpec, recipe: Recipe) -> None:
        super().__init__()
        config, actions, size = recipe.policy, len(spec.joints), Mirror(spec, torch.device("cpu")).size
        seen = {group: size(group) for group in (["map"] if config.height_map_hz else [])}
        told = {group: size(group) for group in ("teacher", *["dynamics"] * config.teacher_knows_dynamics)}
        self.teacher = (
            AttentiveTeacher(size("teacher"), actions, PHYSIQUES[spec.robot], config, config.attention)
            if config.attention
            else Model(told, actions, config.teacher_layers, config)
        )
        if config.critic == "clean":
            self.critic = Model(
                {"clean": size("clean")} | seen, None, config.critic_layers, config, spec, config.experts
            )
        else:
            self.critic = Model({"teacher": size("teacher"), "hidden": HIDDEN_SIZE}, None, config.critic_layers, config)
        self.policy = (
            Student(spec, config, config.memory, size("map"))
            if config.memory
            else Model({"policy": size("policy")} | seen, actions, config.layers, config, spec, config.experts)
        )
        self.estimator = VelocityNetwork(spec) if spec.estimator else None
        self.surveyor = None  # reads the ground's heights off the policy's last hidden layer
        if any(isinstance(stage, ReplayStage) and stage.heights for stage in recipe.stages.values()):
            self.surveyor = nn.Linear(config.layers[-1], size("map"))
        self.discriminator = None
        if any(isinstance(stage, PpoStage) and stage.style for stage in recipe.stages.values()):
            self.discriminator = MixedSequential(*MLP(size("style"), 1, config.discriminator_layers, "relu"))

    def advice(self, obs: TensorDict) -> Tensor:
        """The action of the stage's teacher, which is a bundle if it names one."""
        if "mentor" not in obs:
            return self.teacher(obs)
        left = obs["mentor"].isnan()
        return torch.where(left, self.teacher(obs), obs["mentor"]) if left.any() else obs["mentor"]

    def escort(self, actions: Tensor, obs: TensorDict, commands: Commands) -> Tensor:
        """Puts the teacher's actions in where it does the walking."""
        escorted = commands.escorted
        return torch.where(escorted[:, None], self.advice(obs), actions) if escorted.any() else actions
