"""What the robots earned, and how their episodes ended."""

import torch
from torch import Tensor

from surefoot_training.tasks.ground import Ground

_KEPT = 0.9  # of the outcomes at each report, so that the rates cover about ten


class Statistics:
    def __init__(self, rewards: list[str], ground: Ground) -> None:
        self._names, self._ground, self._ticks = rewards, ground, 0
        self._sums = torch.zeros(len(rewards) + 1, device=ground.kind.device)
        self._outcomes = self._sums.new_zeros(len(ground.kinds), 3)

    def add_tick(self, rewards: Tensor, diverged: Tensor) -> None:
        """`rewards` is (terms, envs)."""
        self._sums += torch.cat([rewards.mean(1), diverged.sum()[None]])
        self._ticks += 1

    def add_episodes(self, ids: Tensor, succeeded: Tensor, fell: Tensor, failed_otherwise: Tensor) -> None:
        outcome = torch.stack([succeeded, fell, failed_otherwise], 1)
        self._outcomes.index_add_(0, self._ground.kind[ids], outcome[ids].float())

    def report(self) -> dict[str, float]:
        *sums, diverged = self._sums.tolist()
        report = {f"reward/{name}": value / self._ticks for name, value in zip(self._names, sums, strict=True)}
        report |= {"episode/reward_rate": sum(sums) / self._ticks, "episode/diverged": diverged}
        for outcomes, (kind, levels) in zip(self._outcomes, self._ground.state_dict().items(), strict=True):
            if len(levels):
                report[f"level/{kind}"] = float(levels.float().mean())
            if (count := outcomes.sum()) > 0:
                report[f"success/{kind}"], report[f"falls/{kind}"] = (outcomes[:2] / count).tolist()
        self._outcomes *= _KEPT
        self._sums, self._ticks = torch.zeros_like(self._sums), 0
        return report
