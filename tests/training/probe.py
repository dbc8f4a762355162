"""Runs in either simulator's environment, and saves what it found: python -m tests.training.probe SIM FILE ROBOTS"""

import sys
from pathlib import Path

import torch

from surefoot_training.recipe import load_recipe
from surefoot_training.tasks.rewards import REWARDS
from surefoot_training.tasks.tiles import KINDS
from surefoot_training.trainer import Trainer

CALM = "{push_m_s: 0, sensor_noise: 0, scan_shift_m: 0, friction: [0.8, 1.2]}"
IDEAL = "{sigma_m: [0, 0], hole_share: [0, 0], white_share: 0, out_of_distribution: 0, loss: 0}"


def make_env(simulator, envs, kinds, *changes):
    """The full body, with g1-hike to drive it."""
    mix = dict.fromkeys(KINDS, 0) | dict.fromkeys(kinds, 1)
    terrain = {"mix": mix, "levels": 1, "variants": 4, "walls": 0, "difficulty": [0.5, 0.5]}
    task = [f"task.terrain={terrain}", "task.body=full", "task.commands={pause: 0, wander: 0, any_speed: 0}"]
    stages = "stages={walk: null, climb: null, calm: null, pace: null, descend: null, see: {teacher: g1-hike}}"
    recipe = load_recipe("g1-quick", [*task, f"task.randomisation={CALM}", stages, *changes], {"envs": envs})
    return Trainer(recipe, Path("unused"), simulator).make_env("see", 0)


def one_state(simulator, robots):
    """Robots skid to a halt before stairs and boxes and on rough ground, holding one pose."""
    everything = f"task.rewards={dict.fromkeys(REWARDS, 1.0)}"
    skid = "task={commands: {flying_start: true}, randomisation: {friction: [0.05, 0.5]}}"
    env = make_env(simulator, robots, ("stairs_up", "small_boxes", "rough"), skid, everything, f"task.depth={IDEAL}")
    torch.manual_seed(1)
    first = env.reset()
    for _ in range(10):
        env.step(torch.full((robots, 12), 0.1))
    env.report()
    for _ in range(5):
        later = env.step(torch.full((robots, 12), 0.1))[0]
    return {"first": first.to_dict(), "later": later.to_dict(), "rewards": env.report(), **vars(env.motion.state)}


def both_states(simulator):
    """Means and quantiles need many robots: among six, one foot that lands a step sooner decides them."""
    return one_state(simulator, 6), one_state(simulator, 24)


def climb(simulator, robots):
    """How many of them g1-hike takes up 0.15 m stairs at the first try."""
    env = make_env(simulator, robots, ["stairs_up"])
    obs, outcomes = env.reset(), torch.full((robots,), -1)
    while (outcomes < 0).any():
        near_the_goal = env.commands.distance < 0.5
        obs, _, done, extras = env.step(obs["mentor"])
        outcomes = torch.where(done & (outcomes < 0), (near_the_goal & extras["time_outs"]).long(), outcomes)
    return int(outcomes.sum())


if __name__ == "__main__":
    simulator, out, robots = sys.argv[1:]
    found = {"states": both_states(simulator), "climbed": climb(simulator, int(robots))}
    print(f"{found['climbed']} of {robots} climbed the stairs")
    torch.save(found, out)
