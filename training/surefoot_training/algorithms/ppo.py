"""Reinforcement learning with rsl_rl's PPO, mirror augmentation and the motion prior."""

import math

import torch
from rsl_rl.algorithms import PPO
from rsl_rl.extensions import Symmetry
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict
from torch import Tensor

from surefoot_training import cluster
from surefoot_training.algorithms.optimizer import Optimizer
from surefoot_training.algorithms.style import MotionPrior
from surefoot_training.config import PpoStage
from surefoot_training.models.networks import Networks
from surefoot_training.tasks.env import WalkingEnv
from surefoot_training.tasks.symmetry import Mirror


class _Augmentation(Symmetry):
    def compute_loss(self, actor: object, batch: object, original_batch_size: int) -> Tensor:
        """rsl_rl runs the actor a second time only to log this."""
        return torch.zeros(())


class _CappedPPO(PPO):
    """rsl_rl lets the adaptive rate rise to 0.01, where these small networks collapse."""

    cap = math.inf

    @property
    def learning_rate(self) -> float:
        return min(self._rate, self.cap)

    @learning_rate.setter
    def learning_rate(self, rate: float) -> None:
        self._rate = min(rate, self.cap)


class PpoLearner:
    def __init__(self, stage: PpoStage, env: WalkingEnv, networks: Networks, augment: bool) -> None:
        self._stage, self._env, self._networks = stage, env, networks
        self._actor = networks.teacher if stage.learn == "teacher" else networks.policy
        learners = [networks.critic] if stage.learn == "critic" else [self._actor, networks.critic]
        seeing = [model for model in (self._actor, networks.critic) if model.encoder]
        augment = augment and not stage.keep_encoder  # features have no mirror image
        self._kept = [model for model in seeing if not augment and (stage.keep_encoder or model not in learners)]
        self._needs_images = self._kept != seeing
        self._features: dict[str, Tensor] = {}
        self._prior = None
        if stage.style and networks.discriminator:
            self._prior = MotionPrior(stage.style, networks.discriminator, env.spec, env.num_envs)
        self._obs = self._to_store(env.reset())
        storage = RolloutStorage("rl", env.num_envs, stage.steps, self._obs, [env.num_actions], str(env.device))
        self._ppo = _CappedPPO(
            self._actor,
            networks.critic,
            storage,
            num_learning_epochs=stage.epochs,
            num_mini_batches=min(stage.minibatches, env.num_envs * stage.steps),
            gamma=stage.gamma,
            lam=stage.lam,
            entropy_coef=stage.entropy,
            learning_rate=stage.learning_rate[0],
            desired_kl=None if stage.learn == "critic" else stage.kl,
            use_clipped_value_loss=False,
            device=str(env.device),
            multi_gpu_cfg={"global_rank": cluster.RANK, "world_size": cluster.SIZE} if cluster.SIZE > 1 else None,
        )
        if augment:
            self._ppo.symmetry = _Augmentation(env, Mirror(env.spec, env.device), use_data_augmentation=True)
        self.optimizer = Optimizer(learners, stage.learning_rate[0], muon=stage.optimizer == "muon")
        self._ppo.optimizer = self.optimizer
        if self._prior:
            self.optimizer.save_with(self._prior.optimizer)

    @torch.no_grad()
    def _to_store(self, obs: TensorDict) -> TensorDict:
        for model in self._kept:
            assert model.encoder is not None and self._env.camera is not None
            if model.features in self._features and not self._env.mirror_by_phase:
                ids = self._env.camera.renewed.nonzero()[:, 0]
                features = self._features[model.features].clone()
                if len(ids):
                    features[ids] = model.encoder(obs["depth"][ids])
            else:
                features = model.encoder(obs["depth"])
            obs[model.features] = self._features[model.features] = features
        return obs.exclude("style", *([] if self._needs_images else ["depth"]))

    def iterate(self, iteration: int, learning_rate: float) -> dict[str, float]:
        self.begin(iteration, learning_rate)
        with torch.no_grad():
            for _ in range(self._stage.steps):
                self.record(*self._env.step(self.act()))
        return self.learn()

    # An iteration's parts, which Isaac Lab's runner calls by itself.

    def begin(self, iteration: int, learning_rate: float) -> None:
        if iteration == 0 and self._stage.noise:
            self._actor.distribution.log_std_param.data.fill_(math.log(self._stage.noise))
        self._ppo.cap = learning_rate
        self._ppo.learning_rate = self.optimizer.param_groups[0]["lr"]
        self.optimizer.set_rate(self._ppo.learning_rate)

    def act(self) -> Tensor:
        return self._networks.escort(self._ppo.act(self._obs), self._obs, self._env.commands)

    def record(self, obs: TensorDict, rewards: Tensor, dones: Tensor, extras: dict[str, Tensor]) -> None:
        if self._prior:
            rewards = rewards + self._prior.reward(obs["style"], dones)
        self._obs = self._to_store(obs)
        self._ppo.process_env_step(self._obs, rewards, dones, extras)

    def learn(self) -> dict[str, float]:
        with torch.no_grad():
            self._ppo.compute_returns(self._obs)
        losses = self._ppo.update()
        return (self._prior.update() if self._prior else {}) | {
            "loss/value": losses["value"],
            "loss/surrogate": losses["surrogate"],
            "learning/rate": self._ppo.learning_rate,
            "learning/noise": float(self._actor.distribution.log_std_param.detach().exp().mean()),
        }
