"""Training a student that has a memory: DAgger over sequences, and REAL's gating of PPO against cloning."""

import math
from collections.abc import Callable, Mapping

import torch
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot_training import cluster
from surefoot_training.algorithms.optimizer import Optimizer
from surefoot_training.algorithms.replay import ReplayBuffer, cloning_loss
from surefoot_training.config import Gate, PpoStage, ReplayStage
from surefoot_training.models.networks import Networks
from surefoot_training.models.student import Student
from surefoot_training.tasks.env import WalkingEnv

TERRAIN_WEIGHT = 0.3
CLIP = 0.2
_RATE_STEP, _LOWEST_RATE = 1.5, 1e-6
Sequences = dict[str, Tensor]  # (n, ticks, ...), and the student's state before them


def ppo_share(gate: Gate | None, actions: Tensor, advice: Tensor) -> Tensor:
    """REAL, equation 11, for each sample."""
    apart = (actions - advice).detach().norm(dim=-1)
    return torch.sigmoid(gate.sharpness * (gate.threshold - apart)) if gate else torch.ones_like(apart)


class SequenceLearner:
    """Each sequence is kept with the state that it began from, so the student learns on memories of any age."""

    def __init__(self, env: WalkingEnv, networks: Networks) -> None:
        assert isinstance(networks.policy, Student)
        self._env, self._networks, self._student = env, networks, networks.policy
        self._obs = env.reset()
        self._student.start(env.num_envs)

    @torch.no_grad()
    def _collect(self, ticks: int, drive: Callable[[Tensor, Tensor], dict[str, Tensor]]) -> Sequences:
        """`drive` takes the student's actions and the teacher's, and returns the `action` and whatever else to keep."""
        student, env, rows = self._student, self._env, []
        before = {f"state{index}": part for index, part in enumerate(student.state)}
        for _ in range(ticks):
            obs, advice = self._obs, self._networks.advice(self._obs)
            row = {group: obs[group] for group in student.groups} | drive(student(obs), advice)
            row |= {"advice": advice, "scan": obs["teacher"][:, -student.terrain.out_features :].half()}
            self._obs, reward, done, extras = env.step(self._networks.escort(row["action"], obs, env.commands))
            rows.append(row | {"reward": reward, "done": done, "time_out": extras["time_outs"]})
        return {name: torch.stack([row[name] for row in rows], 1) for name in rows[0]} | before

    def _replay(self, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Returns the student's actions, and how badly it recalls the ground about it."""
        state = tuple(batch[f"state{index}"] for index in range(len(self._student.state)))
        actions, tokens, _ = self._student.sequence(batch, state)
        return actions, nn.functional.huber_loss(self._student.terrain(tokens), batch["scan"].float(), delta=0.3)


class SequenceImitation(SequenceLearner):
    def __init__(self, stage: ReplayStage, env: WalkingEnv, networks: Networks) -> None:
        super().__init__(env, networks)
        self._stage = stage
        self._buffer = ReplayBuffer(math.ceil(stage.buffer / stage.steps / env.num_envs) * env.num_envs)
        self.optimizer = Optimizer([self._student], stage.learning_rate[0], weight_decay=0.01)

    def iterate(self, iteration: int, learning_rate: float) -> dict[str, float]:
        stage, taught = self._stage, iteration < self._stage.teacher_drives
        self._buffer.add(self._collect(stage.steps, lambda own, advice: {"action": advice if taught else own}))
        self.optimizer.set_rate(learning_rate)
        totals = torch.zeros(2, device=self._env.device)
        for _ in range(stage.batches):
            batch = self._buffer.sample(math.ceil(stage.batch / stage.steps))
            actions, terrain = self._replay(batch)
            cloning = cloning_loss(actions, batch["advice"]).mean()
            self.optimizer.descend(cloning + TERRAIN_WEIGHT * terrain)
            totals += torch.stack([cloning, terrain]).detach() / stage.batches
        return dict(zip(("loss/imitation", "loss/terrain"), totals.tolist(), strict=True)) | {
            "learning/rate": learning_rate
        }


class GatedPpo(SequenceLearner):
    """rsl_rl's PPO has one loss for a whole batch, and equation 12 needs a weight for each sample."""

    def __init__(self, stage: PpoStage, env: WalkingEnv, networks: Networks) -> None:
        super().__init__(env, networks)
        self._stage, self._critic, self._noise = stage, networks.critic, self._student.distribution
        learners = [self._critic] if stage.learn == "critic" else [self._student, self._critic]
        self.optimizer = Optimizer(learners, stage.learning_rate[0], muon=stage.optimizer == "muon")

    def _explore(self, mean: Tensor, _advice: Tensor) -> dict[str, Tensor]:
        self._noise.update(mean)
        action, seen = self._noise.sample(), {group: self._obs[group] for group in self._critic.groups}
        chance = {"mean": mean, "std": self._noise.std, "log_prob": self._noise.log_prob(action)}
        return seen | chance | {"action": action, "value": self._critic(self._obs)[:, 0]}

    @torch.no_grad()
    def _advantages(self, rollout: Sequences) -> Tensor:
        stage, value, goes_on = self._stage, rollout["value"], ~rollout["done"]
        following = torch.cat([value[:, 1:], self._critic(self._obs)], 1) * goes_on + value * rollout["time_out"]
        advantages = rollout["reward"] + stage.gamma * following - value
        for tick in reversed(range(stage.steps - 1)):
            advantages[:, tick] += stage.gamma * stage.lam * goes_on[:, tick] * advantages[:, tick + 1]
        return advantages

    def _actor_loss(self, batch: Sequences, cap: float) -> tuple[Tensor, Tensor]:
        """Returns it, and PPO's mean share."""
        stage, noise = self._stage, self._noise
        mean, terrain = self._replay(batch)
        noise.update(mean)
        kl = cluster.mean(noise.kl_divergence((batch["mean"], batch["std"]), noise.params).mean().detach())
        rate = self.optimizer.param_groups[0]["lr"] * _RATE_STEP ** (int(kl < stage.kl / 2) - int(kl > 2 * stage.kl))
        self.optimizer.set_rate(min(max(rate, _LOWEST_RATE), cap))
        ratio, advantage = (noise.log_prob(batch["action"]) - batch["log_prob"]).exp(), batch["advantage"]
        ppo = -torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage) - stage.entropy * noise.entropy
        share, cloning = ppo_share(stage.gate, mean, batch["advice"]), (mean - batch["advice"]).norm(dim=-1)
        return (share * ppo + (1 - share) * cloning).mean() + TERRAIN_WEIGHT * terrain, share.mean()  # equation 12

    def iterate(self, iteration: int, learning_rate: float) -> dict[str, float]:
        stage, envs = self._stage, self._env.num_envs
        if iteration == 0 and stage.noise:
            self._noise.log_std_param.data.fill_(math.log(stage.noise))
        rollout = self._collect(stage.steps, self._explore)
        advantages = self._advantages(rollout)
        rollout["return"] = advantages + rollout["value"]
        rollout["advantage"] = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)
        figures = []
        for _ in range(stage.epochs):
            for rows in torch.randperm(envs, device=self._env.device).tensor_split(min(stage.minibatches, envs)):
                batch = {name: values[rows] for name, values in rollout.items()}
                seen = TensorDict({group: batch[group].flatten(0, 1) for group in self._critic.groups})
                value = (self._critic(seen)[:, 0] - batch["return"].flatten()).square().mean()
                actor, share = self._actor_loss(batch, learning_rate) if stage.learn == "policy" else (0 * value,) * 2
                self.optimizer.descend(actor + value)
                figures.append(torch.stack([value, actor, share]).detach())
        names = "loss/value", "loss/actor", "learning/ppo_share"
        return dict(zip(names, torch.stack(figures).mean(0).tolist(), strict=True)) | {
            "learning/rate": self.optimizer.param_groups[0]["lr"],
            "learning/noise": float(self._noise.log_std_param.detach().exp().mean()),
        }
