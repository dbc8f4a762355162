"""The teacher, the critics and the policy that ships, as rsl_rl models."""

from collections.abc import Mapping
from typing import Any

import torch
from rsl_rl.models import MLPModel
from rsl_rl.modules import MLP
from tensordict import TensorDict
from torch import Tensor

from surefoot.policy.spec import PolicySpec
from surefoot_training.config import PolicyConfig
from surefoot_training.models.encoders import ENCODERS
from surefoot_training.models.experts import Experts
from surefoot_training.models.precision import MixedSequential

INITIAL_NOISE = 0.6


class Model(MLPModel):
    """Observation groups, joined with depth features if `seeing` has a camera. With no `actions` it is a critic."""

    mlp: Any

    def __init__(
        self,
        sizes: Mapping[str, int],
        actions: int | None,
        layers: tuple[int, ...],
        config: PolicyConfig,
        seeing: PolicySpec | None = None,
        experts: int = 1,
    ) -> None:
        encoder, camera = ENCODERS[config.encoder], seeing and seeing.camera
        self._inputs = sum(sizes.values()) + (encoder.features if camera else 0)
        obs = TensorDict({group: torch.zeros(1, size) for group, size in sizes.items()}, batch_size=[1])
        noise = {"class_name": "GaussianDistribution", "init_std": INITIAL_NOISE, "std_type": "log"}
        shape = actions or 1, layers, config.activation
        super().__init__(obs, {"all": list(sizes)}, "all", *shape, distribution_cfg=noise if actions else None)
        self.encoder = encoder(seeing, config) if seeing and camera else None
        others = (MLP(self._inputs, *shape) for _ in range(experts - 1))
        heads = [MixedSequential(*mlp) for mlp in (self.mlp, *others)]
        for head in heads if actions else ():
            head.get_parameter(f"{len(head) - 1}.weight").data *= 0.1
            head.get_parameter(f"{len(head) - 1}.bias").data.zero_()
        self.mlp = Experts(heads, self._inputs, config.gate_layers, config.activation) if experts > 1 else heads[0]
        self.groups = (*sizes, *(["depth"] if camera else []))
        self.features = "features" if actions else "critic_features"  # the group that holds them, if they are kept

    def _get_latent_dim(self) -> int:
        return self._inputs

    def get_latent(self, obs: Any, masks: Tensor | None = None, hidden_state: object = None) -> Tensor:
        parts = [obs[group] for group in self.obs_groups]
        if self.encoder:
            parts.append(obs[self.features] if self.features in obs else self.encoder(obs["depth"]))
        return torch.cat(parts, 1) if len(parts) > 1 else parts[0]
