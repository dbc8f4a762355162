"""DAgger for a policy that is shown the same frames for several ticks, which then share one pass of the encoder."""

import math

import torch
from tensordict import TensorDict
from torch import Tensor, nn

from surefoot_training.algorithms.replay import ReplayLearner, cloning_loss
from surefoot_training.config import PolicyConfig, ReplayStage
from surefoot_training.models.networks import Networks
from surefoot_training.models.policy import Model
from surefoot_training.tasks.env import WalkingEnv
from surefoot_training.tasks.random import chance
from surefoot_training.tasks.symmetry import Mirror


def shares_frames(stage: ReplayStage, policy: PolicyConfig) -> bool:
    """`phase` symmetry would mirror the frames while they are held."""
    plain = policy.experts == 1 and policy.symmetry != "phase" and not (policy.memory or policy.height_map_hz)
    holds = policy.camera is not None and policy.camera.hold > 1
    return stage.learn == "imitation" and not stage.keep_encoder and plain and holds


class HeldImitation(ReplayLearner):
    """A sample is a stack of frames, with all the ticks that saw it."""

    kernels = True

    def __init__(self, stage: ReplayStage, env: WalkingEnv, networks: Networks, augment: bool) -> None:
        assert env.spec.camera is not None and networks.policy.encoder is not None
        self._hold, self._encoder = env.spec.camera.hold, networks.policy.encoder
        counts = {name: math.ceil(getattr(stage, name) / self._hold) for name in ("buffer", "batch")}
        learning = nn.ModuleList([networks.policy, *filter(None, [networks.surveyor])])
        super().__init__(stage.model_copy(update=counts), env, networks, learning)
        self._mirror = Mirror(env.spec, env.device) if augment else None
        self._all = torch.arange(env.num_envs, device=env.device)
        self._ticks = torch.zeros_like(self._all)
        self._features = torch.zeros(env.num_envs, self._encoder.features, device=env.device)
        self._depth = self._obs["depth"].clone()
        self._open: dict[str, Tensor] = {}

    def driver(self, obs: TensorDict) -> Tensor:
        return self._networks.policy({**obs, "features": self._features})

    def samples(self, obs: TensorDict) -> dict[str, Tensor]:
        """Those that this tick's new frames have closed."""
        assert self._env.camera is not None
        tick = {"policy": obs["policy"], "action": self._networks.advice(obs), "own": ~self._env.commands.escorted}
        tick |= {"map": obs["map"]} if self._stage.heights else {}
        if not self._open:
            self._open = {name: now.new_zeros(len(now), self._hold, *now.shape[1:]) for name, now in tick.items()}
        ids = self._env.camera.renewed.nonzero()[:, 0]
        closing = ids[self._ticks[ids] > 0]
        closed = {name: values[closing] for name, values in (*self._open.items(), ("depth", self._depth))}
        if len(ids):
            self._depth[ids], self._ticks[ids], self._open["own"][ids] = obs["depth"][ids], 0, False
            self._features[ids] = self._encoder(self._depth[ids])
        for name, now in tick.items():
            self._open[name][self._all, self._ticks] = now
        self._ticks += 1
        return closed

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        depth, networks, policy = batch.pop("depth"), self._networks, self._networks.policy
        assert isinstance(policy, Model)
        ticks = {name: values.flatten(0, 1) for name, values in batch.items()}
        if mirror := self._mirror:
            rows = chance(depth[:, 0, 0, 0], 0.5)
            depth, rows = mirror.flip_rows("depth", depth, rows), rows.repeat_interleave(self._hold)
            ticks = {name: mirror.flip_rows(name, values, rows) for name, values in ticks.items()}
        features = self._encoder(depth).repeat_interleave(self._hold, 0)
        latent = policy.get_latent(ticks | {"features": features})
        *layers, last = policy.mlp
        hidden = nn.Sequential(*layers)(latent)
        errors = cloning_loss(last(hidden), ticks["action"]).mean(1)
        if networks.surveyor and self._stage.heights:
            errors = errors + self._stage.heights * (networks.surveyor(hidden) - ticks["map"]).square().mean(1)
        return (errors * ticks["own"]).mean() + self._encoder.own_loss(depth)
