"""The task as an Isaac Lab environment, and the learner as an algorithm for rsl_rl's runner."""

import time
from pathlib import Path
from typing import Any

import torch
from isaaclab.envs import DirectRLEnv
from tensordict import TensorDict
from torch import Tensor

from surefoot.errors import SurefootError
from surefoot_training import cluster
from surefoot_training.algorithms.ppo import PpoLearner
from surefoot_training.checkpoint import Checkpoint
from surefoot_training.recipe import load_recipe
from surefoot_training.simulators.isaaclab import IsaacLabSimulator
from surefoot_training.trainer import Trainer


class RecipeEnv(DirectRLEnv):
    """The task steps and resets its own scene, so little of the base class is used but its type."""

    def __init__(self, cfg: Any, render_mode: str | None = None, **_entry_points: str) -> None:
        recipe = load_recipe(cfg.recipe, [f"seed={(cfg.seed or 0) % 2**32}"], {"envs": cfg.scene.num_envs})
        if [stage.learn for stage in recipe.stages.values()] != ["policy"]:
            raise SurefootError(f"{cfg.recipe} is not one `policy` stage. Use: surefoot train --sim isaaclab")
        if torch.device(cfg.sim.device) != IsaacLabSimulator.device:
            raise SurefootError(f"pass --device {IsaacLabSimulator.device}. CUDA_VISIBLE_DEVICES chooses among GPUs.")
        (self.stage,), self.cfg, self.render_mode = recipe.stages, cfg, render_mode
        self.trainer = Trainer(recipe, Path(cfg.log_dir or f"runs/{recipe.name}"), "isaaclab")
        self.task = self.trainer.make_env(self.stage, recipe.seed)
        assert isinstance(self.task.simulator, IsaacLabSimulator)
        self.sim, self.scene = self.task.simulator.sim, self.task.simulator.scene
        cfg.observation_space, cfg.action_space = (
            self.task.spec.size(self.task.spec.observations),
            self.task.num_actions,
        )
        self._configure_gym_env_spaces()
        self.episode_length_buf = torch.zeros(self.num_envs, dtype=torch.long, device=self.device)

    def reset(self, seed: int | None = None, options: object = None) -> tuple[dict[str, Tensor], dict[str, Any]]:
        if seed is not None:
            torch.manual_seed(seed)
        self.obs_buf = dict(self.task.reset())
        return self.obs_buf, {}

    def step(self, action: Tensor) -> tuple[dict[str, Tensor], Tensor, Tensor, Tensor, dict[str, Any]]:
        obs, rewards, done, extras = self.task.step(action)
        self.obs_buf, self.episode_length_buf = dict(obs), (self.episode_length_buf + 1) * ~done
        return self.obs_buf, rewards, done & ~extras["time_outs"], extras["time_outs"], {}

    def close(self) -> None:
        self.sim.clear_instance()


class RecipeAlgorithm:
    """It also keeps a Surefoot checkpoint in the log folder, for `export`."""

    def __init__(self, env: RecipeEnv, steps: int) -> None:
        self._env, self._trainer, self._stage = env, env.trainer, env.trainer.recipe.stages[env.stage]
        if steps != self._stage.steps:
            raise SurefootError(
                f"the recipe takes {self._stage.steps} steps an iteration. Set agent.num_steps_per_env."
            )
        self._trainer.networks.to(env.device)
        self._start(0)

    def _start(self, iteration: int) -> None:
        learner = self._trainer.make_learner(self._env.stage, self._env.task)
        assert isinstance(learner, PpoLearner)
        self._learner, self._iteration, self._saved_s = learner, iteration, time.monotonic()
        learner.begin(iteration, self._stage.rate_at(iteration))

    @classmethod
    def construct_algorithm(cls, _obs: TensorDict, env: Any, cfg: dict[str, Any], _device: str) -> "RecipeAlgorithm":
        return cls(env.unwrapped, cfg["num_steps_per_env"])

    def train_mode(self) -> None:
        self._trainer.networks.train()

    def broadcast_parameters(self) -> None:
        networks = self._trainer.networks
        networks.load_state_dict(
            cluster.from_leader({key: value.cpu() for key, value in networks.state_dict().items()})
        )

    def get_policy(self) -> Any:
        return self._trainer.networks.policy

    def act(self, _obs: TensorDict) -> Tensor:
        return self._learner.act()

    def process_env_step(self, obs: TensorDict, rewards: Tensor, dones: Tensor, extras: dict[str, Tensor]) -> None:
        self._learner.record(obs, rewards, dones.bool(), extras)

    def compute_returns(self, _obs: TensorDict) -> None:
        """`update` does."""

    def update(self) -> dict[str, float]:
        figures = self._trainer.review(self._env.stage, self._iteration, self._learner.learn(), self._env.task)
        self._iteration, self.learning_rate = self._iteration + 1, figures["learning/rate"]
        self._learner.begin(self._iteration, self._stage.rate_at(self._iteration))
        return figures

    def save(self) -> dict[str, Any]:
        elapsed_s, self._saved_s = time.monotonic() - self._saved_s, time.monotonic()
        self._trainer.save_stage(self._env.stage, self._iteration, elapsed_s, self._learner, self._env.task)
        return {"surefoot": vars(self._trainer.checkpoint)}

    def load(self, saved: dict[str, Any], _parts: object, _strict: bool) -> bool:
        checkpoint = Checkpoint(**saved["surefoot"])
        self._trainer.resume(checkpoint)
        self._env.task.ground.load_state_dict(checkpoint.curriculum)
        self._start(checkpoint.iterations[self._env.stage])
        return True
