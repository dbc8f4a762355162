"""What training spends its time on."""

import json
import subprocess
import sys
import time
from pathlib import Path

import mujoco
import numpy as np
import torch

from benchmarks.speed.figure import Figure, compare, median_ms
from surefoot.errors import SurefootError
from surefoot.perception.depth import policy_intrinsics
from surefoot.sim.conditions import Condition
from surefoot.sim.world import World
from surefoot.terrain.course import Course
from surefoot_training.recipe import load_recipe
from surefoot_training.tasks.env import WalkingEnv
from surefoot_training.trainer import Trainer

ISAAC_LAB_STEPS_S = 362.0  # of a plain G1 task of Isaac Lab's own, on a CPU like the one that our figures are from
_ENVS = 256


def _env(simulator: str, stage: str) -> WalkingEnv:
    changes = ["task.terrain={levels: 3, variants: 1}", f"stages.{stage}.task.body=full"]
    env = Trainer(load_recipe("g1-quick", changes, {"envs": _ENVS}), Path("/nonexistent"), simulator).make_env(stage, 0)
    env.reset()
    return env


def raycast() -> dict[str, Figure]:
    env, rng = _env("mujoco", "see"), np.random.default_rng(0)
    assert env.camera is not None and env.spec.camera is not None
    camera, ids, state, worlds = env.camera, torch.arange(_ENVS), env.motion.state, []
    for index in ids[::8].tolist():  # a model each is slow to build, so the baseline goes round fewer
        start = (*state.position[index, :2].tolist(), float(env.motion.yaw[index]))
        course = Course(env.ground.tiles[env.ground.tile[index]].terrain, ((4, 0),))
        worlds.append(World(env.spec.description, course, Condition(), rng, policy_intrinsics(env.spec.camera), start))
        mujoco.mj_forward(worlds[-1].model, worlds[-1].data)

    def one_by_one(_: int) -> None:
        for world in worlds * 8:
            world.camera.render(world.data)  # type: ignore[union-attr]

    rays = _ENVS * int(np.prod(env.spec.camera.shape))
    ours, plain = (1e3 * rays / ms for ms in median_ms(20, lambda _: camera.render(ids), one_by_one))
    return {"raycast": compare(ours, plain, "rays/s")}


def steps_per_second(simulator: str, seconds: float = 10.0) -> float:
    env, steps = _env(simulator, "walk"), 0
    actions = 0.3 * torch.randn(64, _ENVS, env.num_actions, device=env.device)
    for action in actions[:3]:
        env.step(action)
    started_s = time.perf_counter()
    while (took_s := time.perf_counter() - started_s) < seconds:
        env.step(actions[steps % len(actions)])
        steps += 1
    return steps * _ENVS / took_s


def env_step(isaaclab: Path | None) -> dict[str, Figure]:
    """The baseline is never slower than Isaac Lab's own task, in case ours is at fault there."""
    if isaaclab is None:
        ours = steps_per_second("mujoco")
        return {"env_step": compare(ours, ISAAC_LAB_STEPS_S, "steps/s", note="Isaac Lab was not run; see --isaaclab")}
    root = Path(__file__).parents[2]
    done = subprocess.run([isaaclab.absolute(), "-m", __name__], capture_output=True, text=True, cwd=root)
    if done.returncode:
        raise SurefootError(f"{isaaclab} could not run Isaac Lab: {done.stderr.strip().splitlines()[-1]}")
    there = json.loads(done.stdout.splitlines()[-1])
    return {"env_step": compare(steps_per_second("mujoco"), max(there, ISAAC_LAB_STEPS_S), "steps/s", isaaclab=there)}


if __name__ == "__main__":
    print(steps_per_second("isaaclab"), file=sys.__stdout__)
