"""Supervised stages: DAgger from the teacher, and fitting the velocity network."""

import math

import torch
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot_training.algorithms.optimizer import Optimizer
from surefoot_training.config import ReplayStage
from surefoot_training.models.estimator import huber_gaussian_loss
from surefoot_training.models.networks import Networks
from surefoot_training.models.student import Student
from surefoot_training.tasks.env import WalkingEnv


def cloning_loss(actions: Tensor, advice: Tensor) -> Tensor:
    return nn.functional.huber_loss(actions, advice, reduction="none", delta=0.5)


class ReplayBuffer:
    """The most recent samples. rsl_rl's distillation uses each sample once, and a CPU cannot afford that."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._added = capacity, 0
        self._data: dict[str, Tensor] = {}

    def add(self, samples: dict[str, Tensor]) -> None:
        for name, values in samples.items():
            if name not in self._data:
                self._data[name] = values.new_empty(self._capacity, *values.shape[1:])
            rows = (self._added + torch.arange(len(values), device=values.device)) % self._capacity
            self._data[name].index_copy_(0, rows, values)
        self._added += len(values)

    def sample(self, count: int) -> dict[str, Tensor]:
        rows = torch.randint(min(self._added, self._capacity), (count,))
        return {name: values.index_select(0, rows.to(values.device)) for name, values in self._data.items()}


class ReplayLearner:
    """The policy drives. What should have come out for each state is kept, and learned from at random."""

    kernels = False  # Muon also takes those of convolutions

    def __init__(self, stage: ReplayStage, env: WalkingEnv, networks: Networks, network: nn.Module) -> None:
        self._stage, self._env, self._networks, self._network = stage, env, networks, network
        self._buffer = ReplayBuffer(math.ceil(stage.buffer / env.num_envs) * env.num_envs)
        self._obs = env.reset()
        if isinstance(networks.policy, Student):
            networks.policy.start(env.num_envs)
        self.optimizer = Optimizer([network], stage.learning_rate[0], weight_decay=0.01, kernels=self.kernels)

    def driver(self, obs: TensorDict) -> Tensor:
        return (self._networks.policy if "policy" in obs else self._networks.teacher)(obs)

    def samples(self, obs: TensorDict) -> dict[str, Tensor]:
        raise NotImplementedError

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        raise NotImplementedError

    def iterate(self, iteration: int, learning_rate: float) -> dict[str, float]:
        stage, networks = self._stage, self._networks
        driver = networks.advice if iteration < stage.teacher_drives else self.driver
        with torch.no_grad():
            for _ in range(stage.steps):
                self._buffer.add(self.samples(self._obs))
                self._obs = self._env.step(networks.escort(driver(self._obs), self._obs, self._env.commands))[0]
        self.optimizer.set_rate(learning_rate)
        total = torch.zeros((), device=self._env.device)
        for _ in range(stage.batches):
            loss = self.loss(self._buffer.sample(stage.batch))
            self.optimizer.descend(loss)
            total += loss.detach()
        return {f"loss/{stage.learn}": float(total) / stage.batches, "learning/rate": learning_rate}


class ImitationLearner(ReplayLearner):
    def __init__(self, stage: ReplayStage, env: WalkingEnv, networks: Networks) -> None:
        super().__init__(stage, env, networks, networks.policy)

    def samples(self, obs: TensorDict) -> dict[str, Tensor]:
        policy = self._networks.policy
        if self._stage.keep_encoder and policy.encoder:
            obs[policy.features] = policy.encoder(obs.pop("depth"))
        seen = {group: obs[group] for group in (*policy.groups, policy.features) if group in obs}
        return seen | {"action": self._networks.advice(obs), "own": ~self._env.commands.escorted}

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        policy = self._networks.policy
        loss = (cloning_loss(policy(batch), batch["action"]) * batch["own"][:, None]).mean()
        return loss + policy.encoder.own_loss(batch["depth"]) if policy.encoder and "depth" in batch else loss


class ApprenticeLearner(ReplayLearner):
    """A bundle holds no teacher. This makes one from it, which PPO then trains faster than it could the policy."""

    def __init__(self, stage: ReplayStage, env: WalkingEnv, networks: Networks) -> None:
        super().__init__(stage, env, networks, networks.teacher)

    def samples(self, obs: TensorDict) -> dict[str, Tensor]:
        return {group: obs[group] for group in self._networks.teacher.groups} | {"action": self._networks.advice(obs)}

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        return cloning_loss(self._network(batch), batch["action"]).mean()


class EstimatorLearner(ReplayLearner):
    def __init__(self, stage: ReplayStage, env: WalkingEnv, networks: Networks) -> None:
        assert networks.estimator is not None
        super().__init__(stage, env, networks, networks.estimator)

    def samples(self, obs: TensorDict) -> dict[str, Tensor]:
        return {group: obs[group] for group in ("estimator", "velocity")}

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        mean, variance = self._network(batch["estimator"])
        return huber_gaussian_loss(mean, variance, batch["velocity"])


REPLAY_LEARNERS = {"imitation": ImitationLearner, "apprentice": ApprenticeLearner, "estimator": EstimatorLearner}
