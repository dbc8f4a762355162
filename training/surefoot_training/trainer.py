"""Runs a recipe's stages in order, with progress, logs and checkpoints."""

import fcntl
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import takewhile
from pathlib import Path

import torch
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from surefoot.errors import SurefootError
from surefoot.policy.bundle import Bundle, load_bundle
from surefoot.robots.state import TICK_S
from surefoot_training import cluster
from surefoot_training.algorithms.held import HeldImitation, shares_frames
from surefoot_training.algorithms.ppo import PpoLearner
from surefoot_training.algorithms.replay import REPLAY_LEARNERS, ReplayLearner
from surefoot_training.algorithms.sequences import GatedPpo, SequenceImitation
from surefoot_training.checkpoint import FILE, Checkpoint
from surefoot_training.checks import check_recipe
from surefoot_training.config import PpoStage, Recipe, ReplayStage
from surefoot_training.models.networks import Networks
from surefoot_training.origin import lent_encoder, start_from
from surefoot_training.recipe import policy_spec, stage_tasks
from surefoot_training.simulators import load_simulator
from surefoot_training.tasks.env import WalkingEnv

SAVE_EVERY_S = 30.0
_OF_THE_TEACHER = ("teacher", "apprentice")
Learner = PpoLearner | ReplayLearner | GatedPpo | SequenceImitation


class Trainer:
    """Continues the run in `run`, if there is one. A new one starts from `origin`, the recipe's own, or nothing."""

    def __init__(self, recipe: Recipe, run: Path, simulator: str = "mujoco", origin: Bundle | None = None) -> None:
        self.recipe, self.run = recipe, run
        self.spec, self.tasks = policy_spec(recipe), stage_tasks(recipe)
        self.last_figures: dict[str, float] = {}
        check_recipe(recipe)
        self.simulator = load_simulator(simulator)
        torch.manual_seed(recipe.seed)
        self.networks = Networks(self.spec, recipe)
        encoder = self.networks.policy.encoder
        self._lent = {
            name: lent_encoder(load_bundle(stage.teacher), self.spec, encoder)
            for name, stage in recipe.stages.items()
            if isinstance(stage, ReplayStage) and stage.teacher and stage.keep_encoder and encoder
        }
        self.checkpoint = Checkpoint(recipe.model_dump(mode="json"))
        if cluster.LEADS and (run / FILE).exists():
            self.resume(Checkpoint.load(run), origin)
        elif cluster.LEADS and (first := origin or (load_bundle(recipe.origin) if recipe.origin else None)):
            self.checkpoint = start_from(first, recipe, self.spec, self.networks)

    def resume(self, saved: Checkpoint, origin: Bundle | None = None) -> None:
        """Stages may be lengthened or added. What has been trained must still be what the recipe says."""
        old, new = Recipe.model_validate(saved.recipe), self.recipe
        changed = [key for key in ("robot", "seed", "task") if getattr(old, key) != getattr(new, key)]
        if old.policy.model_copy(update={"limits": new.policy.limits}) != new.policy:
            changed.append("policy")
        if origin and origin.hash != saved.origin.get("hash"):
            changed.append("--from")
        for index, (name, done) in enumerate(saved.iterations.items()):
            stage = new.stages.get(name)
            same = stage and old.stages[name].model_copy(update={"iterations": stage.iterations}) == stage
            fits = stage and (
                stage.iterations >= done if index == len(saved.iterations) - 1 else stage.iterations == done
            )
            if not (same and fits and list(new.stages).index(name) == index):
                changed.append(f"stages.{name}")
        if changed:
            raise SurefootError(
                f"{self.run} holds a run with other settings ({', '.join(changed)}). "
                "Name another folder with --run, or delete that one."
            )
        # Not strict: a stage that was added may bring a network of its own.
        self.networks.load_state_dict(saved.networks, strict=False)
        saved.recipe = self.checkpoint.recipe
        self.checkpoint = saved

    def train(self) -> None:
        with self._locked() if cluster.LEADS else nullcontext(), cluster.joined(self.simulator.device):
            self.checkpoint, weights = cluster.from_leader((self.checkpoint, self.networks.state_dict()))
            self.networks.load_state_dict(weights)
            self.networks.to(self.simulator.device)
            for number, (name, stage) in enumerate(self.recipe.stages.items()):
                if self.checkpoint.iterations.get(name, 0) < stage.iterations:
                    self._train_stage(number, name, stage)
            self._save()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.run.mkdir(parents=True, exist_ok=True)
        with (self.run / "busy").open("w") as busy:
            try:
                fcntl.flock(busy, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise SurefootError(f"another process is training in {self.run}") from None
            yield

    def _learned_before(self, name: str) -> set[str]:
        earlier = takewhile(lambda item: item[0] != name, self.recipe.stages.items())
        origin = self.checkpoint.origin
        inherited = {"policy", *["estimator"] * origin["estimator"]} if origin else set()
        return inherited | {stage.learn for _, stage in earlier}

    def _groups(self, name: str) -> set[str]:
        """The observations that a stage needs."""
        stage, networks = self.recipe.stages[name], self.networks
        learned = self._learned_before(name) | {stage.learn}
        has_policy = stage.learn not in _OF_THE_TEACHER and (
            stage.learn != "estimator" or learned & {"policy", "imitation"}
        )
        groups = {*(networks.policy if has_policy else networks.teacher).groups}
        if has_policy and self.spec.uses_velocity and "estimator" in learned:
            groups |= {"estimator"}
        if isinstance(stage, PpoStage):
            groups |= {*networks.critic.groups, *(["style"] if stage.style else [])}
        elif stage.heights:
            groups |= {"map"}
        if stage.learn == "estimator":
            groups |= {"estimator", "velocity"}
        advised = isinstance(stage, ReplayStage) or self.tasks[name].commands.escort or self.recipe.policy.memory
        return groups | ({*networks.teacher.groups} if advised else set())

    def make_env(self, name: str, seed: int) -> WalkingEnv:
        stage, policy, groups = self.recipe.stages[name], self.recipe.policy, self._groups(name)
        torch.manual_seed(seed)
        env = WalkingEnv(
            self.spec,
            self.tasks[name],
            stage.envs,
            groups,
            self.simulator,
            seed,
            policy.camera.render_every if policy.camera else 1,
            policy.symmetry == "phase",
            load_bundle(stage.teacher) if isinstance(stage, ReplayStage) and stage.teacher else None,
            round(1 / (policy.height_map_hz or 50) / TICK_S),
            self.networks.estimator if self.spec.uses_velocity and {"policy", "estimator"} <= groups else None,
            stage.except_on if isinstance(stage, ReplayStage) else (),
        )
        env.ground.load_state_dict(self.checkpoint.curriculum)
        return env

    def make_learner(self, name: str, env: WalkingEnv) -> Learner:
        stage = self.recipe.stages[name]
        if name in self._lent:
            self.networks.policy.get_submodule("encoder").load_state_dict(self._lent[name])
        learner: Learner
        if self.recipe.policy.memory and stage.learn not in (*_OF_THE_TEACHER, "estimator"):
            gated = isinstance(stage, PpoStage)
            learner = (GatedPpo if gated else SequenceImitation)(stage, env, self.networks)  # type: ignore[arg-type]
        elif isinstance(stage, PpoStage):
            learner = PpoLearner(stage, env, self.networks, self.recipe.policy.symmetry == "augment")
        elif shares_frames(stage, self.recipe.policy):
            learner = HeldImitation(stage, env, self.networks, self.recipe.policy.symmetry == "augment")
        else:
            learner = REPLAY_LEARNERS[stage.learn](stage, env, self.networks)
        if name in self.checkpoint.iterations and self.checkpoint.optimizer:
            learner.optimizer.load_state_dict(self.checkpoint.optimizer)
        return learner

    def _train_stage(self, number: int, name: str, stage: PpoStage | ReplayStage) -> None:
        first, last_save = self.checkpoint.iterations.get(name, 0), time.monotonic()
        env = self.make_env(name, (hash((self.recipe.seed, number, first)) + cluster.RANK) % 2**32)
        learner, title = self.make_learner(name, env), f"{name} ({number + 1}/{len(self.recipe.stages)})"
        bar = tqdm(
            None, title, stage.iterations, initial=first, mininterval=2, smoothing=0.05, disable=not cluster.LEADS
        )
        writer = SummaryWriter(self.run / name, purge_step=first, flush_secs=10) if cluster.LEADS else nullcontext()
        with bar, writer as log:
            for iteration in range(first, stage.iterations):
                figures = self.review(name, iteration, learner.iterate(iteration, stage.rate_at(iteration)), env)
                if log:
                    for key, value in figures.items():
                        log.add_scalar(key, value, iteration)
                bar.set_postfix(
                    reward=figures["episode/reward_rate"], level=float(env.ground.level.float().mean()), refresh=False
                )
                bar.update()
                now = time.monotonic()
                if now - last_save > SAVE_EVERY_S or iteration + 1 == stage.iterations:
                    self.save_stage(name, iteration + 1, now - last_save, learner, env)
                    last_save = now
        if not cluster.agree(self.networks):
            raise SurefootError(f"the processes ended stage {name} with different weights. The first one's are kept.")

    def review(self, name: str, iteration: int, losses: dict[str, float], env: WalkingEnv) -> dict[str, float]:
        """After each iteration. Returns its figures."""
        self.last_figures = figures = losses | env.report()
        if not all(math.isfinite(value) for value in figures.values()):
            raise SurefootError(f"stage {name} diverged at iteration {iteration}. The last checkpoint is kept.")
        # Each input's usual extremes: the mean over recent iterations of a batch's least and greatest.
        for group, history in env.histories.items():
            seen = torch.stack(history.newest.aminmax(dim=0)).cpu()
            self.checkpoint.ranges[group] = self.checkpoint.ranges.get(group, seen).lerp(seen, 0.02)
        return figures

    def save_stage(self, name: str, done: int, more_s: float, learner: Learner, env: WalkingEnv) -> None:
        checkpoint = self.checkpoint
        checkpoint.iterations[name], checkpoint.seconds[name] = done, checkpoint.seconds.get(name, 0.0) + more_s
        checkpoint.processes |= {name: cluster.SIZE} if cluster.SIZE > 1 else {}
        checkpoint.optimizer = learner.optimizer.state_dict()
        checkpoint.curriculum |= env.ground.state_dict()
        self._save()

    def _save(self) -> None:
        self.checkpoint.networks = self.networks.state_dict()
        if not all(weights.isfinite().all() for weights in self.checkpoint.networks.values()):
            raise SurefootError("training diverged. The last checkpoint is kept.")
        if cluster.LEADS:
            self.checkpoint.save(self.run)
